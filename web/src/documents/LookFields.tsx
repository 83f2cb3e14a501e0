import { useSignal } from "@preact/signals";
import type { Look } from "../server/wire";
import { Checkbox, Field, NumberInput, Select } from "../ui/controls";

const PICTURES = [".gif", ".mp4", ".webm", ".mov", ".png", ".zip"];
const OPAQUE = [".gif", ".mp4"];
const VIEWS = [
  { value: "", label: "Best for the motion" },
  { value: "front", label: "Front" },
  { value: "three-quarter", label: "Three-quarter" },
  { value: "side", label: "Side" },
  { value: "back", label: "Back" },
  { value: "angle", label: "At an angle" },
];
const BACKGROUNDS = [
  { value: "", label: "Studio" },
  { value: "colour", label: "A colour" },
  { value: "transparent", label: "Transparent" },
];

/** How an exported picture looks. `onChange` is told what is in force for the format, whenever that changes. */
export function LookFields({ format, onChange }: { format: string; onChange(look: Look | undefined): void }) {
  const fields = useSignal({
    view: "",
    angle: 30,
    sized: false,
    width: 1280,
    height: 720,
    background: "",
    colour: "#ffffff",
    captions: true,
  });
  const set = (change: Partial<typeof fields.value>) => (fields.value = { ...fields.value, ...change });
  const { view, angle, sized, colour, captions } = fields.value;
  if (!PICTURES.includes(format)) {
    onChange(undefined);
    return null;
  }
  const backgrounds = BACKGROUNDS.filter((each) => each.value !== "transparent" || !OPAQUE.includes(format));
  const background = backgrounds.find((each) => each.value === fields.value.background)?.value ?? "";
  const [width, height] = [fields.value.width, fields.value.height].map(
    (side) => side + (format === ".mp4" ? side % 2 : 0), // H.264 needs even sides.
  );
  onChange({
    view: view === "angle" ? angle : view || null,
    size: sized ? `${width}x${height}` : null,
    background: background === "colour" ? colour : background || null,
    captions,
  });
  const side = { min: 16, max: 4096, digits: 0 };
  return (
    <>
      <div class="columns">
        <Field label="View">
          <Select label="View" value={view} options={VIEWS} onChange={(view) => set({ view })} />
        </Field>
        {view === "angle" && (
          <Field label="Degrees">
            <NumberInput value={angle} min={-360} max={360} digits={1} onChange={(angle) => set({ angle })} />
          </Field>
        )}
        <Field label="Background">
          <Select
            label="Background"
            value={background}
            options={backgrounds}
            onChange={(background) => set({ background })}
          />
        </Field>
        {background === "colour" && (
          <Field label="Colour">
            <input type="color" value={colour} onInput={(event) => set({ colour: event.currentTarget.value })} />
          </Field>
        )}
      </div>
      <div class="columns">
        <Checkbox label="Captions" checked={captions} onChange={(captions) => set({ captions })} />
        <Checkbox label="Set the size" checked={sized} onChange={(sized) => set({ sized })} />
      </div>
      {sized && (
        <div class="columns">
          <Field label="Width in pixels">
            <NumberInput value={width} {...side} onChange={(width) => set({ width })} />
          </Field>
          <Field label="Height in pixels">
            <NumberInput value={height} {...side} onChange={(height) => set({ height })} />
          </Field>
        </div>
      )}
    </>
  );
}
