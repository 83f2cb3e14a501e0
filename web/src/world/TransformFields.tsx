import { Lock } from "lucide-preact";
import { NumberInput, Section } from "../ui/controls";
import { capitalised } from "../ui/words";
import { showMenu } from "./contextMenu";
import type { Locks, Triple } from "./data";
import type { Editor, Entry } from "./editor";
import { LARGEST } from "./fields";
import { AXIS_NAMES, eulerOf } from "./space";

type Part = "translation" | "rotation";

interface TripleProps {
  label: string;
  unit?: string;
  value: Triple;
  step: number;
  locks?: Locks;
  onChange(axis: number, value: number): unknown;
  onReset?(): unknown;
  onLock?(axis: number): unknown;
}

/** X, Y and Z. A right click resets them, and on an axis's label locks that axis. */
export function TripleRow({ label, unit, value, step, locks, onChange, onReset, onLock }: TripleProps) {
  const reset = onReset ? [{ label: `Reset ${label}`, run: onReset }] : [];
  return (
    <fieldset class="triple" aria-label={label} onContextMenu={onReset && ((event) => showMenu(event, reset))}>
      <span>
        {label}
        {unit && <span class="unit">{unit}</span>}
      </span>
      {AXIS_NAMES.map((name, axis) => {
        const [letter, locked] = [name.toUpperCase(), locks?.[axis]];
        const lock = { label: `${locked ? "Unlock" : "Lock"} ${letter}`, run: () => onLock?.(axis) };
        const menu = (event: MouseEvent) => showMenu(event, [lock, ...reset]);
        return (
          <div class={`axis ${name}`} key={name}>
            {onLock ? (
              <button
                type="button"
                aria-label={`${letter} axis`}
                aria-haspopup="menu"
                onClick={menu}
                onContextMenu={menu}
              >
                {locked ? <Lock /> : letter}
              </button>
            ) : (
              <span>{letter}</span>
            )}
            <NumberInput
              label={`${label} ${letter}`}
              value={value[axis]}
              min={-LARGEST}
              max={LARGEST}
              step={step}
              disabled={locked}
              onChange={(typed) => onChange(axis, typed)}
            />
          </div>
        );
      })}
    </fieldset>
  );
}

export function TransformFields(props: { editor: Editor; entry: Entry; onLock?(part: Part, axis: number): unknown }) {
  const { editor, entry, onLock } = props;
  const read = (of: Entry, part: Part) =>
    part === "rotation" ? eulerOf(of.transform, of.euler) : of.transform.translation;
  const write = (part: Part, change: (was: number, axis: number) => number) =>
    editor.place(entry.id, (now) => {
      const values = read(now, part).map((was, axis) => (now.locks?.[part][axis] ? was : change(was, axis))) as Triple;
      return part === "rotation" ? { euler: values } : { transform: { ...now.transform, translation: values } };
    });
  return (
    <Section title="Transform">
      {(["translation", "rotation"] as const).map((part) => (
        <TripleRow
          key={part}
          label={capitalised(part)}
          unit={part === "rotation" ? "degrees" : "metres"}
          value={read(entry, part)}
          step={part === "rotation" ? 5 : 0.1}
          locks={entry.locks?.[part]}
          onChange={(typedAxis, typed) => write(part, (was, axis) => (axis === typedAxis ? typed : was))}
          onReset={() => write(part, () => 0)}
          onLock={onLock && ((axis) => onLock(part, axis))}
        />
      ))}
    </Section>
  );
}
