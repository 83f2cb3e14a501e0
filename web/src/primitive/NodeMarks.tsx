/** What the Show options of target poses and pivots draw. */

import { MathUtils, Matrix4, Vector3 } from "three";
import { bonePlaces, rigBody } from "../world/bodies";
import { hiddenNodes } from "../world/contents";
import { type Axis, componentOf, type Pivot, type Sampled, type TargetPose } from "../world/data";
import { cssColour } from "../world/fields";
import { Arrow, skeletonPath } from "../world/marks";
import { AXIS_NAMES, arc, originOf, pointsOf, unit, upright } from "../world/space";
import { editor, inspection, nodes } from "./state";

const VELOCITY_SECONDS = 0.5; // An arrow reaches to where the root would be after this.
const DIRECTION_METRES = 1;
const CONE_METRES = 0.8;
const ENDLESS_METRES = 4;

const { pen } = editor.scenery;

/** `world` is where the nodes are shown, which the preview may have aligned. A pivot's limits stay as authored. */
export function NodeMarks({ world }: { world: Map<number, Matrix4> }) {
  const hidden = new Set(hiddenNodes(editor.data.value.root));
  const marks = [...nodes.value.values()]
    .filter((node) => !hidden.has(node))
    .map((node) => {
      const [target, pivot] = [componentOf(node, "target_pose"), componentOf(node, "pivot")];
      const [place = new Matrix4(), authored = place] = [world.get(node.id), editor.world.value.get(node.id)];
      const sample = target?.clip && inspection.value.targets[node.id]?.sample;
      return (
        <g key={node.id}>
          {sample && <TargetMarks target={target} sample={sample} place={upright(place, editor.rig.value)} />}
          {pivot && <PivotMarks pivot={pivot} place={place} authored={authored} />}
        </g>
      );
    });
  return <>{marks}</>;
}

function TargetMarks(props: { target: TargetPose; sample: NonNullable<Sampled["sample"]>; place: Matrix4 }) {
  const { target, sample, place } = props;
  pen.follow();
  const body = rigBody(editor.rig.value);
  const placed = (flat: Float32Array) => pointsOf(flat).map((point) => point.applyMatrix4(place));
  const [root, next] = placed(sample.roots);
  const ahead = next
    .sub(root)
    .setLength(sample.speed * VELOCITY_SECONDS)
    .add(root);
  const path = placed(sample.trajectory);
  const left = Math.round(((path.length - 1) / 2) * (1 - target.trajectory_scale / 4));
  const poses = target.show_skeletons && body ? [...Array(target.num_poses_to_use).keys()] : [];
  return (
    <g style={{ "--tint": cssColour(target.color) }}>
      {target.show_trajectory && <path class="trajectory" d={pen.line(...path.slice(left, path.length - left))} />}
      {body &&
        poses.map((pose) => (
          <path
            key={pose}
            class="bones"
            opacity={pose ? 0.4 : 1}
            d={skeletonPath(pen, body, bonePlaces(body, sample.poses, pose, place))}
          />
        ))}
      {target.show_velocity && sample.speed > 0.02 && <Arrow pen={pen} from={root} to={ahead} kind="velocity" />}
    </g>
  );
}

function PivotMarks({ pivot, place, authored }: { pivot: Pivot; place: Matrix4; authored: Matrix4 }) {
  pen.follow();
  const origin = originOf(authored);
  const along = (axis: Axis, of: Matrix4) =>
    axis === "none" ? null : unit(AXIS_NAMES.indexOf(axis)).transformDirection(of);
  const direction = (of: Matrix4) => new Vector3(...pivot.motion_direction).transformDirection(of);
  const slide = along(pivot.translation_axis, pivot.operation_order === "rotation_then_translation" ? place : authored);
  const spin = along(pivot.rotation_axis, authored);
  const limited = pivot.translation_constraint === "line_projection";
  const offsets = limited ? [pivot.line_min_offset, pivot.line_max_offset] : [-ENDLESS_METRES, ENDLESS_METRES];
  const ends = slide ? offsets.map((offset) => origin.clone().addScaledVector(slide, offset)) : [];
  const tip = originOf(place).addScaledVector(direction(place), DIRECTION_METRES);
  return (
    <>
      {pivot.show_rotation_constraint && spin && (
        <path class="cone" d={conePath(pivot, origin, direction(authored), spin)} />
      )}
      {pivot.show_translation_constraint && slide && (
        <g class="slide">
          <path d={pen.line(...ends)} />
          {limited && <path class="stops" d={ends.map((end) => pen.line(end, end)).join("")} />}
        </g>
      )}
      {pivot.show_motion_direction && <Arrow pen={pen} from={originOf(place)} to={tip} kind="direction" />}
    </>
  );
}

/** The directions that the pivot can turn to. */
function conePath(pivot: Pivot, origin: Vector3, direction: Vector3, axis: Vector3): string {
  const radius = direction.projectOnPlane(axis).setLength(CONE_METRES);
  if (pivot.rotation_constraint === "unconstrained") return pen.line(...arc(origin, radius, axis));
  const half = MathUtils.degToRad(pivot.cone_half_angle_degrees);
  const centres = { forward: [0], mirrored: [Math.PI], both: [0, Math.PI] }[pivot.cone_side];
  return centres
    .map((centre) => pen.line(origin, ...arc(origin, radius, axis, centre - half, centre + half), origin))
    .join("");
}
