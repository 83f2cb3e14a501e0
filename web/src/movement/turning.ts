/** Turning a joint at a key pose, which rewrites its line. */

import { computed, effect, signal } from "@preact/signals";
import { call } from "../server/client";
import { latest } from "../server/pacing";
import type { Hinge, Performance, Turn } from "../server/wire";
import { clamp } from "../ui/dragging";
import { currentStep, keyTime } from "./linking";
import { performer, refusal, script, solved } from "./state";

export type { Hinge };

const { playback } = performer;

export const selectedJoint = signal<string | null>(null);
/** It starts on where the two sides are alike. */
export const bothSides = signal(false);
/** The angle that is being dragged to, ahead of the text */
export const turningTo = signal<{ axis: number; degrees: number } | null>(null);
export const canTurn = computed(
  () => Boolean(solved.value?.turnable.length) && !refusal.value && !playback.playing.value,
);
export const atKeyPose = computed(() => Math.abs(playback.time.value - keyTime(currentStep.value)) < 1e-6);

const fetched = signal<{ joint: string; step: number | null; hinges: Hinge[] } | null>(null);
export const hinges = computed(() =>
  fetched.value?.joint === selectedJoint.value && fetched.value.step === currentStep.value ? fetched.value.hinges : [],
);

const fetchHinges = latest(async (asked: Performance, joint: string, step: number | null) => {
  const found = await call("/movement/hinges", { ...asked, joint, step });
  if (fetched.peek()?.joint !== joint || fetched.peek()?.step !== step) bothSides.value = found.mirrored;
  fetched.value = { joint, step, hinges: found.hinges };
  const ahead = turningTo.peek();
  if (hinges.peek().some(({ axis, degrees }) => axis === ahead?.axis && degrees === ahead.degrees))
    turningTo.value = null;
});

effect(() => {
  if (solved.value && selectedJoint.value && canTurn.value)
    fetchHinges(solved.value.asked, selectedJoint.value, currentStep.value);
});

export function selectJoint(joint: string | null): void {
  selectedJoint.value = joint;
  turningTo.value = null;
  if (joint) playback.seek(keyTime(currentStep.value));
}

const rewrite = latest(async (turn: Omit<Turn, "text">, gesture: object) => {
  const text = script.value.peek();
  const turned = await call("/posecode/turn", { ...turn, text });
  if (text === script.value.peek()) script.edit(turned, gesture);
});

/** All turns with one `gesture` are one step to undo. */
export function turn({ axis, least, most }: Hinge, wanted: number, gesture: object): Promise<void> {
  const [step, degrees] = [currentStep.peek(), clamp(Math.round(wanted), least, most)];
  playback.seek(keyTime(step));
  turningTo.value = { axis, degrees };
  return rewrite(
    { step, joint: selectedJoint.peek() ?? "", axis: axis as Turn["axis"], degrees, both_sides: bothSides.peek() },
    gesture,
  );
}

/** The text has the last word, for it may hold an angle back. */
export function endTurn(): void {
  turningTo.value = null;
}

export function degreesOf(hinge: Hinge): number {
  return turningTo.value?.axis === hinge.axis ? turningTo.value.degrees : hinge.degrees;
}

/** Such as "flex 90°". */
export function written(hinge: Hinge): string {
  const degrees = degreesOf(hinge);
  const both = [hinge.negative, hinge.positive].filter(Boolean).join(" / ");
  return `${degrees ? (degrees < 0 ? hinge.negative : hinge.positive) : both} ${Math.abs(degrees)}°`;
}
