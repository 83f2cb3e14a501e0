/** A document's space, which is Z up, and the stage's, which is Y up. */

import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Rig, Transform, Triple } from "./data";

/** From a document to the stage, as in world/targets.py. */
export const SPACES: Record<Rig, Quaternion> = {
  soma: new Quaternion(-Math.SQRT1_2, 0, 0, Math.SQRT1_2),
  unitree_g1: new Quaternion(-0.5, -0.5, -0.5, 0.5),
};

export const AXIS_NAMES = ["x", "y", "z"] as const;
const UNSCALED = new Vector3(1, 1, 1);

export function unit(axis: number): Vector3 {
  return new Vector3().setComponent(axis, 1);
}

export function toDocument(rig: Rig): Quaternion {
  return SPACES[rig].clone().invert();
}

/** The way that an unturned character faces. */
export function facing(rig: Rig): Vector3 {
  return unit(2).applyQuaternion(toDocument(rig));
}

export function rotationOf(transform: Transform): Quaternion {
  return new Quaternion(...transform.rotation_xyzw).normalize();
}

export function matrixOf(transform: Transform): Matrix4 {
  return new Matrix4().compose(new Vector3(...transform.translation), rotationOf(transform), UNSCALED);
}

export function originOf(matrix: Matrix4): Vector3 {
  return new Vector3().setFromMatrixPosition(matrix);
}

/** Where something that is made Y up, such as a pose, stands at a place in a document. */
export function upright(place: Matrix4, rig: Rig): Matrix4 {
  return place.clone().multiply(new Matrix4().makeRotationFromQuaternion(toDocument(rig)));
}

/** Degrees about the parent's fixed X, Y and Z. Those that were typed are kept while they are still true. */
export function eulerOf(transform: Transform, typed: Triple | null): Triple {
  const rotation = rotationOf(transform);
  const [x, y, z] = (typed ?? [0, 0, 0]).map(MathUtils.degToRad);
  if (typed && new Quaternion().setFromEuler(new Euler(x, y, z, "ZYX")).angleTo(rotation) < 1e-5) return typed;
  const found = new Euler().setFromQuaternion(rotation, "ZYX");
  return [found.x, found.y, found.z].map(MathUtils.radToDeg) as Triple;
}

export function rounded(vector: Vector3, digits = 3): Triple {
  return vector.toArray().map((each) => Number(each.toFixed(digits)) + 0) as Triple;
}

/** The points of a flat array. */
export function pointsOf(flat: ArrayLike<number>): Vector3[] {
  return Array.from({ length: flat.length / 3 }, (_, index) => new Vector3().fromArray(flat, 3 * index));
}

/** `from` turned about an axis, from one angle to another in radians, and set at `centre`. */
export function arc(centre: Vector3, from: Vector3, axis: Vector3, first = 0, last = 2 * Math.PI): Vector3[] {
  const steps = Math.max(Math.ceil(Math.abs(last - first) / 0.1), 1);
  return Array.from({ length: steps + 1 }, (_, step) =>
    from
      .clone()
      .applyAxisAngle(axis, first + ((last - first) * step) / steps)
      .add(centre),
  );
}
