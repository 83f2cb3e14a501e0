/** The scene that is open, and the primitives that it refers to. */

import { computed, effect, signal } from "@preact/signals";
import { call, reachable } from "../server/client";
import { followKey } from "../server/keys";
import { latest } from "../server/pacing";
import type { ClipData } from "../view/data";
import { scenes } from "../world/bundled";
import { itemEntries, type Referred } from "../world/contents";
import type { Cube, Held, Instance, Rig, Scene } from "../world/data";
import { edit } from "../world/document";
import { Editor } from "../world/editor";
import { SCENE_SUFFIX } from "../world/paths";

export const editor = new Editor<Scene>({
  noun: "scene",
  suffix: SCENE_SUFFIX,
  routes: "/scenes",
  blank: scenes.data,
  selection: "selected_item_id",
  entries: itemEntries,
  place: (id, { transform, euler }) => edit("update_item", [id], { transform, euler_degrees: euler }),
});

export const items = computed(() => {
  const { smart_primitives, solid_cubes } = editor.data.value;
  return new Map<number, Instance | Cube>([...smart_primitives, ...solid_cubes].map((item) => [item.id, item]));
});
export const selectedItem = computed(() => items.value.get(editor.selection.value ?? 0));

/** The pose that the start is shown in, by rig */
export const standing = signal<Partial<Record<Rig, ClipData>>>({});

/** By reference */
export const referred = signal<Record<string, Referred>>({});

const inspect = latest(async (held: Held<Scene>) => {
  const { rig } = held.data;
  referred.value = await call("/scenes/inspect", held);
  if (standing.peek()[rig]) return;
  const { clip } = await call("/primitives/browse", { clip: "gait:idle", rig });
  standing.value = { ...standing.peek(), [rig]: clip };
});

/** All that the answer depends on, so that moving an item asks nothing. */
const references = computed(() => {
  const { data, home } = editor.document.value.value;
  return JSON.stringify([data.rig, home, ...new Set(data.smart_primitives.map((each) => each.reference))]);
});

/** Follow the references, and their files on disk, until the result is called. */
export function follow(): () => void {
  const look = () => {
    if (references.value && reachable.value) inspect(editor.document.value.peek());
  };
  const stops = [effect(look), followKey(() => ({ scene: editor.document.value.value }), look)];
  return () => {
    for (const stop of stops) stop();
  };
}
