/** The rows and controls of a Properties panel. */

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { NumberInput, type Status, StatusIcon } from "../ui/controls";
import { capitalised, sentence } from "../ui/words";
import type { Dimensions } from "./data";

export const LARGEST = 100_000; // Metres, as in core/limits.py

export function Row(props: {
  label: string;
  hint?: string;
  /** Its label takes only the room that it needs. */
  wide?: boolean;
  children: ComponentChildren;
}) {
  return (
    <div class={`property ${props.wide ? "wide" : ""}`}>
      <span title={props.hint}>{props.label}</span>
      <div class="row">{props.children}</div>
    </div>
  );
}

/** A name being typed in place. It gives null if it was left as it was. */
export function NameInput({ name, onDone }: { name: string; onDone(typed: string | null): void }) {
  const input = useRef<HTMLInputElement>(null);
  const finished = useRef(false);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const finish = (typed = "") => {
    if (!finished.current) onDone(typed.trim() && typed.trim() !== name ? typed.trim() : null);
    finished.current = true;
  };
  return (
    <input
      ref={input}
      type="text"
      class="grow"
      aria-label="New name"
      spellcheck={false}
      defaultValue={name}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Enter") finish(event.currentTarget.value);
        if (event.key === "Escape") finish();
      }}
    />
  );
}

/** It reports its text when that is entered, and shows `value` again if the text is refused. */
export function TextInput(props: {
  label: string;
  value: string;
  placeholder?: string;
  /** If it is too long, its start is cut off, for the end of a path says most. */
  path?: boolean;
  onChange(text: string): unknown;
}) {
  const { label, value, placeholder, path, onChange } = props;
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return (
    <input
      ref={input}
      type="text"
      class={`grow ${path && /^\w.*\w$/.test(value) ? "path" : ""}`}
      aria-label={label}
      title={value}
      spellcheck={false}
      placeholder={placeholder}
      onChange={async ({ currentTarget }) => {
        try {
          await onChange(currentTarget.value.trim());
        } catch (error) {
          currentTarget.value = value;
          throw error;
        }
      }}
    />
  );
}

export function Segments<T extends string | number>(props: {
  label: string;
  value: T;
  options: [T, string][];
  onChange(value: T): unknown;
}) {
  return (
    <fieldset class="segments" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <button type="button" key={value} aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          {label}
        </button>
      ))}
    </fieldset>
  );
}

/** The same object through one drag of a control, so that the drag is one step to undo. */
function useGroup() {
  const group = useRef({});
  return { now: () => group.current, end: () => (group.current = {}) };
}

/** A slider, with a field for the exact number. */
export function Slider(props: {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  onChange(value: number, group?: object): unknown;
}) {
  const { label, min, max, step, onChange } = props;
  const group = useGroup();
  const dragged = useSignal<number | null>(null);
  const value = dragged.value ?? props.value;
  return (
    <>
      <input
        type="range"
        class="grow"
        aria-label={`${label}, slider`}
        {...{ min, max, step, value }}
        onInput={async ({ currentTarget: { valueAsNumber } }) => {
          dragged.value = valueAsNumber;
          try {
            await onChange(valueAsNumber, group.now());
          } finally {
            if (dragged.peek() === valueAsNumber) dragged.value = null;
          }
        }}
        onChange={group.end}
      />
      <span class="exact">
        <NumberInput {...{ label, min, max, step, value, onChange }} digits={step === 1 ? 0 : undefined} />
      </span>
    </>
  );
}

export function cssColour(colour: number[]): string {
  const byte = (share: number) => Math.round(255 * Math.min(Math.max(share, 0), 1));
  return `#${colour.slice(0, 3).reduce((hex, share) => hex + byte(share).toString(16).padStart(2, "0"), "")}`;
}

export function ColourRow(props: {
  label?: string;
  value: number[];
  onChange(colour: number[], group: object): unknown;
}) {
  const { label = "Colour", value, onChange } = props;
  const group = useGroup();
  const chosen = (hex: string) =>
    [1, 3, 5].map((at) => Number((Number.parseInt(hex.slice(at, at + 2), 16) / 255).toFixed(3)));
  return (
    <Row label={label}>
      <input
        type="color"
        aria-label={label}
        value={cssColour(value)}
        onInput={(event) => onChange([...chosen(event.currentTarget.value), ...value.slice(3)], group.now())}
        onChange={group.end}
      />
    </Row>
  );
}

export function SizeRows({ size, onChange }: { size: Dimensions; onChange(change: Partial<Dimensions>): unknown }) {
  return (
    <>
      {(["width", "depth", "height"] as const).map((side, axis) => (
        <Row key={side} label={capitalised(side)} hint={`Along ${"XYZ"[axis]}`}>
          <NumberInput
            label={capitalised(side)}
            value={size[side]}
            min={0}
            max={LARGEST}
            step={0.1}
            onChange={(metres) => onChange({ [side]: metres })}
          />
          <span class="unit">m</span>
        </Row>
      ))}
    </>
  );
}

export function Trouble({ status = "fail", children }: { status?: Status; children: string }) {
  return (
    <p class={`trouble ${status}`}>
      <StatusIcon status={status} />
      {sentence(children)}
    </p>
  );
}

/** A row's sign that something is wrong with it. */
export function Flag({ status = "fail", message }: { status?: Status; message?: string }) {
  return message ? (
    <span class="flag" title={sentence(message)}>
      <StatusIcon status={status} />
    </span>
  ) : null;
}
