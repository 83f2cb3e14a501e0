/** The tie between the scene's instances and the primitive that is open in the other editor. */

import { computed, effect, untracked } from "@preact/signals";
import { remembered } from "../documents/memory";
import { editor as primitiveEditor } from "../primitive/state";
import { shownWorkspace } from "../shell/navigation";
import { notify } from "../ui/notices";
import type { Instance } from "../world/data";
import { edit } from "../world/document";
import { openDocument } from "../world/library";
import { exampleOf, shownPath, writtenPath } from "../world/paths";
import { editor } from "./state";

const primitive = primitiveEditor.document;

/** A bundled primitive cannot be changed, so the pencil opens a copy. These instances take the copy once it is saved. */
const awaitingCopy = remembered<number[]>("scene:awaiting a copy", []);

export const instancesOfOpenPrimitive = computed(() =>
  editor.data.value.smart_primitives.filter(({ id, reference }) => {
    const [name, path, example] = [shownPath(editor.home.value, reference), primitive.path.value, primitive.example];
    if (awaitingCopy.value.includes(id)) return true;
    return path ? name === path : example.value && exampleOf(name) === example.value;
  }),
);

/** Whether saving the open primitive changes what the scene plays. A copy that the pencil did not open does not. */
export const isPlayedOnceSaved = computed(
  () => instancesOfOpenPrimitive.value.length > 0 && Boolean(primitive.path.value || awaitingCopy.value.length),
);

export async function editPrimitive({ id, reference }: Instance): Promise<void> {
  const name = shownPath(editor.home.peek(), reference);
  if (primitive.path.peek() !== name && !awaitingCopy.peek().includes(id)) {
    if (!(await openDocument(primitive, name))) return;
    const alike = editor.data.peek().smart_primitives.filter((each) => each.reference === reference);
    if (exampleOf(name)) awaitingCopy.value = alike.map((each) => each.id);
  }
  shownWorkspace.value = "Primitive";
}

/** For an instance that is given another primitive in the meantime. */
export function stopAwaitingCopy(id: number): void {
  awaitingCopy.value = awaitingCopy.peek().filter((each) => each !== id);
}

async function takeCopy(path: string): Promise<void> {
  const [instances, reference] = [instancesOfOpenPrimitive.peek(), writtenPath(editor.home.peek(), path)];
  const moved = instances.filter((each) => each.reference !== reference);
  await editor.apply(...moved.map(({ id }) => edit("update_item", [id], { reference })));
  awaitingCopy.value = [];
  if (moved.length) notify(`Saved ${path}, and the scene now plays it`);
}

effect(() => {
  if (primitive.generation.value + editor.document.generation.value) awaitingCopy.value = [];
});
effect(() => {
  const path = primitive.path.value;
  if (path && primitive.exists.value && untracked(() => awaitingCopy.value.length)) untracked(() => takeCopy(path));
});
