import { Box3, Group, MathUtils, Vector3 } from "three";
import { Stage } from "../view/stage";
import type { Camera, Rig } from "./data";
import { Pen } from "./pen";
import { type Shape, type Shown, shapeFor } from "./shapes";
import { rounded, SPACES, toDocument } from "./space";

const LEAST_FRAMED = new Vector3(1.6, 1.6, 1.6); // Metres

/** A stage that shows a document: its things and its camera are given in the document's own space. */
export class Scenery {
  readonly stage = new Stage();
  readonly space = new Group();
  readonly pen = new Pen(this.stage, this.space);
  private readonly shapes = new Map<string, { shape: Shape; shown: Shown }>();
  private rig: Rig = "soma";
  private restored?: { camera: Camera; pose: string };

  constructor() {
    this.stage.scene.add(this.space);
    this.setRig(this.rig);
  }

  setRig(rig: Rig): void {
    const camera = this.restored && this.camera();
    this.rig = rig;
    this.space.quaternion.copy(SPACES[rig]);
    this.space.updateMatrixWorld();
    if (camera) this.restore(camera);
  }

  /** Show these and no others. What has the same key as before is kept, and moved. */
  show(all: Shown[]): void {
    const wanted = new Map(all.map((shown) => [shown.key, shown]));
    for (const [key, { shape }] of this.shapes) {
      const shown = wanted.get(key);
      if (shown && shape.suits(shown)) continue;
      shape.object.removeFromParent();
      shape.dispose();
      this.shapes.delete(key);
    }
    for (const shown of all) {
      const shape = this.shapes.get(shown.key)?.shape ?? shapeFor(shown);
      this.shapes.set(shown.key, { shape, shown });
      this.space.add(shape.object);
      shown.place.decompose(shape.object.position, shape.object.quaternion, new Vector3());
      shape.update(shown);
    }
    this.space.updateMatrixWorld();
    this.stage.invalidate();
  }

  /** The owner of what is under the pointer. A box that can be seen through yields to what is in or behind it. */
  pick(event: PointerEvent): number | null {
    const ray = this.stage.ray(event);
    const hits = [...this.shapes.values()].flatMap(({ shape, shown }) =>
      ray.intersectObjects(shape.meshes, false).map(({ distance }) => ({ distance, shown })),
    );
    hits.sort((a, b) => Number(a.shown.kind === "zone") - Number(b.shown.kind === "zone") || a.distance - b.distance);
    return hits[0]?.shown.owner ?? null;
  }

  /** Bring some points of the document into view, with all that some owners show. */
  frame(points: Vector3[], owners?: Set<number>): void {
    const box = new Box3().setFromPoints(points.map((point) => this.space.localToWorld(point.clone())));
    for (const { shape, shown } of this.shapes.values())
      if (!owners || owners.has(shown.owner)) for (const mesh of shape.meshes) box.expandByObject(mesh);
    this.stage.frame(box.union(new Box3().setFromCenterAndSize(box.getCenter(new Vector3()), LEAST_FRAMED)), 1.3);
    this.release();
  }

  /** The camera is the user's now, and the stage must not frame anything again. */
  release(): void {
    this.stage.controls.dispatchEvent({ type: "start" });
  }

  restore(camera: Camera): void {
    const { camera: eye, controls } = this.stage;
    this.release();
    eye.position.set(...camera.pos).applyQuaternion(SPACES[this.rig]);
    controls.target.set(...camera.pivot).applyQuaternion(SPACES[this.rig]);
    this.setFieldOfView(camera.fov);
    controls.update();
    this.restored = { camera, pose: JSON.stringify(this.pose()) };
  }

  setFieldOfView(degrees: number): void {
    this.stage.camera.fov = MathUtils.clamp(degrees, 10, 110);
    this.stage.camera.updateProjectionMatrix();
    this.stage.invalidate();
  }

  /** As a document holds it: exactly what was restored, until it has moved. */
  camera(): Camera {
    const pose = this.pose();
    return this.restored?.pose === JSON.stringify(pose) ? this.restored.camera : { ...this.restored?.camera, ...pose };
  }

  private pose(): Camera {
    const { camera, controls } = this.stage;
    const [pos, pivot] = [camera.position, controls.target].map((each) =>
      each.clone().applyQuaternion(toDocument(this.rig)),
    );
    const { x, y, z } = pos.clone().sub(pivot);
    const angles = new Vector3(-Math.atan2(z, Math.hypot(x, y)), Math.atan2(y, x), 0);
    const [pitch, yaw] = rounded(angles.multiplyScalar(MathUtils.RAD2DEG));
    return { pos: rounded(pos), pivot: rounded(pivot), pitch, yaw, fov: Number(camera.fov.toFixed(2)) };
  }
}
