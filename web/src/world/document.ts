import { signal } from "@preact/signals";
import { OpenDocument } from "../documents/document";
import { slug } from "../documents/transfer";
import { call } from "../server/client";
import type { Edit } from "../server/wire";
import { enterTyping } from "../ui/focus";
import { BUNDLED } from "./bundled";
import type { Held, WorldDocument } from "./data";

export type { Edit };

/** One of world/documents' editing operations, with what follows its `document`. */
export function edit(operation: string, given: unknown[], settings?: object): Edit {
  return { operation, arguments: given, settings };
}

interface Kind<T> {
  noun: string;
  suffix: string;
  /** Its routes start with this. */
  routes: "/primitives" | "/scenes";
  blank: T;
  /** The document with the camera and the selection as they are now. Neither is an edit, to be undone. */
  withView(data: T): T;
}

/** A primitive or a scene. The server makes each edit, one at a time; undoing and saving wait their turn. */
export class EditedDocument<T extends WorldDocument> extends OpenDocument<Held<T>> {
  /** The bundled document that this began as a copy of */
  readonly example = signal<string | null>(null);
  private queue: Promise<unknown> = Promise.resolve();
  private newest: { group?: object } = {};
  private readonly routes: Kind<T>["routes"];

  constructor({ noun, suffix, routes, blank, withView }: Kind<T>) {
    super({
      noun,
      suffix,
      initial: { data: blank, home: "" },
      parse: (text, path) => call(`${routes}/parse`, { text, path }) as Promise<Held<T>>,
      print: ({ data, home }, path) => call(`${routes}/print`, { held: { data: withView(data), home }, path }),
      suggestName: ({ data }) => (data.name === blank.name ? "" : slug(data.name)),
      titled: (held, name) => (held.data.name === blank.name ? { ...held, data: { ...held.data, name } } : held),
    });
    this.routes = routes;
    this.generation.subscribe(() => (this.example.value = null));
  }

  /**
   * Make edits as one step, and give the id of the first thing that they added.
   * A function makes them of the document as it is when their turn comes. Of a `group`, only the newest need be made.
   */
  apply(edits: Edit[] | ((data: T) => Edit[]), group?: object): Promise<number> {
    const mine = { group };
    const generation = this.generation.peek();
    this.newest = mine;
    return this.inTurn(async () => {
      if (group && this.newest !== mine && this.newest.group === group) return 0;
      if (generation !== this.generation.peek()) return 0;
      const held = this.value.peek();
      const asked = { held, edits: typeof edits === "function" ? edits(held.data) : edits };
      const { data, added } = await call(`${this.routes}/edit`, asked);
      const changed = JSON.stringify(data) !== JSON.stringify(held.data);
      if (changed && held === this.value.peek()) this.edit({ ...held, data: data as T }, group);
      return added;
    });
  }

  async openExample(name: string): Promise<boolean> {
    const opened = await this.start((await call(`${this.routes}/example`, { name })) as Held<T>);
    if (opened) this.example.value = name;
    return opened;
  }

  override undo(): void {
    this.inTurn(() => super.undo());
  }

  override redo(): void {
    this.inTurn(() => super.redo());
  }

  override async save(): Promise<boolean> {
    await this.settled();
    return (await super.save()) && this.adoptCopies();
  }

  override async saveAs(): Promise<boolean> {
    await this.settled();
    return (await super.saveAs()) && this.adoptCopies();
  }

  /** Once every edit is made, with that of a field that is still being typed in. */
  override settled(): Promise<unknown> {
    enterTyping();
    return this.queue;
  }

  /** Saving copies the bundled files that it needs into the folder. From then on it points to those. */
  private async adoptCopies(): Promise<true> {
    await this.inTurn(async () => {
      if (!this.dirty.peek() && JSON.stringify(this.value.peek()).includes(BUNDLED)) await this.revert();
    });
    return true;
  }

  private inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    const done = this.queue.then(task);
    this.queue = done.catch(() => {});
    return done;
  }
}
