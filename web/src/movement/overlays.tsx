/** What is drawn over the motion to explain it. */

import { computed, effect, type Signal } from "@preact/signals";
import { Crosshair, Footprints, Layers, Scale, Waypoints } from "lucide-preact";
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Vector3,
} from "three";
import { remembered } from "../documents/memory";
import { Button, type Icon } from "../ui/controls";
import { Figure } from "../view/figure";
import { SkeletonLines } from "../view/SkeletonLines";
import { pointsOf } from "../world/space";
import { measures, performer, solved } from "./state";

const { stage, playback } = performer;
const ONION_SECONDS = [-0.4, -0.2, 0.2, 0.4];
const LIFT = 0.002; // Metres above what a footprint lies on

function overlay(label: string, icon: Icon, on: boolean): { label: string; icon: Icon; on: Signal<boolean> } {
  return { label, icon, on: remembered(`overlay:${label}`, on) };
}

const skeleton = overlay("Skeleton", Waypoints, false);
const contacts = overlay("Contacts and misses", Crosshair, true);
const footprints = overlay("Footprints", Footprints, false);
const balance = overlay("Centre of mass", Scale, false);
const onion = overlay("Onion skin", Layers, false);

export function OverlayButtons() {
  return (
    <>
      {[skeleton, contacts, footprints, balance, onion].map(({ label, icon, on }) => (
        <Button
          key={label}
          label={label}
          icon={icon}
          look="icon"
          pressed={on.value}
          onClick={() => (on.value = !on.value)}
        />
      ))}
    </>
  );
}

/** For the viewport's `<svg class="layer">`. */
export function Overlays() {
  const figure = performer.figure.value;
  if (!figure) return null;
  return (
    <>
      {balance.on.value && <CentreOfMass />}
      {skeleton.on.value && <SkeletonLines stage={stage} figure={figure} />}
      {contacts.on.value && <Contacts figure={figure} />}
    </>
  );
}

function Contacts({ figure }: { figure: Figure }) {
  stage.drawn.value;
  const time = playback.time.peek();
  const held = (solved.value?.contacts ?? []).filter(
    ({ start, end }) => (time > start || !start) && time <= end + 1e-6,
  );
  return (
    <>
      {held.map(({ bone, missed, miss_cm }, index) => {
        const { x, y } = stage.project(figure.place(bone));
        return (
          <g key={index} class={`contact ${missed ? "missed" : ""}`} transform={`translate(${x} ${y})`}>
            <circle r="10" />
            {missed && <text x="16" y="4">{`${miss_cm.toFixed(1)} cm short`}</text>}
          </g>
        );
      })}
    </>
  );
}

function CentreOfMass() {
  stage.drawn.value;
  const [found, clip] = [measures.value?.balance, performer.clip.value];
  if (!found || !clip) return null;
  const frame = Math.round(playback.time.peek() * clip.fps);
  const stride = found.supports.length / clip.frames;
  const corners = pointsOf(found.supports.subarray(frame * stride, (frame + 1) * stride)).filter(
    ({ x }) => !Number.isNaN(x),
  );
  const centre = new Vector3().fromArray(found.centres, 3 * frame);
  // The corners go round from +X towards +Z, so a point inside is on the same side of every edge.
  const inside = corners.every((from, index) => {
    const to = corners[(index + 1) % corners.length];
    return (to.x - from.x) * (centre.z - from.z) - (to.z - from.z) * (centre.x - from.x) >= -1e-6;
  });
  const [top, foot] = [stage.project(centre), stage.project(centre.clone().setY(0))];
  const outline = corners.map((corner) => stage.project(corner.setY(0))).map(({ x, y }) => `${x},${y}`);
  return (
    <g class={`balance ${inside ? "" : "outside"}`}>
      <polygon points={outline.join(" ")} />
      <line x1={top.x} y1={top.y} x2={foot.x} y2={foot.y} />
      <circle cx={foot.x} cy={foot.y} r="3" />
      <g transform={`translate(${top.x} ${top.y})`}>
        <circle class="mass" r="7" />
        <path d="M0 0V-7A7 7 0 0 1 7 0ZM0 0V7A7 7 0 0 1 -7 0Z" />
      </g>
    </g>
  );
}

const [leftInk, rightInk] = [0x3f7fe8, 0xe8862a].map(
  (color) => new MeshBasicMaterial({ color, transparent: true, opacity: 0.4, depthWrite: false, side: DoubleSide }),
);

effect(() => {
  if (!footprints.on.value) return;
  const prints = (measures.value?.balance.footprints ?? []).map(({ side, outline }) => {
    const corners = pointsOf(outline);
    const level = Math.max(Math.min(...corners.map(({ y }) => y)), 0) + LIFT;
    const fan = corners.slice(2).flatMap((_, index) => [0, index + 1, index + 2]);
    const places = new BufferAttribute(new Float32Array(corners.flatMap(({ x, z }) => [x, level, z])), 3);
    return new Mesh(
      new BufferGeometry().setAttribute("position", places).setIndex(fan),
      side === "left" ? leftInk : rightInk,
    );
  });
  return stage.show(...prints);
});

// Warm for what has been and cool for what is to come. Each lies just behind the body where the two are the same.
const ghostSkins = ONION_SECONDS.map((seconds) => {
  const behind = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 400 };
  const opacity = 0.4 - 0.6 * Math.abs(seconds);
  return new MeshLambertMaterial({ color: seconds < 0 ? 0xe8862a : 0x3f7fe8, transparent: true, opacity, ...behind });
});
const ghostBody = computed(() => (onion.on.value && performer.clip.value ? performer.figure.value?.body : undefined));

effect(() => {
  const body = ghostBody.value;
  if (!body) return;
  const ghosts = ghostSkins.map((skin) => new Figure(body, skin));
  for (const mesh of ghosts.flatMap((ghost) => ghost.meshes)) mesh.castShadow = false;
  const hide = stage.show(...ghosts);
  const stopPosing = effect(() => {
    const [clip, seconds] = [performer.clip.value, playback.seconds.value];
    if (!clip || body !== performer.figure.value?.body) return;
    for (const [index, ghost] of ghosts.entries()) {
      const time = playback.time.value + ONION_SECONDS[index];
      ghost.pose(clip, clip.loops ? (time + seconds) % seconds : time);
    }
  });
  return () => {
    stopPosing();
    hide();
    for (const ghost of ghosts) ghost.dispose();
  };
});
