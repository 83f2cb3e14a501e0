import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, Refusal, writeFile } from "../server/client";
import { baseName, refreshFiles } from "../server/session";
import { ask } from "../ui/dialogs";
import { notify } from "../ui/notices";
import { chooseName, nameForCopy } from "./choosing";
import { type Draft, DraftKeeper, drafts, openElsewhere, otherDrafts } from "./drafts";
import { History } from "./history";
import { keep } from "./memory";
import { lastOpened, type OnDisk, type Opened, openedFrom } from "./reopening";

/** A kind of text file. Its values are immutable, and JSON can hold them. */
export interface DocumentKind<T> {
  /** Such as "movement". It also names the drafts. */
  noun: string;
  suffix: string;
  initial: T;
  parse(text: string, path: string): T | Promise<T>;
  print(value: T, path: string): string | Promise<string>;
  /** A file name to offer, without its suffix. */
  suggestName?(value: T): string;
  /** The value to save in a file of this name, less its suffix: one that has no title yet can take it. */
  titled?(value: T, name: string): T;
  /** For a file that is opened only through another, as regions are through their mesh. */
  owner?: { path(): string | null; open(path: string): Promise<unknown> };
}

/** Each workspace's, by its noun. */
export const openDocuments = new Map<string, OpenDocument<unknown>>();

