/** The rigs' own characters, on which target poses are shown. */

import { type Signal, signal } from "@preact/signals";
import { Matrix4, Quaternion, Vector3 } from "three";
import { loadBody } from "../view/characters";
import type { BodyData, ClipData } from "../view/data";
import type { Rig } from "./data";
import { originOf } from "./space";

const bodies = new Map<Rig, Signal<BodyData | null>>();

/** Null until it has been fetched. Whatever reads it is run again then. */
export function rigBody(rig: Rig): BodyData | null {
  const known = bodies.get(rig);
  if (known) return known.value;
  const body = signal<BodyData | null>(null);
  bodies.set(rig, body);
  queueMicrotask(async () => {
    try {
      body.value = await loadBody(rig);
    } finally {
      if (!body.peek()) bodies.delete(rig); // So that it is asked for again
    }
  });
  return body.value;
}

/** Where each bone is in one frame of a clip that stands at `place`. */
export function bonePlaces(body: BodyData, clip: ClipData, frame: number, place: Matrix4): Vector3[] {
  const matrices: Matrix4[] = [];
  const count = body.parents.length;
  for (const [bone, parent] of body.parents.entries()) {
    const slot = clip.moving.indexOf(bone);
    const offset = new Vector3().fromArray(
      ...((slot < 0 ? [body.offsets, 3 * bone] : [clip.offsets, 3 * (frame * clip.moving.length + slot)]) as [
        Float32Array,
        number,
      ]),
    );
    const turn = new Quaternion().fromArray(clip.rotations, 4 * (frame * count + bone));
    matrices.push(
      new Matrix4()
        .makeRotationFromQuaternion(turn)
        .setPosition(offset)
        .premultiply(matrices[parent] ?? place),
    );
  }
  return matrices.map(originOf);
}
