/** What the browser keeps for this folder. A tab's own copy comes first, so two tabs never swap their work. */

import { type Signal, signal } from "@preact/signals";
import { session } from "../server/session";

const VERSION = 1;

function keyOf(name: string): string {
  return `posewright:${VERSION}:${session.folder}:${name}`;
}

export function recall<T>(name: string): T | undefined {
  return recallFrom(sessionStorage, name) ?? recallFrom(localStorage, name);
}

export function recallFrom<T>(storage: Storage, name: string): T | undefined {
  try {
    const kept = storage.getItem(keyOf(name));
    return kept === null ? undefined : JSON.parse(kept);
  } catch {
    return undefined;
  }
}

/** Whether there was room. */
export function keep(name: string, value: unknown): boolean {
  return store(sessionStorage, name, value) && store(localStorage, name, value);
}

/** With no copy for this tab alone. Whether there was room. */
export function keepForAllTabs(name: string, value: unknown): boolean {
  return store(localStorage, name, value);
}

function store(storage: Storage, name: string, value: unknown): boolean {
  try {
    storage.setItem(keyOf(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function forget(name: string): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(keyOf(name));
}

/** Of what is kept for all tabs. */
export function namesKept(prefix: string): string[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(keyOf(prefix)));
  return keys.map((key) => key.slice(keyOf("").length));
}

/** A signal whose value, which JSON must hold, survives a reload. */
export function remembered<T>(name: string, initial: T): Signal<T> {
  const value = signal(recall<T>(name) ?? initial);
  value.subscribe((now) => keep(name, now));
  return value;
}
