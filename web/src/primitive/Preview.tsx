/** The preview's character, its handles on the floor, and its controls. */

import { effect } from "@preact/signals";
import { Group, MathUtils, Plane, Vector3 } from "three";
import { Banner, Select, StatusIcon } from "../ui/controls";
import { drag } from "../ui/dragging";
import { sentence } from "../ui/words";
import { Figure } from "../view/figure";
import { rigBody } from "../world/bodies";
import { Segments } from "../world/fields";
import { Arrow } from "../world/marks";
import { unit, upright } from "../world/space";
import { Scrubber } from "./ClipBrowser";
import {
  approach,
  base,
  forced,
  generating,
  hub,
  playback,
  previewing,
  refusal,
  trial,
  type Verdict,
  way,
} from "./rehearsal";
import { editor } from "./state";

const HANDLES = { tail: 3, head: 1.7 }; // Metres before the pivot
const MOST_OFFSET = 5;

const { scenery } = editor;

/** Keep the character on the stage while there is a trial, until the result is called. */
export function showActor(): () => void {
  return effect(() => {
    const body = previewing.value && rigBody(editor.rig.value);
    if (!body) return;
    const figure = new Figure(body);
    const stand = new Group().add(figure);
    scenery.space.add(stand);
    const stop = effect(() => {
      const clip = trial.value?.clip;
      stand.visible = clip?.rotations.length === 4 * body.names.length * (clip?.frames ?? 0);
      upright(base.value, editor.rig.value).decompose(stand.position, stand.quaternion, new Vector3());
      if (clip && stand.visible) figure.pose(clip, playback.time.value);
      scenery.stage.invalidate();
    });
    return () => {
      stop();
      stand.removeFromParent();
      figure.dispose();
      scenery.stage.invalidate();
    };
  });
}

export function floorPath({ path }: Verdict): Vector3[] {
  const frames = [...Array(path.length / 2).keys()].filter((frame) => frame % 2 === 0);
  return frames.map((frame) => new Vector3(path[2 * frame], path[2 * frame + 1], 0).applyMatrix4(base.value));
}

/** The tail of the arrow turns the approach about the pivot, and its shaft slides it sideways. */
export function ApproachHandles() {
  const pen = scenery.pen.follow();
  const [{ middle }, { degrees, offset }] = [hub.value, way.value];
  const along = unit(0).applyAxisAngle(unit(2), MathUtils.degToRad(degrees));
  const left = unit(2).cross(along);
  const at = (before: number) =>
    middle.clone().addScaledVector(left, offset).addScaledVector(along, -before).applyMatrix4(base.value);
  const under = (event: PointerEvent) =>
    pen
      .under(event, new Plane(unit(2)).applyMatrix4(base.value))
      ?.applyMatrix4(base.value.clone().invert())
      .sub(middle);
  const slide = (metres: number) =>
    approach({ offset: Number(MathUtils.clamp(metres, -MOST_OFFSET, MOST_OFFSET).toFixed(2)) });

  function turnTo(event: PointerEvent): void {
    const point = under(event);
    if (point)
      approach({
        degrees: Math.round(MathUtils.radToDeg(Math.atan2(-point.y, -point.x) + Math.atan2(offset, HANDLES.tail))),
      });
  }

  function slideTo(event: PointerEvent): void {
    const point = under(event);
    if (point) slide(point.dot(left));
  }

  const knobs = [
    {
      label: "Approach direction",
      before: HANDLES.tail,
      value: degrees,
      text: `${degrees}°`,
      move: turnTo,
      step: (by: number) => approach({ degrees: degrees + 5 * by }),
    },
    {
      label: "Approach offset",
      before: (HANDLES.tail + HANDLES.head) / 2,
      value: offset,
      text: `${offset} m aside`,
      move: slideTo,
      step: (by: number) => slide(offset + 0.1 * by),
    },
  ];
  return (
    <>
      {trial.value && <path class="trail" d={pen.line(...floorPath(trial.value))} />}
      <Arrow pen={pen} from={at(HANDLES.tail)} to={at(HANDLES.head)} kind="approach" />
      {knobs.map(({ label, before, value, text, move, step }, index) => {
        const place = pen.at(at(before));
        const onKeyDown = (event: KeyboardEvent) => {
          const by = { ArrowLeft: 1, ArrowRight: -1 }[event.key];
          if (!by) return;
          event.preventDefault();
          step(by);
        };
        return (
          place && (
            <g
              key={label}
              class="knob"
              role="slider"
              tabindex={0}
              aria-label={label}
              aria-valuenow={value}
              transform={`translate(${place.x} ${place.y})`}
              onPointerDown={(start) => drag(start, move)}
              onKeyDown={onKeyDown}
            >
              <circle class="reach" r="14" />
              <circle r={index ? 5 : 8} />
              <text y="-16">{text}</text>
            </g>
          )
        );
      })}
    </>
  );
}

export function PreviewNews() {
  if (refusal.value) return <Banner status="note">{sentence(refusal.value)}</Banner>;
  return trial.value ? null : (
    <Banner status="busy">Generating. The first run on a machine takes up to a minute.</Banner>
  );
}

export function Pace() {
  return (
    <Segments
      label="Pace"
      value={way.value.run ? "run" : "walk"}
      options={[
        ["walk", "Walk"],
        ["run", "Run"],
      ]}
      onChange={(pace) => approach({ run: pace === "run" })}
    />
  );
}

export function PreviewBar() {
  const { sequences } = editor.data.value;
  const names = sequences.filter((each) => each.node_ids.length).map(({ name }) => name);
  return (
    <section aria-label="Preview">
      <div class="transport verdict">
        <Pace />
        <Select
          label="Sequence to play"
          value={names.includes(forced.value) ? forced.value : ""}
          options={[{ value: "", label: "Behavior's choice" }, ...names]}
          onChange={(name) => (forced.value = name)}
        />
        <Outcome />
      </div>
      <Scrubber playback={playback} />
    </section>
  );
}

function Outcome() {
  if (!trial.value) return null;
  const { faults, events } = trial.value;
  const played = events.filter(({ event }) => event === "sequence_started").map(({ name }) => name);
  const miss = Math.max(0, ...events.map(({ miss_cm }) => miss_cm ?? 0));
  const words = faults.length
    ? sentence(faults.join("; "))
    : `${played.join(", then ")}: targets met${miss < 0.1 ? "" : ` within ${miss.toFixed(1)} cm`}`;
  return (
    <output class="row grow" aria-label="Outcome" aria-busy={generating.value} title={words}>
      {generating.value ? <span class="spinner" /> : <StatusIcon status={faults.length ? "fail" : "pass"} />}
      <span class="clipped">{words}</span>
    </output>
  );
}
