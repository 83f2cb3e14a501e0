import { type Object3D, Plane, type Ray, Vector3 } from "three";
import type { Stage } from "../view/stage";

const NEAREST = 0.06; // Metres before the camera, where a line is cut
const HEAD = { length: 11, halfWidth: 4.5 }; // Pixels

/** Draws a document's points into the paths of an `<svg class="layer">`, where lines stay crisp and take the theme. */
export class Pen {
  constructor(
    private readonly stage: Stage,
    private readonly space: Object3D,
  ) {}

  /** A component that calls this is drawn again whenever the stage is. */
  follow(): this {
    this.stage.drawn.value;
    return this;
  }

  /** In pixels; null behind the camera. */
  at(point: Vector3): Vector3 | null {
    return this.depth(point) < NEAREST ? null : this.project(point);
  }

  /** The metres that one pixel covers at a point. */
  pixel(point: Vector3): number {
    return this.stage.pixelAt(this.onStage(point));
  }

  line(...points: Vector3[]): string {
    let path = "";
    let before: { point: Vector3; depth: number } | undefined;
    for (const point of points) {
      const depth = this.depth(point) - NEAREST;
      if (before && before.depth < 0 !== depth < 0) {
        const cut = before.point.clone().lerp(point, before.depth / (before.depth - depth));
        path += (depth < 0 ? "L" : "M") + written(this.project(cut));
      }
      if (depth >= 0) path += (path ? "L" : "M") + written(this.project(point));
      before = { point, depth };
    }
    return path;
  }

  /** The triangle at the end of an arrow. */
  head(from: Vector3, to: Vector3): string {
    const [tail, tip] = [this.at(from), this.at(to)];
    if (!tail || !tip) return "";
    const along = tip.clone().sub(tail).setZ(0).normalize();
    const across = new Vector3(-along.y, along.x, 0).multiplyScalar(HEAD.halfWidth);
    const base = tip.clone().addScaledVector(along, -HEAD.length / 2);
    tip.addScaledVector(along, HEAD.length / 2);
    return `M${written(tip)}L${written(base.clone().add(across))}L${written(base.sub(across))}Z`;
  }

  /** Through the pointer. */
  ray(event: PointerEvent): Ray {
    return this.stage.ray(event).ray.applyMatrix4(this.space.matrixWorld.clone().invert());
  }

  /** Where the pointer is on a plane; by default, the floor. */
  under(event: PointerEvent, plane = new Plane(new Vector3(0, 0, 1))): Vector3 | null {
    return this.ray(event).intersectPlane(plane, new Vector3());
  }

  eye(): Vector3 {
    return this.space.worldToLocal(this.stage.camera.position.clone());
  }

  /** A point or a direction, in the stage's own space. */
  onStage(point: Vector3): Vector3 {
    return point.clone().applyQuaternion(this.space.quaternion);
  }

  private project(point: Vector3): Vector3 {
    return this.stage.project(this.onStage(point));
  }

  private depth(point: Vector3): number {
    return -this.onStage(point).applyMatrix4(this.stage.camera.matrixWorldInverse).z;
  }
}

function written({ x, y }: Vector3): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}
