/** Selecting a bone, and placing its joint by hand. Places here are the character's: metres, with its left at +X. */

import { computed, signal } from "@preact/signals";
import { Matrix4, Vector3 } from "three";
import { remembered } from "../documents/memory";
import { omitted } from "./settings";
import { performer } from "./showing";
import { bound, change, settings } from "./state";

const SIGNIFICANT_DIGITS = 6;

/** By its name, which a rebinding keeps */
export const selectedBone = signal<string | null>(null);
export const symmetry = remembered("character:symmetry", true);
/** Joints are placed on a rig of Posewright's own, at rest. Its bones have the joints' names. */
export const canPlace = computed(() => Boolean(bound.value?.rig) && !performer.clip.value);

const fromFile = computed(() => new Matrix4().fromArray(bound.value?.rig?.fromFile ?? new Matrix4().elements));

/** The floor between the feet. The character's own origin is under its pelvis, and so moves with the hips. */
export const feet = computed(() => new Vector3().fromArray(bound.value?.rig?.feet ?? [0, 0, 0]));

export function staysCentral(joint: string): boolean {
  return symmetry.value && !/left$|right$/.test(joint);
}

export function placeOf(joint: string): Vector3 {
  const [figure, placed] = [performer.figure.value, settings.value.joints[joint]];
  if (placed && canPlace.value) return new Vector3(...placed).applyMatrix4(fromFile.value);
  return figure?.place(figure.body.joints[joint]) ?? new Vector3();
}

function twinOf(joint: string): string | undefined {
  const twin = joint.replace(/left$|right$/, (side) => (side === "left" ? "right" : "left"));
  return symmetry.peek() && twin !== joint && twin in (bound.peek()?.body.joints ?? {}) ? twin : undefined;
}

/** With symmetry, its twin takes the mirrored place, and a joint of the trunk stays in the middle. */
export function placeJoint(joint: string, place: Vector3, gesture?: object): void {
  const toFile = fromFile.peek().clone().invert();
  const inFile = (point: Vector3) =>
    point
      .applyMatrix4(toFile)
      .toArray()
      .map((each) => Number(each.toPrecision(SIGNIFICANT_DIGITS))) as [number, number, number];
  const [now, twin] = [settings.peek(), twinOf(joint)];
  const joints = {
    ...now.joints,
    [joint]: inFile(place.clone().setX(staysCentral(joint) ? placeOf(joint).x : place.x)),
  };
  if (twin) joints[twin] = inFile(place.clone().setX(2 * feet.peek().x - place.x));
  change({ joints }, gesture);
}

/** Leave it to be measured again. */
export function releaseJoint(joint: string): void {
  change({ joints: omitted(settings.peek().joints, [joint, twinOf(joint) ?? joint]) });
}
