/** What the browser keeps for this folder. A tab's own copy comes first, so two tabs never swap their work. */

import { type Signal, signal } from "@preact/signals";
import { session } from "../server/session";

const VERSION = 1;

function keyOf(name: string): string {
  return `posewright:${VERSION}:${session.folder}:${name}`;
}

export function recall<T>(name: string): T | undefined {
  try {
    const kept = sessionStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name));
    return kept === null ? undefined : JSON.parse(kept);
  } catch {
    return undefined;
  }
}

/** Whether there was room. */
export function keep(name: string, value: unknown): boolean {
  try {
    const json = JSON.stringify(value);
    for (const storage of [sessionStorage, localStorage]) storage.setItem(keyOf(name), json);
    return true;
  } catch {
    return false;
  }
}

/** A signal whose value, which JSON must hold, survives a reload. */
export function remembered<T>(name: string, initial: T): Signal<T> {
  const value = signal(recall<T>(name) ?? initial);
  value.subscribe((now) => keep(name, now));
  return value;
}
