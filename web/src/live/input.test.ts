import { afterEach, beforeEach, expect, test } from "vitest";
import { chosenMode, controller, input, listen, mode, pollController, presses } from "./input";

let stop: () => void;

function poll(...pads: (Partial<Gamepad> | null)[]): number {
  const usual = { connected: true, mapping: "standard", timestamp: 0, axes: [], buttons: [] };
  navigator.getGamepads = () => pads.map((each) => each && ({ ...usual, ...each } as Gamepad));
  return pollController();
}

/** Whether the key was left for the page's commands. */
function press(code: string, ctrlKey = false): boolean {
  return document.body.dispatchEvent(new KeyboardEvent("keydown", { code, ctrlKey, bubbles: true, cancelable: true }));
}

beforeEach(() => {
  [stop, presses.value, chosenMode.value] = [listen(), 0, "forward"];
  poll();
});
afterEach(() => stop());

test("Ctrl S is left to save, and moves nothing", () => {
  press("ControlLeft", true);
  expect([press("KeyS", true), input.value.way]).toEqual([true, [0, 0]]);
  expect([press("KeyD", true), input.value.way, mode.value]).toEqual([false, [1, 0], "crouching"]);
});

test("a diagonal is no faster, and leaving the window lets every key go", () => {
  for (const code of ["KeyW", "KeyD"]) press(code);
  expect(Math.hypot(...input.value.way)).toBeCloseTo(1);
  dispatchEvent(new Event("blur"));
  expect(input.value.way).toEqual([0, 0]);
});

test("a held button is one press", () => {
  const buttons = [0, 1, 2].map((index) => ({ pressed: index === 2, touched: false, value: 0 }));
  for (const pad of [{ buttons }, { buttons }, {}, { buttons }]) poll(pad);
  expect(presses.value).toBe(2);
});

test("the standard controller that was used last drives", () => {
  poll({ id: "headset", mapping: "", timestamp: 9 }, null, { id: "idle", timestamp: 1 }, { id: "held", timestamp: 2 });
  expect(controller.value).toBe("held");
});

test("a trigger of another layout does not spin the camera", () => {
  expect(poll({ mapping: "", axes: [0, -1, -1] })).toBe(0);
  expect(input.value.way).toEqual([0, 1]);
});
