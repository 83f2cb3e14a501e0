import { Button, Facts, Field, Section, Select } from "../ui/controls";
import { counted } from "../ui/words";
import type { Probe } from "./data";
import { bound, edits, probe, rebind, replacing, usesOwnRig } from "./state";

const AXES = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

export function MeshTab() {
  const [found, findings] = [probe.value, bound.value?.rig?.findings];
  if (!found) return null;
  return (
    <>
      <Section title="Probe">
        <Facts facts={factsOf(found)} />
        {found.notes.length > 0 && <Bullets lines={found.notes} />}
        {found.rigged && (
          <Button
            label={replacing.value ? "Use the file's own rig" : "Make a new rig"}
            hint="The file itself is not changed"
            onClick={() => {
              replacing.value = !replacing.value;
              return rebind();
            }}
          />
        )}
      </Section>
      {!usesOwnRig.value && (
        <Section title="Orientation">
          <div class="columns">
            <Axis label="Up" field="up" />
            <Axis label="Facing" field="facing" />
          </div>
        </Section>
      )}
      {findings &&
        Object.entries({
          Measured: findings.measured,
          Decided: findings.decided,
          "Not verified": findings.unverified,
        }).map(([title, lines]) => (
          <Section key={title} title={title}>
            <Bullets lines={lines} />
          </Section>
        ))}
    </>
  );
}

function factsOf(found: Probe): Record<string, string> {
  const animations = found.animations.length ? `, ${counted(found.animations.length, "animation")}` : "";
  return {
    Format: [found.format.toUpperCase(), found.generator].filter(Boolean).join(", from "),
    Vertices: found.vertices.toLocaleString("en"),
    Triangles: found.triangles.toLocaleString("en"),
    Holds: [
      counted(found.parts.length, "part"),
      counted(found.materials, "material"),
      counted(found.textures, "texture"),
    ].join(", "),
    Height: found.height === null ? "Unknown" : `${Number(found.height.toPrecision(3))} ${found.units ?? "units"}`,
    Stands: found.up ? `${found.up} up, facing ${found.facing}` : "Unknown",
    Rig: found.rigged ? counted(found.bones.length, "bone") + animations : "None in the file",
  };
}

function Bullets({ lines }: { lines: string[] }) {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

function Axis({ label, field }: { label: string; field: "up" | "facing" }) {
  const now = edits.value.value;
  return (
    <Field label={label}>
      <Select
        label={label}
        value={now[field] ?? ""}
        options={[{ value: "", label: "As measured" }, ...AXES]}
        onChange={(axis) => edits.edit({ ...now, [field]: axis || null })}
      />
    </Field>
  );
}
