/** Trying the primitive where it is edited: one approach that plays, and the fan of all of them. */

import { batch, computed, effect, signal } from "@preact/signals";
import { Matrix4, Vector3 } from "three";
import { instancesOfOpenPrimitive } from "../scene/instances";
import { editor as sceneEditor } from "../scene/state";
import { call, reachable, work } from "../server/client";
import { lookAtDisk } from "../server/keys";
import { latest, superseding } from "../server/pacing";
import type { Approach, Fan, PlayedTrial, TrialVerdict, Way } from "../server/wire";
import { secondsOf } from "../view/data";
import { Playback } from "../view/playback";
import { type Cube, componentOf } from "../world/data";
import { worldMatrices } from "../world/editor";
import { matrixOf, originOf } from "../world/space";
import { editor, filesKey, nodes } from "./state";

export type { TrialVerdict as Verdict };

export const previewing = signal(false);
export const playback = new Playback();
/** Until it is dragged, it is straight along the pivot's motion direction. */
const chosenWay = signal<Partial<Way>>({});
/** The sequence's name; empty for the behaviour's choice */
export const forced = signal("");
export const trial = signal<PlayedTrial | null>(null);
export const refusal = signal<string | null>(null);
export const generating = signal(false);
export const fan = signal<(Fan & { key: string }) | null>(null);
export const fanning = signal(false);

/** The runtime puts the root at the origin, and the editor shows it where it was authored. */
export const base = computed(() =>
  matrixOf(editor.entries.value.get(editor.data.value.root.id)?.transform ?? editor.data.value.root.local_transform),
);

/** Where the first pivot is, and the way that it is authored to be approached. */
export const hub = computed(() => {
  const { sequences, root, rig } = editor.data.value;
  const node = nodes.value.get(sequences.find((each) => each.pivot_node_id)?.pivot_node_id ?? 0) ?? root;
  const place = base.value
    .clone()
    .invert()
    .multiply(editor.world.value.get(node.id) ?? new Matrix4());
  const facing = componentOf(node, "pivot")?.motion_direction ?? (rig === "soma" ? [0, -1, 0] : [1, 0, 0]);
  const { x, y } = new Vector3(...facing).transformDirection(place);
  return { middle: originOf(place).setZ(0), degrees: Math.round((Math.atan2(y, x) * 180) / Math.PI) };
});

export const way = computed<Way>(() => ({ degrees: hub.value.degrees, offset: 0, run: false, ...chosenWay.value }));

export function approach(change: Partial<Way>): void {
  chosenWay.value = { ...chosenWay.peek(), ...change };
}

/** The instance that lends a trial its behaviour and its cubes: the selected one if it can, or else the first. */
export const placed = computed(() => {
  const instances = instancesOfOpenPrimitive.value;
  return instances.find(({ id }) => id === sceneEditor.selection.value) ?? instances.at(0);
});

/** The cubes that are nested in that instance, each with its place in the primitive's space. */
export const obstacles = computed((): { cube: Cube; place: Matrix4 }[] => {
  const [{ solid_cubes }, world, instance] = [sceneEditor.data.value, sceneEditor.world.value, placed.value];
  if (!instance) return [];
  const outside = new Set(sceneEditor.outside(instance.id).map(({ id }) => id));
  const placeOf = (id: number) => world.get(id)?.clone() ?? new Matrix4();
  return solid_cubes
    .filter(({ id }) => !outside.has(id))
    .map((cube) => ({ cube, place: placeOf(instance.id).invert().multiply(placeOf(cube.id)) }));
});

const subject = computed(() => ({
  held: editor.document.value.value,
  placement: placed.value ? { scene: sceneEditor.document.value.value, instance: placed.value.id } : null,
}));
/** All that a trial depends on, in the page and on disk. */
const subjectKey = computed(() =>
  JSON.stringify([subject.value.held, placed.value?.behavior, obstacles.value, filesKey.value]),
);
export const fanIsStale = computed(() => fan.value?.key !== subjectKey.value);

/** Where the nodes are shown: in a preview, as the pivot has aligned them. */
export const shownWorld = computed(() => {
  const aligned = previewing.value && trial.value?.aligned;
  if (!aligned) return editor.world.value;
  const pivots = [...nodes.value.values()].filter((node) => componentOf(node, "pivot") && node.id in aligned);
  const fixed = new Map(pivots.map(({ id }) => [id, matrixOf(aligned[id]).premultiply(base.value)]));
  return worldMatrices(editor.entries.value.values(), fixed);
});

const generate = latest(async (asked: Approach) => {
  generating.value = true;
  const answer = await call("/primitives/preview", asked).finally(() => (generating.value = false));
  const first = !trial.peek();
  batch(() => {
    trial.value = answer.trial ?? null;
    refusal.value = answer.refusal ?? null;
    playback.setLength(answer.trial ? secondsOf(answer.trial.clip) : 0);
  });
  if (first && previewing.peek()) playback.autoplay();
});

const nextFan = superseding();

export async function measureCoverage(): Promise<void> {
  await lookAtDisk();
  const [asked, key, abort] = [subject.peek(), subjectKey.peek(), nextFan()];
  fanning.value = true;
  try {
    fan.value = { key, ...(await work("Trying each approach", "/primitives/coverage", asked, abort)) };
  } finally {
    fanning.value = false;
  }
}

export function hideCoverage(): void {
  nextFan();
  fan.value = null;
}

editor.document.generation.subscribe(() => {
  hideCoverage();
  trial.value = null;
  forced.value = "";
  chosenWay.value = {};
});

/** Generate again at each change, until the result is called. */
export function rehearse(): () => void {
  const stop = effect(() => {
    if (previewing.value && reachable.value) {
      const sequence = editor.data.value.sequences.find(({ name }) => name === forced.value)?.name ?? null;
      subjectKey.value;
      generate({ ...subject.value, ...way.value, sequence });
    } else {
      trial.value = refusal.value = null;
      playback.setLength(0);
    }
  });
  return () => {
    stop();
    playback.pause();
  };
}
