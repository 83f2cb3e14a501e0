/** The Smart Primitive that is open, and what the server makes of its clips. */

import { computed, effect, signal } from "@preact/signals";
import { call, reachable } from "../server/client";
import { followKey } from "../server/keys";
import { latest } from "../server/pacing";
import type { Inspection } from "../server/wire";
import { primitives } from "../world/bundled";
import { nodeEntries } from "../world/contents";
import { type Component, componentOf, type Held, type Node, nodesOf, type Primitive } from "../world/data";
import { edit } from "../world/document";
import { Editor } from "../world/editor";
import { isCode, PRIMITIVE_SUFFIX } from "../world/paths";

/** Nearer than the format's own, which suits a whole scene */
const FIRST_CAMERA = { pos: [4.4, -3.6, 2.4], pivot: [0, 0, 0.8], pitch: -15.72, yaw: -39.29 };

const blank = structuredClone(primitives.data);
Object.assign(blank.editor.camera, FIRST_CAMERA);

export const editor = new Editor<Primitive>({
  noun: "primitive",
  suffix: PRIMITIVE_SUFFIX,
  routes: "/primitives",
  blank,
  selection: "selected_node_id",
  entries: ({ root }) => nodeEntries(root),
  place: (id, { transform, euler }) => edit("update_node", [id], { local_transform: transform, euler_degrees: euler }),
});

export const nodes = computed(() => new Map(nodesOf(editor.data.value.root).map((node) => [node.id, node])));
export const selectedNode = computed(() => nodes.value.get(editor.selection.value ?? 0));
/** The sequence that - deletes and that the preview plays */
export const sequenceChoice = signal<number | null>(null);
export const selectedSequence = computed(() => {
  const { sequences } = editor.data.value;
  return sequences.find(({ id }) => id === sequenceChoice.value) ?? sequences.at(0);
});

export const inspection = signal<Inspection>({ targets: {}, doubts: [] });

export function nodesWith(type: Component["type"]): Node[] {
  return [...nodes.value.values()].filter((node) => componentOf(node, type));
}

/** Changes some settings of one of a node's components. */
export function setter<C extends Component>(node: Node, type: C["type"]) {
  return (settings: Partial<C>, group?: object) =>
    editor.document.apply([edit("update_component", [node.id, type], settings)], group);
}

/** For settings that depend on others, which an edit that is still on its way may change. */
export function adjuster<C extends Component>(node: Node, shown: C) {
  return (settings: (now: C) => Partial<C>) =>
    editor.document.apply(() => {
      const now = componentOf(nodes.peek().get(node.id) ?? node, shown.type) as C | undefined;
      return [edit("update_component", [node.id, shown.type], settings(now ?? shown))];
    });
}

const inspect = latest(async (held: Held<Primitive>, generation: number) => {
  const found = await call("/primitives/inspect", held);
  if (generation !== editor.document.generation.peek()) return;
  // Posecode is often wrong while it is typed, so its last good pose stays.
  for (const node of nodesOf(held.data.root))
    if (isCode(componentOf(node, "target_pose")?.clip ?? null))
      found.targets[node.id].sample ??= inspection.peek().targets[node.id]?.sample;
  inspection.value = found;
});

editor.document.generation.subscribe(() => (inspection.value = { targets: {}, doubts: [] }));

/** Of the clips and behaviours on disk, while they are followed */
export const filesKey = signal("");

/** Follow the document, and its clips on disk, until the result is called. */
export function follow(): () => void {
  const look = () => {
    const asked = [editor.document.value.value, editor.document.generation.value] as const;
    filesKey.value;
    if (reachable.value) inspect(...asked);
  };
  const inputs = () => ({ primitive: editor.document.value.value });
  const stops = [effect(look), followKey(inputs, (key) => (filesKey.value = key))];
  return () => {
    for (const stop of stops) stop();
  };
}
