import type { Vector3 } from "three";
import { spoken } from "../ui/words";
import { sideOf } from "./SkeletonLines";

interface JointDotProps {
  joint: string;
  /** From `Stage.project` */
  at: Vector3;
  selected: boolean;
  onSelect(): void;
  onDrag?(start: PointerEvent): void;
}

/** In the order to draw their dots in, so that where two overlap the pointer takes the nearer. */
export function farthestFirst(joints: string[], project: (joint: string) => Vector3) {
  return joints.map((joint) => ({ joint, at: project(joint) })).sort((one, other) => other.at.z - one.at.z);
}

/** A joint to take hold of, for an `<svg class="layer">`. */
export function JointDot({ joint, at, selected, onSelect, onDrag }: JointDotProps) {
  if (at.z > 1) return null;
  const finger = /\d/.test(joint);
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      class={`joint ${sideOf(joint)}`}
      transform={`translate(${at.x} ${at.y})`}
      role="button"
      tabindex={finger ? -1 : 0}
      aria-label={spoken(joint)}
      aria-pressed={selected}
      onKeyDown={(event) => event.key === "Enter" && onSelect()}
      onPointerDown={(event) => {
        if (event.button) return;
        onSelect();
        onDrag?.(event);
      }}
    >
      <title>{spoken(joint)}</title>
      <circle class="reach" r={finger ? 4 : 8} />
      <circle class="dot" r={finger ? 2.5 : 4.5} />
    </g>
  );
}
