/** The view of the rig and its motion. */

import { effect, untracked } from "@preact/signals";
import { Box3, Vector3 } from "three";
import type { Finding } from "../server/wire";
import { Performer } from "../view/performer";
import { Stage, USUAL_ANGLE } from "../view/stage";
import { chosenFinding, finding, ground, motion, source } from "./playing";
import { bound } from "./state";

export const performer = new Performer(new Stage());

let framed = "";
effect(() => {
  const [made, solved] = [bound.value, motion.value];
  const clip = finding.value?.frame === null ? null : solved?.clip;
  untracked(() => {
    performer.show(made?.body ?? null, clip);
    // The camera and the playhead stay where they are when the same motion is only solved again.
    const shown = JSON.stringify([made?.who.name, made?.body.height.toFixed(2), source.peek(), ground.peek()]);
    if (!made || (source.peek() && !solved) || shown === framed) return;
    framed = shown;
    performer.playback.rewind();
    queueMicrotask(() => performer.frame());
    if (solved) performer.playback.autoplay();
  });
});

/** Go to a finding's frame, and look at its place. */
export function visit(found: Finding): void {
  const { stage, playback, clip } = performer;
  chosenFinding.value = found;
  if (found.frame !== null) playback.seek(found.frame / (clip.peek()?.fps ?? 1));
  performer.frame();
  if (found.azimuth !== null) stage.look({ ...USUAL_ANGLE, azimuth: found.azimuth });
  if (!found.marks.length) return;
  const around = new Vector3().setScalar(0.3 * (bound.peek()?.body.height ?? 1));
  stage.frame(new Box3().setFromArray(found.marks).expandByVector(around));
}
