import { Shapes, X } from "lucide-preact";
import type { Region, RigData as Rig } from "../server/wire";
import { Button, Checkbox, Empty, Field, Section, Select } from "../ui/controls";
import { moveFocus } from "../ui/focus";
import { capitalised, counted, spoken } from "../ui/words";
import { ownRule, selectedRegion, selectRegion, setRule } from "./parts";
import { bound } from "./state";

const MODES = [
  { value: "open", label: "Any bone" },
  { value: "some", label: "Only some bones" },
  { value: "rigid", label: "One bone, rigidly" },
];
const COVERING = [
  "trunk",
  "head",
  "arm_left",
  "arm_right",
  "hand_left",
  "hand_right",
  "leg_left",
  "leg_right",
  "foot_left",
  "foot_right",
];

function modeOf({ bones }: Region, rig: Rig): string {
  return !bones.length ? "open" : bones.length === 1 && !(bones[0] in rig.groups) ? "rigid" : "some";
}

function described(rule: Region, rig: Rig): string {
  const bones = rule.bones.map(spoken).join(", ").toLowerCase();
  if (modeOf(rule, rig) === "rigid") return `${rule.held ? "Held by" : "Rigid on"} the ${bones}`;
  return capitalised(bones || "any bone");
}

export function PartsTab() {
  if (!bound.value) return null;
  const { rig } = bound.value;
  if (!rig) {
    return (
      <Empty icon={Shapes} title="The weights are the file's own">
        To rule which bones move which parts, make a new rig on the Mesh tab.
      </Empty>
    );
  }
  return (
    <Section title="Parts">
      <p class="note">Select one to rule which bones may move it, then rebind.</p>
      <fieldset class="list" onKeyDown={(event) => moveFocus(event)}>
        {rig.regions.map((region, index) => (
          <button
            type="button"
            class="item tall"
            key={index}
            aria-current={index === selectedRegion.value}
            onClick={() => selectRegion(region)}
          >
            <span class="grow">
              <span class="part-name clipped">{rig.findings.regions[index].name}</span>
              <small>{described(ownRule(region) ?? region, rig)}</small>
            </span>
            {ownRule(region) && <small>By hand</small>}
          </button>
        ))}
      </fieldset>
    </Section>
  );
}

export function PartCard() {
  const { rig, body } = bound.value ?? {};
  const region = rig?.regions[selectedRegion.value];
  if (!rig || !body || !region) return null;
  const { name, vertices, after } = rig.findings.regions[selectedRegion.value];
  const rule = ownRule(region) ?? region;
  const mode = modeOf(rule, rig);
  const allow = (bones: string[], held = false) => setRule(region, { bones, held });
  const [heaviest] = Object.keys(after);
  const chain = Object.keys(rig.groups).find((group) => rig.groups[group].includes(heaviest));
  const usual: Record<string, string[]> = { open: [], some: chain ? [chain] : ["trunk", "head"], rigid: [heaviest] };
  return (
    <div class="card">
      <Section
        title={name}
        actions={<Button label="Deselect" icon={X} look="icon" onClick={() => selectRegion(null)} />}
      >
        <p class="note">
          {counted(vertices, "vertex", "vertices")}; the {spoken(heaviest).toLowerCase()} moves{" "}
          {Math.round(after[heaviest])}% of them most.
          {rule === region && region.reason && ` ${capitalised(region.reason)}.`}
        </p>
        <Field label="Moved by">
          <Select label="Moved by" value={mode} options={MODES} onChange={(chosen) => allow(usual[chosen])} />
        </Field>
        {mode === "some" && (
          <div class="choices">
            {[...new Set([...COVERING, ...rule.bones])].map((bone) => (
              <Checkbox
                key={bone}
                label={spoken(bone)}
                checked={rule.bones.includes(bone)}
                disabled={rule.bones.join() === bone}
                onChange={(on) => allow(on ? [...rule.bones, bone] : rule.bones.filter((each) => each !== bone))}
              />
            ))}
          </div>
        )}
        {mode === "rigid" && (
          <Select
            label="Bone"
            value={rule.bones[0]}
            options={body.names.map((value) => ({ value, label: spoken(value) }))}
            onChange={(bone) => allow([bone], rule.held)}
          />
        )}
        <div class="row">
          {mode === "rigid" && (
            <Checkbox label="Carried item" checked={rule.held} onChange={(held) => allow(rule.bones, held)} />
          )}
          <span class="grow" />
          <Button
            label="Reset"
            hint="Leave it to be decided"
            disabled={rule === region}
            onClick={() => setRule(region, null)}
          />
        </div>
      </Section>
    </div>
  );
}
