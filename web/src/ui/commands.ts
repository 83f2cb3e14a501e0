/** Things to do, for menus and keys alike. */

import { enterTyping, keepsKeys } from "./focus";

export interface Command {
  label: string;
  /** Such as "Mod+Shift+S", "Space" or "ArrowLeft". Mod is Command on a Mac, and Ctrl elsewhere. */
  keys?: string;
  /** If it rejects, the reason is shown as a notice. */
  run(): unknown;
  enabled?(): boolean;
  /** For a menu's item that is on or off */
  checked?(): boolean;
}

const MAC = /Mac|iPhone|iPad/.test(navigator.platform);
/** The key that a Mac marks "delete" is Backspace. */
const NAMES: Record<string, string> = { " ": "Space", ...(MAC && { Backspace: "Delete" }) };
const SYMBOLS: Record<string, string> = { Mod: MAC ? "⌘" : "Ctrl", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

export function shownKeys(keys: string): string {
  return keys
    .split("+")
    .map((key) => SYMBOLS[key] ?? key)
    .join(" ");
}

/** Run the command whose keys these are, by the rule in focus.ts. */
export function dispatchKey(event: KeyboardEvent, commands: Command[]): void {
  if (event.defaultPrevented || !event.key || document.querySelector("dialog[open]")) return;
  const mod = MAC ? event.metaKey : event.ctrlKey;
  const key = NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const shift = event.shiftKey && /^\w/.test(key); // Other symbols need it to be typed at all.
  const pressed = [mod && "Mod", event.altKey && "Alt", shift && "Shift", key].filter(Boolean).join("+");
  const command = commands.find((each) => each.keys === pressed);
  if (!command || keepsKeys(event.target as Element, pressed)) return;
  event.preventDefault();
  enterTyping();
  if (command.enabled?.() ?? true) command.run();
}
