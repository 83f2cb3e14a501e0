import { type Signal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { remembered } from "../documents/memory";
import { clamp, drag } from "./dragging";

const NARROWEST = 220;
const LOWEST = 40;
const KEY_STEP = 24;

const narrowWindow = matchMedia("(max-width: 1040px)"); // As in panels.css
export const isNarrow = signal(narrowWindow.matches);
narrowWindow.addEventListener("change", () => (isNarrow.value = narrowWindow.matches));

interface SidePanelProps {
  /** It also names the size that is remembered. */
  label: string;
  side: "left" | "right";
  /** In pixels, until the user drags its edge */
  width: number;
  children: ComponentChildren;
}

/** A column beside a workspace's `<div class="main">`. In a narrow window, a right one goes under a left one. */
export function SidePanel({ label, side, width: initial, children }: SidePanelProps) {
  const width = useMemo(() => remembered(`width:${label}`, initial), [label]);
  const height = useMemo(() => remembered(`height:${label}`, 0.35 * innerHeight), [label]);
  return (
    <aside
      class={`side ${side}`}
      aria-label={label}
      style={{ width: `${width.value}px`, "--height": `${height.value}px` }}
    >
      {children}
      <Edge size={width} outwards={side === "left" ? 1 : -1} />
      {side === "right" && <Edge size={height} outwards={-1} level />}
    </aside>
  );
}

/** A `level` one is a panel's top, and any other its side. */
function Edge({ size, outwards, level }: { size: Signal<number>; outwards: 1 | -1; level?: boolean }) {
  const along = level ? "clientY" : "clientX";
  const resize = (pixels: number) =>
    (size.value = level ? clamp(pixels, LOWEST, 0.7 * innerHeight) : clamp(pixels, NARROWEST, 0.6 * innerWidth));
  return (
    <hr
      class={level ? "top-edge" : "edge"}
      tabIndex={0}
      aria-label={level ? "Panel height" : "Panel width"}
      aria-orientation={level ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(size.value)}
      onPointerDown={(start) => {
        const before = start.currentTarget.parentElement?.[level ? "offsetHeight" : "offsetWidth"] ?? size.value;
        start.preventDefault();
        drag(start, (event) => resize(before + outwards * (event[along] - start[along])));
      }}
      onKeyDown={(event) => {
        const step = (level ? ["ArrowUp", "", "ArrowDown"] : ["ArrowLeft", "", "ArrowRight"]).indexOf(event.key) - 1;
        if (Math.abs(step) !== 1) return;
        event.preventDefault();
        resize(size.value + outwards * step * KEY_STEP);
      }}
    />
  );
}
