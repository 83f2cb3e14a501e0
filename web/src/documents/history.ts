import { computed, signal } from "@preact/signals";

const MOST_STEPS = 1000;

interface Step<T> {
  value: T;
  basis: number;
}

/** Undo and redo over immutable values. */
export class History<T> {
  private readonly state;
  private group: unknown;

  constructor(first: T) {
    this.state = signal({ past: [] as Step<T>[], now: { value: first, basis: 0 }, future: [] as Step<T>[] });
  }

  readonly value = computed(() => this.state.value.now.value);
  /** That of the last `rebase` that the value descends from, or 0. Undo takes it back too. */
  readonly basis = computed(() => this.state.value.now.basis);
  readonly canUndo = computed(() => this.state.value.past.length > 0);
  readonly canRedo = computed(() => this.state.value.future.length > 0);

  /** Edits in a row with the same `group`, such as an object made for one drag, are one step. */
  edit(value: T, group?: unknown): void {
    if (value !== this.value.peek()) this.push({ value, basis: this.basis.peek() }, group);
  }

  /** An edit that came from outside, under a new number. */
  rebase(value: T, basis: number): void {
    this.push({ value, basis });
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
    this.state.value = { past: [], now: { value, basis: 0 }, future: [] };
  }

  private push(step: Step<T>, group?: unknown): void {
    const { past, now } = this.state.peek();
    const joins = group !== undefined && group === this.group;
    this.group = group;
    this.state.value = { past: joins ? past : [...past, now].slice(-MOST_STEPS), now: step, future: [] };
  }
}
