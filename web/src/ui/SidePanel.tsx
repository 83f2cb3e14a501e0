import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { remembered } from "../documents/memory";
import { clamp, drag } from "./dragging";

const NARROWEST = 220;
const KEY_STEP = 24;

interface SidePanelProps {
  /** It also names the width that is remembered. */
  label: string;
  side: "left" | "right";
  /** In pixels, until the user drags its edge */
  width: number;
  children: ComponentChildren;
}

/** A column beside a workspace's `<div class="main">`. */
export function SidePanel({ label, side, width: initial, children }: SidePanelProps) {
  const width = useMemo(() => remembered(`width:${label}`, initial), [label]);
  const outwards = side === "left" ? 1 : -1;
  const resize = (pixels: number) => (width.value = clamp(pixels, NARROWEST, 0.6 * innerWidth));
  return (
    <aside class={`side ${side}`} aria-label={label} style={{ width: `${width.value}px` }}>
      {children}
      <hr
        class="edge"
        tabIndex={0}
        aria-label="Panel width"
        aria-orientation="vertical"
        aria-valuenow={Math.round(width.value)}
        onPointerDown={(start) => {
          const before = width.value;
          start.preventDefault();
          drag(start, (event) => resize(before + outwards * (event.clientX - start.clientX)));
        }}
        onKeyDown={(event) => {
          const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
          if (!step) return;
          event.preventDefault();
          resize(width.value + outwards * step);
        }}
      />
    </aside>
  );
}
