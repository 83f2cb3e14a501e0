import { batch, computed, effect, signal } from "@preact/signals";
import { call, Refusal, writeFile } from "../server/client";
import { baseName, refreshFiles } from "../server/session";
import { ask } from "../ui/dialogs";
import { notify } from "../ui/notices";
import { chooseName } from "./choosing";
import { History } from "./history";
import { keep, recall } from "./memory";

/** A kind of text file. Its values are immutable, and JSON can hold them. */
export interface DocumentKind<T> {
  /** Such as "movement". It also names the draft. */
  noun: string;
  suffix: string;
  initial: T;
  parse(text: string, path: string): T | Promise<T>;
  print(value: T, path: string): string | Promise<string>;
  /** A file name to offer, without its suffix. */
  suggestName?(value: T): string;
}

interface OnDisk<T> {
  path: string | null;
  /** Null until there is a file. */
  revision: string | null;
  /** The value as it was opened or last saved. */
  saved: T;
}

/** The document of one workspace: its undo history, its file, and a draft that survives a reload. */
export class OpenDocument<T> extends History<T> {
  private readonly disk;
  private saving: Promise<unknown> = Promise.resolve();
  readonly path = computed(() => this.disk.value.path);
  readonly exists = computed(() => this.disk.value.revision !== null);
  readonly name = computed(() => {
    const path = this.path.value;
    return path ? baseName(path) : this.kind.suggestName?.(this.value.value) || `Untitled ${this.kind.noun}`;
  });
  readonly dirty = computed(() => JSON.stringify(this.value.value) !== JSON.stringify(this.disk.value.saved));
  /** The file was changed by something else while there are unsaved edits here. */
  readonly stale = signal(false);
  /** Counts the documents that have been started or opened, for what must begin afresh with each. */
  readonly generation = signal(0);

  constructor(readonly kind: DocumentKind<T>) {
    const draft = recall<OnDisk<T> & { value: T }>(`draft:${kind.noun}`);
    super(draft ? draft.value : kind.initial);
    this.disk = signal<OnDisk<T>>(draft ?? { path: null, revision: null, saved: kind.initial });
    let kept = true;
    effect(() => {
      kept = keep(`draft:${kind.noun}`, { ...this.disk.value, value: this.value.value });
    });
    addEventListener("beforeunload", (event) => {
      if (!kept && this.dirty.peek()) event.preventDefault();
    });
  }

  /** Begin a document that has no file yet. Whether the user let go of the last one. */
  async start(value: T, path: string | null = null): Promise<boolean> {
    if (!(await this.mayDiscard())) return false;
    this.load({ path, revision: null, saved: value });
    return true;
  }

  async open(path: string): Promise<boolean> {
    if (!(await this.mayDiscard())) return false;
    this.load(await this.read(path));
    return true;
  }

  /** Whether it was saved. */
  save(): Promise<boolean> {
    // A second save waits for the revision that the first one makes.
    const saved = this.saving.then(() => {
      const { path, revision } = this.disk.peek();
      return path === null ? this.saveAs() : this.write(path, revision);
    });
    this.saving = saved.catch(() => {});
    return saved;
  }

  async saveAs(): Promise<boolean> {
    const { noun, suffix, suggestName } = this.kind;
    const offered = this.path.peek() ?? `${suggestName?.(this.value.peek()) || noun}${suffix}`;
    const path = await chooseName(`Save the ${noun} as`, offered, suffix);
    return path !== undefined && this.write(path, path === this.path.peek() ? this.disk.peek().revision : null);
  }

  /** Take the file as it is on disk now. Undo brings the edits back. */
  async revert(): Promise<void> {
    const path = this.path.peek();
    if (path === null) return;
    const found = await this.read(path);
    batch(() => {
      this.disk.value = found;
      this.stale.value = false;
      this.edit(found.saved);
    });
  }

  /** Follow a change on disk, unless that would cost edits. */
  async checkDisk(): Promise<void> {
    await this.saving;
    const known = this.disk.peek();
    if (known.path === null) return;
    const revision = await call("/files/revision", { path: known.path });
    if (known !== this.disk.peek() || revision === known.revision) return;
    if (revision === null) this.disk.value = { ...known, revision, saved: this.kind.initial };
    else if (this.dirty.peek()) this.stale.value = true;
    else await this.revert();
  }

  async mayDiscard(): Promise<boolean> {
    if (!this.dirty.peek()) return true;
    const answer = await ask("Save your changes?", `${this.name.peek()} has changes that are not saved.`, [
      "Discard",
      "Save",
    ]);
    return answer === "Discard" || (answer === "Save" && this.save());
  }

  private load(found: OnDisk<T>): void {
    batch(() => {
      this.disk.value = found;
      this.stale.value = false;
      this.reset(found.saved);
      this.generation.value++;
    });
  }

  private async read(path: string): Promise<OnDisk<T>> {
    const { text, revision } = await call("/files/read", { path });
    return { path, revision, saved: await this.kind.parse(text, path) };
  }

  private async write(path: string, over: string | null): Promise<boolean> {
    const saved = this.value.peek();
    try {
      this.disk.value = { path, saved, revision: await writeFile(path, await this.kind.print(saved, path), over) };
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) return this.settleConflict(path, error.revision);
      throw error;
    }
    this.stale.value = false;
    notify(`Saved ${path}`);
    await refreshFiles();
    return true;
  }

  private async settleConflict(path: string, revision: string | null): Promise<boolean> {
    if (path !== this.path.peek()) {
      const answer = await ask("Replace the file?", `${path} already exists.`, ["Replace"]);
      return answer === "Replace" && this.write(path, revision);
    }
    const answer = await ask("The file has changed on disk", `Something else changed ${path} after you opened it.`, [
      "Overwrite",
      "Load theirs",
      "Save a copy",
    ]);
    if (answer === "Load theirs") await this.revert();
    return answer === "Overwrite" ? this.write(path, revision) : answer === "Save a copy" && this.saveAs();
  }
}
