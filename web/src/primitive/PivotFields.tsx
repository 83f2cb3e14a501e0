import { Checkbox, NumberInput, Select } from "../ui/controls";
import type { Axis, Node, Pivot, Triple } from "../world/data";
import { Row, Segments, Slider } from "../world/fields";
import { TripleRow } from "../world/TransformFields";
import { adjuster, setter } from "./state";

const AXES: [Axis, string][] = [
  ["none", "None"],
  ["x", "X"],
  ["y", "Y"],
  ["z", "Z"],
];
const CHOICES = {
  translation_constraint: { unconstrained: "Unconstrained", line_projection: "Line Projection" },
  rotation_constraint: { unconstrained: "Unconstrained", cone: "Cone" },
  cone_side: { forward: "Motion Direction", mirrored: "Mirrored", both: "Both" },
  operation_order: {
    translation_then_rotation: "Translation → Rotation",
    rotation_then_translation: "Rotation → Translation",
  },
};
const SHOWS = [
  ["show_motion_direction", "Show Motion Direction"],
  ["show_translation_constraint", "Show Translation Constraint"],
  ["show_rotation_constraint", "Show Rotation Constraint"],
] as const;

export function PivotFields({ node, pivot }: { node: Node; pivot: Pivot }) {
  const set = setter<Pivot>(node, "pivot");
  const adjust = adjuster(node, pivot);
  const choice = (field: keyof typeof CHOICES, label: string) => (
    <Select
      label={label}
      value={pivot[field]}
      options={Object.entries(CHOICES[field]).map(([value, words]) => ({ value, label: words }))}
      onChange={(chosen) => set({ [field]: chosen })}
    />
  );
  const [slides, turns] = [pivot.translation_axis !== "none", pivot.rotation_axis !== "none"];
  return (
    <>
      <TripleRow
        label="Motion Direction"
        value={pivot.motion_direction}
        step={1}
        onChange={(axis, typed) =>
          adjust((now) => ({ motion_direction: now.motion_direction.with(axis, typed) as Triple }))
        }
      />
      <Row label="Translation" hint="The local axis that the pivot slides along">
        <Segments
          label="Translation axis"
          value={pivot.translation_axis}
          options={AXES}
          onChange={(translation_axis) => set({ translation_axis })}
        />
      </Row>
      {slides && <Row label="Constraint">{choice("translation_constraint", "Translation constraint")}</Row>}
      {slides && pivot.translation_constraint === "line_projection" && (
        <Row label="Offsets" hint="Metres from where the pivot was authored">
          <NumberInput
            label="Least offset"
            value={pivot.line_min_offset}
            step={0.1}
            onChange={(least) =>
              adjust((now) => ({ line_min_offset: least, line_max_offset: Math.max(least, now.line_max_offset) }))
            }
          />
          <span class="faint">to</span>
          <NumberInput
            label="Greatest offset"
            value={pivot.line_max_offset}
            step={0.1}
            onChange={(most) =>
              adjust((now) => ({ line_min_offset: Math.min(most, now.line_min_offset), line_max_offset: most }))
            }
          />
        </Row>
      )}
      <Row label="Rotation" hint="The local axis that the pivot turns about">
        <Segments
          label="Rotation axis"
          value={pivot.rotation_axis}
          options={AXES}
          onChange={(rotation_axis) => set({ rotation_axis })}
        />
      </Row>
      {turns && <Row label="Constraint">{choice("rotation_constraint", "Rotation constraint")}</Row>}
      {turns && pivot.rotation_constraint === "cone" && (
        <>
          <Row label="Half Angle" hint="Degrees each side of the cone's centre">
            <Slider
              label="Half Angle"
              value={pivot.cone_half_angle_degrees}
              min={0}
              max={180}
              step={0.5}
              onChange={(cone_half_angle_degrees, group) => set({ cone_half_angle_degrees }, group)}
            />
          </Row>
          <Row label="Cone Side">{choice("cone_side", "Cone Side")}</Row>
        </>
      )}
      <Row label="Operation Order">{choice("operation_order", "Operation Order")}</Row>
      <div class="checks single">
        {SHOWS.map(([field, label]) => (
          <Checkbox key={field} label={label} checked={pivot[field]} onChange={(on) => set({ [field]: on })} />
        ))}
      </div>
    </>
  );
}
