import { MathUtils, Plane, Vector3 } from "three";
import { drag } from "../ui/dragging";
import type { Stage } from "./stage";

const CORNERS = 64;
const EDGE_ON = 0.3; // The cosine, between a ring's axis and the view, under which its plane is too thin to point at

interface RingProps {
  stage: Stage;
  centre: Vector3;
  /** Unit */
  axis: Vector3;
  pixels: number;
  /** A CSS colour */
  colour: string;
  label: string;
  /** Called as a drag begins. What it returns is told the degrees turned since, anticlockwise about the axis. */
  onGrab(): (degrees: number, event: PointerEvent) => void;
  onRelease?(): void;
}

/** A ring to turn something by, for an `<svg class="layer">`. */
export function Ring({ stage, centre, axis, pixels, colour, label, onGrab, onRelease }: RingProps) {
  stage.drawn.value;
  const radius = pixels * stage.pixelAt(centre);
  const toCamera = stage.camera.position.clone().sub(centre).normalize();
  const nearest = toCamera.clone().addScaledVector(stage.camera.up, 1e-3).projectOnPlane(axis).setLength(radius);
  const at = (radians: number) => stage.project(nearest.clone().applyAxisAngle(axis, radians).add(centre));
  const points = Array.from({ length: CORNERS }, (_, corner) => at((2 * Math.PI * corner) / CORNERS));
  const path = `M${points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}Z`;

  function grab(start: PointerEvent): void {
    if (start.button) return;
    const tell = onGrab();
    if (Math.abs(toCamera.dot(axis)) < EDGE_ON) {
      const along = at(0.01).sub(at(0)).setZ(0).normalize();
      const slid = ({ clientX, clientY }: PointerEvent) =>
        (clientX - start.clientX) * along.x + (clientY - start.clientY) * along.y;
      drag(start, (event) => tell(MathUtils.radToDeg(slid(event) / pixels), event), onRelease);
      return;
    }
    const plane = new Plane().setFromNormalAndCoplanarPoint(axis, centre);
    const spoke = (event: PointerEvent) => stage.ray(event).ray.intersectPlane(plane, new Vector3())?.sub(centre);
    let [last, radians] = [spoke(start), 0];
    const follow = (event: PointerEvent) => {
      const now = spoke(event) ?? last;
      if (last && now) radians += Math.atan2(last.clone().cross(now).dot(axis), last.dot(now));
      last = now;
      tell(MathUtils.radToDeg(radians), event);
    };
    drag(start, follow, onRelease);
  }

  return (
    <g class="ring" style={{ color: colour }} onPointerDown={grab}>
      <title>{label}</title>
      <path class="reach" d={path} />
      <path class="halo" d={path} />
      <path d={path} />
    </g>
  );
}
