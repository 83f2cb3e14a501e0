/** Handles that move or turn the selection, along and about its parent's axes. */

import { signal } from "@preact/signals";
import { MathUtils, Matrix4, Plane, Quaternion, Vector3 } from "three";
import { drag } from "../ui/dragging";
import { Ring } from "../view/Ring";
import type { Transform } from "./data";
import type { Editor, Entry } from "./editor";
import { AXIS_NAMES, originOf, rotationOf, rounded, unit } from "./space";

const ARM_PIXELS = 84;
const RING_PIXELS = [68, 54, 82]; // Unequal, so that none hides another
const SNAP = { metres: 0.1, degrees: 15 };
const END_ON = 0.985; // The cosine past which an arrow points at the eye, and cannot be dragged
const EDGE_ON = 0.2; // The cosine under which a plane is seen from its edge

export const tool = signal<"move" | "turn">("move");

interface Grip {
  move(transform: Transform): void;
  release(): Promise<void>;
}

interface Handles {
  editor: Editor;
  entry: Entry;
  origin: Vector3;
  /** The parent's, in the document */
  axes: Vector3[];
  /** Towards the camera */
  sight: Vector3;
}

export function Gizmo({ editor }: { editor: Editor }) {
  const pen = editor.scenery.pen.follow();
  const entry = editor.selected.value;
  if (!entry) return null;
  const world = editor.world.value;
  const origin = originOf(world.get(entry.id) ?? new Matrix4());
  if (!pen.at(origin)) return null;
  const parent = world.get(entry.parent ?? 0) ?? new Matrix4();
  const axes = [0, 1, 2].map((axis) => unit(axis).transformDirection(parent));
  const handles = { editor, entry, origin, axes, sight: pen.eye().sub(origin).normalize() };
  return <g class="gizmo">{tool.value === "move" ? <Arrows {...handles} /> : <Rings {...handles} />}</g>;
}

/** The whole drag is one edit. Escape gives it up. */
function grip({ editor, entry: { id } }: Handles): Grip {
  const done = new AbortController();
  const giveUp = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    editor.held.value = null;
    done.abort();
  };
  addEventListener("keydown", giveUp, { signal: done.signal, capture: true });
  return {
    move(transform) {
      if (!done.signal.aborted) editor.held.value = { id, transform };
    },
    async release() {
      done.abort();
      const held = editor.held.peek();
      if (!held) return;
      await editor
        .place(id, () => ({ transform: held.transform }))
        .finally(() => {
          if (editor.held.peek() === held) editor.held.value = null;
        });
    },
  };
}

function snapped(value: number, step: number, event: PointerEvent): number {
  return event.ctrlKey || event.metaKey ? Math.round(value / step) * step : value;
}

function Arrows(handles: Handles) {
  const { editor, entry, origin, axes, sight } = handles;
  const { pen } = editor.scenery;
  const arm = ARM_PIXELS * pen.pixel(origin);
  const free = (axis: number) => !entry.locks?.translation[axis];
  const out = (...shares: [number, number][]) =>
    shares.reduce((point, [axis, share]) => point.addScaledVector(axes[axis], share * arm), origin.clone());

  function slide(start: PointerEvent, along: number[], normal: Vector3): void {
    if (start.button) return;
    const plane = new Plane().setFromNormalAndCoplanarPoint(normal, origin);
    const grabbed = pen.under(start, plane);
    const { move, release } = grip(handles);
    const follow = (event: PointerEvent) => {
      const moved = grabbed && pen.under(event, plane)?.sub(grabbed);
      if (!moved) return;
      const translation = entry.transform.translation.slice() as Transform["translation"];
      const wanted = new Vector3(
        ...translation.map((was, axis) => snapped(was + moved.dot(axes[axis]), SNAP.metres, event)),
      );
      for (const axis of along) translation[axis] = rounded(wanted)[axis];
      move({ ...entry.transform, translation });
    };
    drag(start, follow, release);
  }

  const squares = AXIS_NAMES.map((name, axis) => {
    const [a, b] = [0, 1, 2].filter((each) => each !== axis);
    if (!free(a) || !free(b) || Math.abs(axes[axis].dot(sight)) < EDGE_ON) return null;
    const corners = [
      out([a, 0.25], [b, 0.25]),
      out([a, 0.5], [b, 0.25]),
      out([a, 0.5], [b, 0.5]),
      out([a, 0.25], [b, 0.5]),
    ];
    return (
      <g key={`across ${name}`} class={`handle ${name}`} onPointerDown={(start) => slide(start, [a, b], axes[axis])}>
        <title>{`Move in ${AXIS_NAMES[a]}${AXIS_NAMES[b]}`.replace(/..$/, (both) => both.toUpperCase())}</title>
        <path class="square" d={pen.line(...corners, corners[0])} />
      </g>
    );
  });
  const arrows = AXIS_NAMES.map((name, axis) => {
    if (!free(axis) || Math.abs(axes[axis].dot(sight)) > END_ON) return null;
    const [shaft, facing] = [pen.line(out([axis, 0.14]), out([axis, 1])), sight.clone().projectOnPlane(axes[axis])];
    return (
      <g key={name} class={`handle ${name}`} onPointerDown={(start) => slide(start, [axis], facing.normalize())}>
        <title>{`Move along ${name.toUpperCase()}`}</title>
        <path class="reach" d={shaft} />
        <path d={shaft} />
        <path class="head" d={pen.head(origin, out([axis, 1]))} />
      </g>
    );
  });
  return <>{[...squares, ...arrows]}</>;
}

function Rings(handles: Handles) {
  const { editor, entry, origin, axes } = handles;
  const { pen, stage } = editor.scenery;
  const rings = AXIS_NAMES.map((name, axis) => {
    if (entry.locks?.rotation[axis]) return null;
    let held: Grip | undefined;
    const grab = () => {
      held = grip(handles);
      return (turned: number, event: PointerEvent) => {
        const degrees = snapped(Math.round(turned * 10) / 10, SNAP.degrees, event);
        const turn = new Quaternion().setFromAxisAngle(unit(axis), MathUtils.degToRad(degrees));
        held?.move({ ...entry.transform, rotation_xyzw: turn.multiply(rotationOf(entry.transform)).toArray() });
      };
    };
    return (
      <Ring
        key={name}
        stage={stage}
        centre={pen.onStage(origin)}
        axis={pen.onStage(axes[axis])}
        pixels={RING_PIXELS[axis]}
        colour={`var(--axis-${name})`}
        label={`Turn about ${name.toUpperCase()}`}
        onGrab={grab}
        onRelease={() => held?.release()}
      />
    );
  });
  return <>{rings}</>;
}
