import { expect, test } from "vitest";
import { dispatchKey } from "./commands";

const KEYS = { undo: "Mod+Z", save: "Mod+S", play: "Space", step: "ArrowLeft" };

function clicked(html: string): HTMLElement {
  document.body.innerHTML = html;
  const control = document.body.firstElementChild as HTMLElement;
  fire(control, "pointerdown");
  control.focus();
  return control;
}

function fire(control: Element, type: string): void {
  control.dispatchEvent(new Event(type, { bubbles: true }));
}

/** The command that ran, if one did. */
function press(control: Element, key: string, ctrlKey = false): string | undefined {
  let ran: string | undefined;
  const commands = Object.entries(KEYS).map(([label, keys]) => ({ label, keys, run: () => (ran = label) }));
  addEventListener("keydown", (event) => dispatchKey(event, commands), { once: true });
  control.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey, bubbles: true, cancelable: true }));
  return ran;
}

test("undo is a field's until its typing is entered, and then the document's", () => {
  const field = clicked('<input type="text">');
  fire(field, "input");
  expect(press(field, "z", true)).toBeUndefined();
  fire(field, "change");
  expect(press(field, "z", true)).toBe("undo");
});

test("undo in a search never reaches the document", () => {
  expect(press(clicked('<input type="search">'), "z", true)).toBeUndefined();
});

test("a command leaves the field first, which enters its typing, and gives the focus back", () => {
  const field = clicked('<input type="number">');
  let left = false;
  field.addEventListener("blur", () => (left = true));
  fire(field, "input");
  expect([press(field, "s", true), left, document.activeElement]).toEqual(["save", true, field]);
});

test.each([
  ['<input type="text">', undefined, undefined],
  ['<input type="range">', "play", undefined],
  ['<input type="checkbox">', "play", "step"],
  ["<button></button>", "play", "step"],
])("a clicked %s keeps only the keys that it has a use for", (html, space, arrow) => {
  const control = clicked(html);
  expect([press(control, " "), press(control, "ArrowLeft")]).toEqual([space, arrow]);
});

test("Space presses a button that was reached by the keyboard", () => {
  const first = clicked("<button></button><button></button>");
  const second = first.nextElementSibling as HTMLElement;
  press(first, "Tab");
  second.focus();
  expect(press(second, " ")).toBeUndefined();
});

test("a press anywhere else takes the keys out of a text", () => {
  const field = clicked('<input type="text"><svg></svg>');
  fire(field.nextElementSibling as Element, "pointerdown");
  expect(document.activeElement).toBe(document.body);
});
