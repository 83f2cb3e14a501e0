import { computed, signal } from "@preact/signals";

const MOST_STEPS = 1000;

/** Undo and redo over immutable values. */
export class History<T> {
  private readonly state;
  private group: unknown;

  constructor(first: T) {
    this.state = signal({ past: [] as T[], now: first, future: [] as T[] });
  }

  readonly value = computed(() => this.state.value.now);
  readonly canUndo = computed(() => this.state.value.past.length > 0);
  readonly canRedo = computed(() => this.state.value.future.length > 0);

  /** Edits in a row with the same `group`, such as an object made for one drag, are one step. */
  edit(value: T, group?: unknown): void {
    const { past, now } = this.state.peek();
    if (value === now) return;
    const joins = group !== undefined && group === this.group;
    this.group = group;
    this.state.value = { past: joins ? past : [...past, now].slice(-MOST_STEPS), now: value, future: [] };
  }

  undo(): void {
    const { past, now, future } = this.state.peek();
    this.group = undefined;
    if (past.length)
      this.state.value = { past: past.slice(0, -1), now: past[past.length - 1], future: [now, ...future] };
  }

  redo(): void {
    const { past, now, future } = this.state.peek();
    this.group = undefined;
    if (future.length) this.state.value = { past: [...past, now], now: future[0], future: future.slice(1) };
  }

  reset(value: T): void {
    this.group = undefined;
    this.state.value = { past: [], now: value, future: [] };
  }
}
