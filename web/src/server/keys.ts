/** Results that the server derives from documents and files. Each is kept under a key of all its inputs' contents. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, isCancelled, Refusal } from "./client";
import type { Inputs } from "./wire";

const LOOK_EVERY_MS = 1500;
const lookers = new Set<() => unknown>();

/** It changes whenever any file that the inputs lead to does. apps/studio/areas/keys.py says which those are. */
export function diskKey(inputs: Inputs): Promise<string> {
  return call("/key", inputs);
}

/** Have all that is followed look at the disk now. It also does so at each focus, and every so often while in sight. */
export async function lookAtDisk(): Promise<void> {
  await Promise.allSettled([...lookers].map((look) => look()));
}

addEventListener("focus", lookAtDisk);
let looking = false;
setInterval(() => {
  if (looking || document.hidden) return;
  looking = true;
  lookAtDisk().finally(() => (looking = false));
}, LOOK_EVERY_MS);

/**
 * Tell `onKey` the key of the inputs whenever it is another, until the result is called.
 * `inputs` may read signals, and gives null while no file is involved.
 */
export function followKey(inputs: () => Inputs | null, onKey: (key: string) => unknown): () => void {
  const asked = computed(() => JSON.stringify(inputs()));
  let told: string | undefined;
  const look = async () => {
    const now = asked.peek();
    const key = now === "null" ? undefined : await diskKey(JSON.parse(now));
    if (key === told || now !== asked.peek() || !lookers.has(look)) return;
    told = key;
    if (key) onKey(key);
  };
  lookers.add(look);
  const stop = effect(() => {
    asked.value;
    look().catch(() => {}); // The next look tries again.
  });
  return () => {
    lookers.delete(look);
    stop();
  };
}

interface Recipe<Asked, Value> {
  /** All that the result depends on in the page, or null if none is wanted. JSON must hold it. It may read signals. */
  asked(): Asked | null;
  /** All that it depends on in the folder */
  inputs(asked: Asked): Inputs;
  make(asked: Asked, abort: AbortController): Promise<Value>;
  /** It is dropped when an input changes, and is made again only by `current`. */
  onRequest?: boolean;
}

export interface Made<Asked, Value> {
  asked: Asked;
  value: Value;
}

/** One such result. `value` is never that of other inputs than the page last saw. */
export class Derived<Asked, Value> {
  private readonly wanted = computed(() => JSON.stringify(this.recipe.asked()));
  private readonly disk = signal("");
  private readonly key = computed(() => this.wanted.value + this.disk.value);
  private readonly made = signal<(Made<Asked, Value> & { key: string }) | null>(null);
  private readonly failed = signal<{ key: string; error: Refusal | null } | null>(null);
  private readonly running = signal<{ key: string; abort: AbortController; done: Promise<void> } | null>(null);

  /** The newest that was made, even if it is out of date, to show while the next is on its way */
  readonly last = computed<Made<Asked, Value> | null>(() => this.made.value);
  readonly value = computed(() => (this.made.value?.key === this.key.value ? this.made.value.value : null));
  readonly busy = computed(() => this.running.value !== null);
  /** Why the present inputs gave nothing. `error` is null if the user cancelled it. */
  readonly failure = computed(() => (this.failed.value?.key === this.key.value ? this.failed.value : null));

  constructor(private readonly recipe: Recipe<Asked, Value>) {}

  /** Keep it up to date until the result is called. */
  follow(): () => void {
    const look = () => this.update(false);
    lookers.add(look);
    const stop = effect(() => {
      this.wanted.value;
      untracked(() => look().catch(ignoreRefusal));
    });
    return () => {
      lookers.delete(look);
      stop();
    };
  }

  /** That of the inputs as they are at this moment, made if need be. Null if it failed, or none is wanted. */
  async current(): Promise<Value | null> {
    await this.update(true);
    while (this.running.peek()) await this.running.peek()?.done;
    return this.value.peek();
  }

  /** Unless it is `requested`, what has failed is not tried again. */
  private async update(requested: boolean): Promise<void> {
    const wanted = this.wanted.peek();
    const asked: Asked | null = JSON.parse(wanted);
    const idle = !requested && this.recipe.onRequest && !this.made.peek() && !this.busy.peek() && !this.failed.peek();
    if (idle) return;
    const disk = asked === null ? "" : await diskKey(this.recipe.inputs(asked));
    if (wanted !== this.wanted.peek()) return requested ? this.update(true) : undefined;
    this.disk.value = disk;
    const key = this.key.peek();
    if (this.running.peek()?.key === key) return;
    this.running.peek()?.abort.abort();
    this.running.value = null;
    if (asked === null || this.made.peek()?.key === key) return;
    if (!requested && (this.recipe.onRequest || this.failure.peek())) return;
    const abort = new AbortController();
    batch(() => {
      this.failed.value = null;
      this.running.value = { key, abort, done: this.make(key, asked, abort) };
    });
  }

  private async make(key: string, asked: Asked, abort: AbortController): Promise<void> {
    const outcome = await this.recipe.make(asked, abort).then(
      (value) => ({ value }),
      (error: unknown) => ({ error }),
    );
    if (this.running.peek()?.abort !== abort) return;
    batch(() => {
      this.running.value = null;
      if ("value" in outcome) this.made.value = { key, asked, value: outcome.value };
      else this.failed.value = { key, error: outcome.error instanceof Refusal ? outcome.error : null };
    });
    if ("error" in outcome && !isCancelled(outcome.error)) ignoreRefusal(outcome.error);
  }
}

/** The banner tells of an outage, and `failure` of the rest. */
function ignoreRefusal(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
}
