import type { Vector3 } from "three";
import type { Figure } from "./figure";
import type { Stage } from "./stage";

export function sideOf(joint: string): string {
  return joint.match(/_(left|right)$/)?.[1] ?? "middle";
}

/** The humanoid joints' bones, for an `<svg class="layer">`. `place` may put a joint elsewhere. */
export function SkeletonLines(props: { stage: Stage; figure: Figure; place?(joint: string): Vector3 }) {
  const { stage, figure, place = (joint) => figure.place(figure.body.joints[joint]) } = props;
  stage.drawn.value;
  const jointOf = new Map(Object.entries(figure.body.joints).map(([joint, bone]) => [bone, joint]));
  const paths: Record<string, string> = { left: "", right: "", middle: "" };
  for (const [bone, joint] of jointOf) {
    let above = figure.body.parents[bone];
    while (above >= 0 && !jointOf.has(above)) above = figure.body.parents[above];
    const [from, to] = [jointOf.get(above) ?? joint, joint].map((each) => stage.project(place(each)));
    if (Math.max(from.z, to.z) < 1) paths[sideOf(joint)] += `M${from.x} ${from.y}L${to.x} ${to.y}`;
  }
  return (
    <g class="skeleton">
      <path class="halo" d={Object.values(paths).join("")} />
      {Object.entries(paths).map(([side, path]) => (
        <path key={side} class={side} d={path} />
      ))}
    </g>
  );
}