function same(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The document of one workspace: its undo history, its file, and its draft. */
export class OpenDocument<T> extends History<T> {
  private readonly disk;
  /** The basis of what is on disk. Once undo goes back past it, a save would take out another program's change. */
  private readonly diskBasis = signal(0);
  private rebased = 1;
  /** The revision that something else wrote while there were unsaved edits here */
  private readonly theirs = signal<{ revision: string; waived: boolean } | null>(null);
  private keeper!: DraftKeeper;
  private stopKeeping?: () => void;
  private kept = true;
  /** It shows a draft that another tab made, and has added nothing to it. */
  private borrowed = false;
  private saving: Promise<unknown> = Promise.resolve();
  readonly path = computed(() => this.disk.value.path);
  readonly exists = computed(() => this.disk.value.revision !== null);
  readonly name = computed(() => this.nameOf(this.path.value, this.value.value));
  readonly dirty = computed(() => !same(this.value.value, this.disk.value.saved));
  /** The file was changed by something else, and the user has yet to choose between that and the edits here. */
  readonly stale = computed(() => this.theirs.value?.waived === false);
  /** Counts the documents that have been started or opened, for what must begin afresh with each. */
  readonly generation = signal(0);

  constructor(readonly kind: DocumentKind<T>) {
    super(kind.initial);
    const opened = lastOpened(kind);
    this.disk = signal(opened.disk);
    this.take(opened);
    openDocuments.set(kind.noun, this as OpenDocument<unknown>);
    addEventListener("beforeunload", (event) => {
      if (!this.kept && this.dirty.peek()) event.preventDefault();
    });
  }

  nameOf(path: string | null, value: T): string {
    return path ? baseName(path) : this.kind.suggestName?.(value) || `New ${this.kind.noun}`;
  }

  /** Begin a document that has no file yet. Whether the user let go of the last one. */
  start(value: T, path: string | null = null): Promise<boolean> {
    return this.replace(() => this.withDraft({ path, revision: null, saved: value }));
  }

  /** With its unsaved edits, if it has any that no other tab has open. */
  open(path: string): Promise<boolean> {
    return this.replace(async () => this.withDraft(await this.read(path)));
  }

  async openDraft(draft: Draft): Promise<boolean> {
    const { owner } = this.kind;
    if (owner && draft.owner && draft.owner !== owner.path()) {
      await owner.open(draft.owner);
      if (draft.owner !== owner.path()) return false;
      if (draft.id === this.keeper.current.peek()) return true;
    }
    return this.replace(() => openedFrom<T>(draft));
  }

  /** Whether it was saved. */
  save(): Promise<boolean> {
    // A second save waits for the revision that the first one makes.
    const saved = this.saving.then(() => {
      const path = this.path.peek();
      return path === null ? this.saveAs() : this.write(path);
    });
    this.saving = saved.catch(() => {});
    return saved;
  }

  async saveAs(): Promise<boolean> {
    const { noun, suffix, suggestName } = this.kind;
    const offered = this.path.peek() ?? `${suggestName?.(this.value.peek()) || noun}${suffix}`;
    return (await chooseName(`Save the ${noun} as`, offered, suffix, (path) => this.write(path))) !== undefined;
  }

  /** Take the file as it is on disk now. Undo brings the edits back. */
  async revert(): Promise<void> {
    const path = this.path.peek();
    if (path !== null) this.follow(await this.read(path));
  }

  /** Stop pointing out this change on disk. A save still asks before it overwrites it. */
  keepMine(): void {
    const theirs = this.theirs.peek();
    this.theirs.value = theirs && { ...theirs, waived: true };
  }

  /** Follow a change on disk, unless that would cost edits. */
  async checkDisk(): Promise<void> {
    await this.saving;
    const known = this.disk.peek();
    const { path } = known;
    if (path === null) return;
    const revision = await call("/files/revision", { path });
    if (known !== this.disk.peek() || revision === this.theirs.peek()?.revision) return;
    if (revision === known.revision || revision === null) this.theirs.value = null;
    if (revision === known.revision) return;
    if (revision === null) {
      this.disk.value = { path, revision, saved: this.kind.initial };
      notify(`${path} is no longer on disk. Save writes it again.`, "note");
      return;
    }
    // One that cannot be read is left to Load it, which says why.
    const found = await this.read(path).catch(() => null);
    if (known !== this.disk.peek()) return;
    if (found && same(found.saved, this.value.peek())) this.follow(found);
    else if (!found || this.dirty.peek()) this.theirs.value = { revision, waived: false };
    else {
      this.follow(found);
      notify(`${path} was changed by something else, and has been loaded again.`, "note");
    }
  }

  /** Write the draft again if it has gone, as when a studio on another port went on from it. */
  checkDraft(): void {
    const id = this.keeper.current.peek();
    if (id && !this.borrowed && !drafts.peek().some((each) => each.id === id)) this.keepDraft();
  }

  /** Resolves once every edit that is on its way has been made. */
  async settled(): Promise<unknown> {
    return undefined;
  }

  private async replace(next: () => Opened<T> | Promise<Opened<T>>): Promise<boolean> {
    await this.settled();
    let answer: string | undefined = "Keep a draft";
    if (this.dirty.peek() && !this.borrowed) {
      const question = `${this.name.peek()} has changes that are not saved.`;
      answer = await ask("Save your changes?", question, ["Discard", "Keep a draft", "Save"]);
    }
    if (!answer || (answer === "Save" && !(await this.save()))) return false;
    const opened = await next();
    if (answer === "Discard") this.keeper.drop();
    else if (this.dirty.peek()) notify(`${this.name.peek()} is kept in Drafts`);
    batch(() => {
      this.take(opened);
      this.generation.value++;
    });
    if (opened.draft) await this.checkDisk();
    return true;
  }

  private withDraft(disk: OnDisk<T>): Opened<T> {
    const found = otherDrafts.peek().filter(({ noun, path }) => noun === this.kind.noun && path && path === disk.path);
    const draft = found.find(({ id }) => !openElsewhere.peek().has(id));
    if (draft) notify(`Opened ${disk.path} with its unsaved changes`);
    else if (found.length) notify(`${disk.path} has unsaved changes in another tab.`, "note");
    return draft ? openedFrom(draft) : { disk, value: disk.saved };
  }

  private take({ disk, value, draft, behind, borrowed = false }: Opened<T>): void {
    this.stopKeeping?.();
    this.keeper?.close();
    const keeper = new DraftKeeper(draft);
    [this.keeper, this.borrowed] = [keeper, borrowed];
    this.disk.value = disk;
    this.diskBasis.value = behind ? 1 : 0;
    this.theirs.value = null;
    this.reset(value);
    let untouched = Boolean(draft);
    const stops = [
      effect(() => {
        untouched &&= this.disk.value === disk && this.value.value === value;
        this.kind.owner?.path();
        if (!this.dirty.value) untracked(() => keeper.drop());
        else if (!untouched) this.keepDraft();
      }),
      effect(() => void keep(`open:${this.kind.noun}`, { disk: this.disk.value, draft: keeper.current.value })),
    ];
    this.stopKeeping = () => {
      for (const stop of stops) stop();
    };
  }

  private keepDraft(): void {
    const { noun, owner } = this.kind;
    const behind = this.basis.value < this.diskBasis.value;
    const content = { ...this.disk.value, value: this.value.value, noun, behind, owner: owner?.path() ?? null };
    this.borrowed = false;
    this.kept = untracked(() => this.keeper.keep(content));
  }

  private follow(found: OnDisk<T>): void {
    const foreign = found.revision !== this.disk.peek().revision;
    batch(() => {
      this.disk.value = found;
      this.theirs.value = null;
      if (same(found.saved, this.value.peek())) this.diskBasis.value = this.basis.peek();
      else if (!foreign) this.edit(found.saved);
      else {
        this.rebase(found.saved, ++this.rebased);
        this.diskBasis.value = this.rebased;
      }
    });
  }

  private async read(path: string): Promise<OnDisk<T>> {
    const { text, revision } = await call("/files/read", { path });
    return { path, revision, saved: await this.kind.parse(text, path) };
  }

  private async write(path: string, over?: string | null): Promise<boolean> {
    const own = path === this.path.peek();
    const { revision: known } = this.disk.peek();
    if (own && over === undefined && known && this.basis.peek() < this.diskBasis.peek()) {
      const why = `Undo has taken out a change that something else made to ${path}.`;
      return this.settleConflict(path, await call("/files/revision", { path }), why);
    }
    const [value, basis] = [this.value.peek(), this.basis.peek()];
    const saved = this.kind.titled?.(value, baseName(path).slice(0, -this.kind.suffix.length)) ?? value;
    let revision: string;
    try {
      revision = await writeFile(
        path,
        await this.kind.print(saved, path),
        over === undefined && own ? known : (over ?? null),
      );
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 409)) throw error;
      if (own) return this.settleConflict(path, error.revision, `Something else changed ${path} after you opened it.`);
      return (await mayReplace(path)) && this.write(path, error.revision);
    }
    batch(() => {
      if (value === this.value.peek()) this.edit(saved);
      this.disk.value = { path, saved, revision };
      this.diskBasis.value = basis;
      this.theirs.value = null;
    });
    notify(`Saved ${path}`);
    await refreshFiles();
    return true;
  }

  private async settleConflict(path: string, revision: string | null, why: string): Promise<boolean> {
    const answer = await ask("The file has changed on disk", why, ["Overwrite", "Load theirs", "Save a copy"]);
    if (answer === "Load theirs") await this.revert();
    if (answer === "Save a copy") await this.saveCopy(path);
    return answer === "Overwrite" && this.write(path, revision);
  }

  /** The document stays that of its own file. */
  private async saveCopy(of: string): Promise<void> {
    const { suffix, print } = this.kind;
    await refreshFiles();
    const copy = await chooseName("Save a copy as", nameForCopy(of, suffix), suffix, async (path) => {
      if (path === of) throw new Refusal("a copy needs another name");
      const text = await print(this.value.peek(), path);
      return writeFile(path, text, null).catch(async (error) => {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        return (await mayReplace(path)) && writeFile(path, text, error.revision);
      });
    });
    if (!copy) return;
    notify(`Saved a copy as ${copy}. You are still editing ${of}.`, "note");
    await refreshFiles();
  }
}

async function mayReplace(path: string): Promise<boolean> {
  return (await ask("Replace the file?", `${path} already exists.`, ["Replace"])) === "Replace";
}
