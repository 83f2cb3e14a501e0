/**
 * Who has the keyboard, in every workspace.
 *
 * - Only the user puts the keys in a text: by a click in it, by Tab, or by asking to type. A click elsewhere takes them out.
 * - A control keeps the keys that it has a use for. All others are the workspace's commands.
 * - Undo takes back a field's typing until that is entered. After that, and anywhere else, it is the document's.
 * - A command enters what is being typed before it runs.
 */

const FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])";
/** What is typed in these is never part of a document. */
const SEARCH = "[type=search], .cm-search input";
const UNDO_KEYS = ["Mod+Z", "Mod+Shift+Z", "Mod+Y"];
const SLIDING_KEYS = /Arrow|Home|End|Page/;

/** Whether the focus came by the keyboard. At a key's press it is too late to ask, for that makes it visible. */
let tabbedTo = false;
let pointing = false;
/** The field whose typing has not been entered yet */
let unentered: EventTarget | null = null;

function takesText(element: Element | null): element is HTMLElement {
  return element instanceof HTMLElement && (element.isContentEditable || element.matches(FIELD));
}

/** Whether the control that has the focus has its own use for `keys`, which are written as in a `Command`. */
export function keepsKeys(control: Element, keys: string): boolean {
  if (UNDO_KEYS.includes(keys)) return control === unentered || control.matches(SEARCH);
  if (keys.startsWith("Mod+")) return false;
  if (takesText(control)) return true;
  if (keys === "Space") return control.matches(tabbedTo ? "button, input, select, summary" : "[role=menu] button");
  return control.matches("select") || (control.matches("[type=range], [type=radio]") && SLIDING_KEYS.test(keys));
}

/** Enter what is being typed in a field, as leaving it would. The field keeps the focus. */
export function enterTyping(): void {
  const field = document.activeElement;
  if (field !== unentered || !takesText(field)) return;
  field.blur();
  if (document.activeElement === document.body) field.focus();
}

/** Let the up and down arrows go through the controls of a list or a menu. */
export function moveFocus(event: KeyboardEvent, selector = "button"): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const controls = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(`:is(${selector}):enabled`)];
  controls.at((controls.indexOf(document.activeElement as HTMLElement) + step) % controls.length)?.focus();
  event.preventDefault();
}

function watch(type: string, listener: (target: Element) => void): void {
  addEventListener(type, ({ target }) => target instanceof Element && listener(target), { capture: true });
}

watch("keydown", () => (pointing = false));
watch("focusin", () => (tabbedTo = !pointing));
watch("input", (target) => (unentered = target.matches(FIELD) ? target : null));
watch("focusout", () => (unentered = null));
watch("change", (target) => {
  unentered = null;
  if (target instanceof HTMLSelectElement && !tabbedTo && pointing) target.blur();
});
watch("pointerdown", (target) => {
  [pointing, tabbedTo] = [true, false];
  // The browser would leave the focus where it is after a press on a handle, which starts a drag.
  const text = document.activeElement;
  if (takesText(text) && !(text.closest(".cm-editor, label, dialog") ?? text).contains(target)) text.blur();
});
