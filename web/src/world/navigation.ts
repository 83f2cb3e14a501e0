/** The editors' camera, which flies as well as orbits. */

import { MathUtils, Spherical, Vector3 } from "three";
import { drag } from "../ui/dragging";
import type { Scenery } from "./scenery";

const RADIANS_PER_PIXEL = 0.006;
const CLICK_PIXELS = 4;
const FLYING_SPEED = 0.6; // Of the distance to the camera's pivot, each second
const WHEEL_NOTCH = 50; // The least that a mouse's wheel sends. A pinch sends less, and claims that Control is down.

/** By their place on the keyboard: right, up and back. */
const FLYING_KEYS: Record<string, [number, number, number]> = {
  KeyW: [0, 0, -1],
  ArrowUp: [0, 0, -1],
  KeyS: [0, 0, 1],
  ArrowDown: [0, 0, 1],
  KeyA: [-1, 0, 0],
  ArrowLeft: [-1, 0, 0],
  KeyD: [1, 0, 0],
  ArrowRight: [1, 0, 0],
  KeyQ: [0, -1, 0],
  KeyE: [0, 1, 0],
};

/** Each action, with a mouse and with a trackpad. */
export const CAMERA_HELP = [
  ["Move", "W A S D or the arrows; Q and E for down and up", "The same keys"],
  ["Orbit", "Middle drag, or right drag", "Alt + drag"],
  ["Look around", "Left drag", "Drag"],
  ["Pan", "Shift + middle drag", "Shift + drag, or Shift + scroll"],
  ["Closer or farther", "Wheel, or Ctrl + middle drag", "Scroll, or pinch"],
  ["Field of view", "Ctrl + wheel", "Ctrl + scroll"],
];

export const VIEW_HELP =
  "In the view, W A S D Q E fly. Drag to look around, with Alt or the middle button to orbit, and with Shift to pan. Scroll to come closer.";

/** Whether a key is meant for the view, and not for a field, a menu or a dialog. */
export function isForView(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  const typing = target.isContentEditable || target.matches("input:not([type=checkbox]), select, textarea");
  return !typing && !event.defaultPrevented && !document.querySelector("dialog[open], :popover-open");
}

/** Steer a scenery's camera from a canvas until the result is called. `onClick` is for a press that did not move. */
export function navigate(scenery: Scenery, canvas: HTMLElement, onClick: (event: PointerEvent) => void): () => void {
  const { stage } = scenery;
  const { camera, controls } = stage;
  const done = new AbortController();
  const held = new Set<string>();
  let frame = 0;
  controls.enabled = false;

  function turn(moving: Vector3, about: Vector3, right: number, down: number): void {
    const around = new Spherical().setFromVector3(moving.clone().sub(about));
    around.theta -= right;
    around.phi = MathUtils.clamp(around.phi - down, 0.01, Math.PI - 0.01);
    moving.setFromSpherical(around).add(about);
    controls.update();
  }

  function pan(right: number, down: number): void {
    const metres = stage.pixelAt(controls.target);
    stage.shift(new Vector3(-right, down, 0).multiplyScalar(metres).applyQuaternion(camera.quaternion));
  }

  function dolly(amount: number): void {
    camera.position.lerp(controls.target, 1 - Math.exp(amount));
    controls.update();
  }

  function press(start: PointerEvent): void {
    if (start.button === 1) start.preventDefault(); // Or the browser would scroll by itself.
    let last = start;
    const move = (event: PointerEvent) => {
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === start && Math.hypot(right, down) < CLICK_PIXELS) return;
      last = event;
      const orbits = start.button !== 0 || start.altKey;
      const look = (RADIANS_PER_PIXEL * camera.fov) / 140;
      scenery.release();
      if (event.shiftKey) pan(right, down);
      else if (orbits && event.ctrlKey) dolly(down * 0.006);
      else if (orbits) turn(camera.position, controls.target, right * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
      else turn(controls.target, camera.position, right * look, -down * look);
    };
    drag(start, move, () => last === start && start.button === 0 && onClick(start));
  }

  function wheel(event: WheelEvent): void {
    if ((event.target as Element).closest(".card")) return;
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const amount = event.deltaY * scale;
    const pinch = event.ctrlKey && !held.has("Control") && Math.abs(amount) < WHEEL_NOTCH;
    if (pinch) dolly(amount * 0.01);
    else if (event.ctrlKey) scenery.setFieldOfView(camera.fov * Math.exp(amount * 0.0006));
    else if (event.shiftKey) pan(-event.deltaX * scale, -amount);
    else dolly(amount * 0.001);
  }

  function fly(seconds: number): void {
    const way = new Vector3();
    for (const code of held) way.add(new Vector3(...(FLYING_KEYS[code] ?? [])));
    const step = new Vector3(way.x, 0, way.z).applyQuaternion(camera.quaternion);
    step.y += way.y;
    stage.shift(step.setLength(seconds * FLYING_SPEED * Math.max(controls.getDistance(), 3)));
  }

  function keepFlying(since: number): void {
    frame = requestAnimationFrame((now) => {
      frame = 0;
      if (![...held].some((code) => code in FLYING_KEYS)) return;
      fly(MathUtils.clamp((now - since) / 1000, 0, 0.1));
      keepFlying(now);
    });
  }

  function keyDown(event: KeyboardEvent): void {
    if (event.key === "Control") held.add(event.key);
    if (!(event.code in FLYING_KEYS) || event.ctrlKey || event.metaKey || event.altKey || !isForView(event)) return;
    event.preventDefault();
    held.add(event.code);
    if (frame) return;
    fly(1 / 60); // The briefest tap still moves it.
    keepFlying(performance.now());
  }

  canvas.addEventListener("pointerdown", press, done);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), done);
  canvas.parentElement?.addEventListener("wheel", wheel, { signal: done.signal, passive: false });
  addEventListener("keydown", keyDown, done);
  addEventListener("keyup", (event) => held.delete(event.key) || held.delete(event.code), done);
  addEventListener("blur", () => held.clear(), done);
  return () => {
    done.abort();
    cancelAnimationFrame(frame);
  };
}
