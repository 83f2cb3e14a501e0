/** The keyboard and the game controller. */

import { computed, signal } from "@preact/signals";
import { isForView } from "../world/navigation";

export const STYLES = ["skipping", "vogue", "injured_torso", "injured_leg", "zombie", "combat"];
export const GAITS = ["forward", "strafing", "crouching"];
const DEAD_ZONE = 0.15;

/** By their place on the keyboard: to the right, and ahead. */
const MOVES: Record<string, [number, number]> = {
  KeyW: [0, 1],
  ArrowUp: [0, 1],
  KeyS: [0, -1],
  ArrowDown: [0, -1],
  KeyA: [-1, 0],
  ArrowLeft: [-1, 0],
  KeyD: [1, 0],
  ArrowRight: [1, 0],
};
/** Of the standard layout */
const PAD = { a: 0, b: 1, x: 2, y: 3, trigger: 7, stick: 10 };

/** The mode that was chosen, which a held key may override */
export const chosenMode = signal("forward");
export const controller = signal<string | null>(null);
export const presses = signal(0);
const keys = signal(new Set<string>());
const pad = signal({ right: 0, ahead: 0, run: false, interact: false });

const down = (...codes: string[]) => codes.some((code) => keys.value.has(code));
export const mode = computed(() => (down("ControlLeft", "ControlRight", "KeyC") ? "crouching" : chosenMode.value));

/** The way is as the camera sees it, and at most 1 long. */
export const input = computed(() => {
  const along = (axis: number) => Math.sign([...keys.value].reduce((sum, code) => sum + (MOVES[code]?.[axis] ?? 0), 0));
  const [right, ahead] = [along(0) + pad.value.right, along(1) + pad.value.ahead];
  const length = Math.max(Math.hypot(right, ahead), 1);
  return {
    way: [right / length, ahead / length],
    run: down("ShiftLeft", "ShiftRight") || pad.value.run,
    interact: down("KeyI") || pad.value.interact,
  };
});

const toggle = (wanted: string) => (chosenMode.value = chosenMode.peek() === wanted ? "forward" : wanted);
const nextStyle = () => (chosenMode.value = STYLES[STYLES.indexOf(chosenMode.peek()) + 1] ?? "forward");
const press = () => presses.value++;

const ACTIONS: Record<string, () => unknown> = {
  KeyI: press,
  KeyO: () => toggle("strafing"),
  KeyP: () => toggle("crouching"),
  BracketLeft: nextStyle,
};
const PAD_ACTIONS = { [PAD.x]: press, [PAD.y]: ACTIONS.KeyO, [PAD.b]: ACTIONS.KeyP, [PAD.a]: nextStyle };

/** Listen until the result is called. */
export function listen(): () => void {
  const done = new AbortController();
  const onKeyDown = (event: KeyboardEvent) => {
    const { code } = event;
    const modifier = /^(Shift|Control)/.test(code);
    const known = modifier || code in MOVES || code in ACTIONS || code === "KeyC";
    if (!known || event.metaKey || event.altKey || !isForView(event)) return;
    if (event.ctrlKey && ["KeyO", "KeyS", "KeyC"].includes(code)) return; // Open, save and copy
    if (!modifier) event.preventDefault();
    if (event.repeat) return;
    keys.value = new Set([...keys.peek(), code]);
    ACTIONS[code]?.();
  };
  const release = () => (keys.value = new Set());
  addEventListener("keydown", onKeyDown, { signal: done.signal, capture: true });
  addEventListener(
    "keyup",
    ({ code }) => (keys.value = new Set([...keys.peek()].filter((each) => each !== code))),
    done,
  );
  addEventListener("blur", release, done);
  // No page can keep Ctrl+W for itself, and that is crouching forward. So the browser is made to ask first.
  addEventListener("beforeunload", (event) => down("ControlLeft", "ControlRight") && event.preventDefault(), done);
  return () => {
    done.abort();
    release();
  };
}

let wasDown: boolean[] = [];

/** The one that was used last. Some headsets and keyboards are listed too, but not with the standard layout. */
function chosenController(): Gamepad | undefined {
  const isStandard = ({ mapping }: Gamepad) => Number(mapping === "standard");
  const connected = (navigator.getGamepads?.() ?? []).filter((each): each is Gamepad => Boolean(each?.connected));
  return connected.sort((a, b) => isStandard(b) - isStandard(a) || b.timestamp - a.timestamp).at(0);
}

/** A controller sends no events, so this is called for each frame. It gives how far the right stick is to the right. */
export function pollController(): number {
  const found = chosenController();
  const isDown = found?.buttons.map(({ pressed }) => pressed) ?? [];
  const [x = 0, y = 0, look = 0] = found?.axes ?? [];
  const tilt = Math.hypot(x, y) > DEAD_ZONE ? 1 : 0;
  const now = {
    right: tilt * x,
    ahead: tilt * -y,
    run: Boolean(isDown[PAD.trigger] || isDown[PAD.stick]),
    interact: Boolean(isDown[PAD.x]),
  };
  controller.value = found?.id ?? null;
  if (JSON.stringify(now) !== JSON.stringify(pad.peek())) pad.value = now;
  for (const [button, act] of Object.entries(PAD_ACTIONS)) if (isDown[+button] && !wasDown[+button]) act();
  wasDown = isDown;
  // In another layout that axis may be a trigger, which rests at one end.
  return found?.mapping === "standard" && Math.abs(look) > DEAD_ZONE ? look : 0;
}
