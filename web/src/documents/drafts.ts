/**
 * Unsaved work. The server keeps it (apps/studio/drafts.py), and the browser keeps each change until the server has it.
 *
 * A page writes only under ids of its own. To go on with a draft, it writes a new one and drops the old, unless another
 * tab has that open. So no tab can lose another's work.
 */

import { computed, effect, signal } from "@preact/signals";
import { call, callOnLeaving, outage, Refusal, reachable } from "../server/client";
import { latest } from "../server/pacing";
import type { Draft, DraftChange, DraftState } from "../server/wire";
import { notify } from "../ui/notices";
import { forget, keepForAllTabs, namesKept, recall } from "./memory";

export type { Draft };
export type DraftContent = Omit<Draft, "id" | "serial" | "version" | "time">;

const PAGE = crypto.randomUUID();
const UNSENT = "unsent:";

/** By id */
const unsent = signal(new Map(namesKept(UNSENT).map((name) => [name.slice(UNSENT.length), recall<DraftChange>(name)])));
const onServer = signal<Draft[]>([]);
/** The ids that other tabs of this browser, at this address, have open */
export const openElsewhere = signal(new Set<string>());
/** The ids that this page has open, or has gone on from */
const openHere = signal(new Set<string>());
/** Why the server does not take the changes, while it does not */
let refusal: string | null = null;

/** All of this folder's, the newest first. */
export const drafts = computed(() => [...unsent.value.values()].reduce(changed, onServer.value));
/** The noun of Live's recordings, which are no documents. Live lists them itself. */
export const RECORDING = "recording";
/** Those that no workspace of this page has open. */
export const otherDrafts = computed(() =>
  drafts.value.filter(({ id, noun }) => noun !== RECORDING && !openHere.value.has(id)),
);

function changed(list: Draft[], change?: DraftChange): Draft[] {
  if (!change) return list;
  const { keep, drop } = change;
  const gone = [...drop, ...(keep ? [keep] : [])];
  const rest = list.filter(({ id, serial }) => !gone.some((each) => each.id === id && each.serial >= serial));
  return keep && !rest.some(({ id }) => id === keep.id) ? [keep, ...rest].sort((a, b) => b.time - a.time) : rest;
}

async function findOtherTabs(): Promise<void> {
  const names = ((await navigator.locks.query()).held ?? []).map(({ name = "" }) => name.split(" "));
  openElsewhere.value = new Set(names.filter(([, page]) => page !== PAGE).map(([id]) => id));
}

function sparingOtherTabs(id: string, { keep, drop }: DraftChange): DraftChange {
  return { keep, drop: drop.filter((each) => each.id === id || !openElsewhere.peek().has(each.id)) };
}

const send = latest(async () => {
  for (const [id, change] of unsent.peek()) {
    try {
      if (change?.drop.length) await findOtherTabs();
      const sent = change && sparingOtherTabs(id, change);
      if (sent) await call("/drafts/change", sent);
      onServer.value = changed(onServer.peek(), sent);
      refusal = null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!refusal && !outage.peek()) notify(`${error.message}. Unsaved work is kept in this browser only.`, "note");
      refusal = error.message;
      continue;
    }
    if (unsent.peek().get(id) !== change) continue;
    unsent.value = new Map([...unsent.peek()].filter(([each]) => each !== id));
    forget(UNSENT + id);
  }
});

/** Whether the browser had room for it. */
function submit(id: string, change: DraftChange): boolean {
  unsent.value = new Map(unsent.peek()).set(id, change);
  send();
  return keepForAllTabs(UNSENT + id, change);
}

export async function refreshDrafts(): Promise<void> {
  await send();
  const before = onServer.peek();
  const [found] = await Promise.all([call("/drafts/list", {}), findOtherTabs()]);
  if (before === onServer.peek()) onServer.value = found; // Otherwise it may be from before that change.
}

export function discardDraft({ id, serial }: DraftState): void {
  submit(id, { keep: null, drop: [{ id, serial }] });
}

/** The draft of one document, from when it is opened until another is. */
export class DraftKeeper {
  /** The id that holds the work now, if there is unsaved work */
  readonly current = signal<string | null>(null);
  private readonly id = crypto.randomUUID();
  private readonly earlier: DraftState[];
  private readonly closed = Promise.withResolvers<void>();
  private serial = 0;

  /** `from` is the draft that it goes on from. */
  constructor(from?: Draft) {
    this.earlier = from ? [{ id: from.id, serial: from.serial }] : [];
    this.current.value = from?.id ?? null;
    openHere.value = new Set([...openHere.peek(), ...this.ids()]);
    // The browser lets a lock go when its tab does, even in a crash.
    for (const id of this.ids()) navigator.locks.request(`${id} ${PAGE}`, () => this.closed.promise);
  }

  /** Whether it is safe from the tab's closing. */
  keep(content: DraftContent): boolean {
    const keep: Draft = { ...content, id: this.id, serial: ++this.serial, version: 2, time: Date.now() };
    this.current.value = this.id;
    return submit(this.id, { keep, drop: this.earlier });
  }

  /** The work is saved, or given up. */
  drop(): void {
    if (this.current.peek() === null) return;
    this.current.value = null;
    submit(this.id, { keep: null, drop: [...this.earlier, { id: this.id, serial: this.serial }] });
  }

  /** Whatever is kept stays, for any tab to open. */
  close(): void {
    this.closed.resolve();
    openHere.value = new Set([...openHere.peek()].filter((id) => !this.ids().includes(id)));
  }

  private ids(): string[] {
    return [this.id, ...this.earlier.map(({ id }) => id)];
  }
}

// What only this browser has is found again only at this address, and the next run may have another port.
addEventListener("beforeunload", (event) => {
  if (refusal && [...unsent.peek().values()].some((change) => change?.keep)) event.preventDefault();
});
addEventListener("pagehide", () => {
  for (const [id, change] of unsent.peek()) if (change) callOnLeaving("/drafts/change", sparingOtherTabs(id, change));
});

await refreshDrafts();
effect(() => {
  if (reachable.value) queueMicrotask(send);
});
