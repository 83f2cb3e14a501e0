/** The motion that is tried on the rig, and what the gates find in it. */

import { batch, effect, signal, untracked } from "@preact/signals";
import { Box3, Vector3 } from "three";
import { script } from "../movement/state";
import { isCancelled, work } from "../server/client";
import { superseding } from "../server/pacing";
import { baseName } from "../server/session";
import type { MotionData, Performance } from "../view/data";
import { USUAL_ANGLE } from "../view/stage";
import type { Finding, Verdict } from "./data";
import { bound, performer, rebind, upToDate } from "./state";

export const REST = "";
/** Stands for the text in the Movement workspace. No file has such a name. */
export const BEING_WRITTEN = "/movement";

export const source = signal(REST);
/** It is null at rest, and until the source is solved on the present rig. */
export const motion = signal<(MotionData & { of: unknown; what: Performance["what"] }) | null>(null);
export const verdicts = signal<Verdict[] | null>(null);
export const gating = signal(false);
export const finding = signal<Finding | null>(null);

const nextSolve = superseding();
const nextGating = superseding();

effect(() => {
  const shown = motion.value?.of === bound.value && finding.value?.frame !== null ? motion.value : null;
  performer.show(bound.value?.body ?? null, shown?.clip);
});

effect(() => {
  const [made, name] = [bound.value, source.value];
  untracked(() => {
    const abort = nextSolve();
    nextGating();
    const wasMoving = motion.value !== null;
    batch(() => {
      motion.value = verdicts.value = finding.value = null;
      if (!made) source.value = REST;
    });
    if (made && name !== REST) play(made, name, abort);
    else if (wasMoving) queueMicrotask(() => performer.frame());
  });
});

function whatIs(name: string): Performance["what"] {
  return name === BEING_WRITTEN ? { name: script.path.peek() ?? "", text: script.value.peek() } : { name };
}

async function play(made: { who: Performance["who"] }, name: string, abort: AbortController): Promise<void> {
  const what = whatIs(name);
  try {
    const solved = await work(`Solving ${baseName(name)}`, "/motions/play", { what, who: made.who }, abort);
    if (solved.stamp !== bound.peek()?.body.stamp) return void rebind();
    motion.value = { ...solved, of: made, what };
    performer.playback.rewind();
    performer.frame();
    performer.playback.autoplay();
  } catch (error) {
    if (made === bound.peek() && name === source.peek()) source.value = REST;
    if (!isCancelled(error)) throw error;
  }
}

/** The rig and the motion, as the server's gates take them. */
export async function subject(): Promise<{ who: Performance["who"]; what: Performance["what"] | null } | undefined> {
  const who = await upToDate();
  return who && { who, what: source.peek() === REST ? null : (motion.peek()?.what ?? whatIs(source.peek())) };
}

export async function runGates(): Promise<void> {
  gating.value = true;
  try {
    const asked = await subject();
    if (asked) verdicts.value = await work("Running the gates", "/rigging/gate", asked, nextGating());
  } finally {
    gating.value = false;
  }
}

/** Go to a finding's frame, and look at its place. */
export function visit(found: Finding): void {
  const { stage, playback, clip } = performer;
  finding.value = found;
  if (found.frame !== null) playback.seek(found.frame / (clip.peek()?.fps ?? 1));
  performer.frame();
  if (found.azimuth !== null) stage.look({ ...USUAL_ANGLE, azimuth: found.azimuth });
  if (!found.marks.length) return;
  const around = new Vector3().setScalar(0.3 * (bound.peek()?.body.height ?? 1));
  stage.frame(new Box3().setFromArray(found.marks).expandByVector(around));
}
