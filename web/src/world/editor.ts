import { computed, effect, signal, untracked } from "@preact/signals";
import type { Matrix4 } from "three";
import { keep, recall } from "../documents/memory";
import type { Camera, Locks, Transform, Triple, WorldDocument } from "./data";
import { type Edit, EditedDocument } from "./document";
import { Scenery } from "./scenery";
import { matrixOf } from "./space";

/** A primitive's node or a scene's item, as the tree, the gizmo and the Transform fields see it. */
export interface Entry {
  id: number;
  name: string;
  parent: number | null;
  transform: Transform;
  euler: Triple | null;
  locks?: { translation: Locks; rotation: Locks };
}

export interface Placing {
  transform?: Transform;
  euler?: Triple;
}

interface Kind<T> {
  noun: string;
  suffix: string;
  routes: "/primitives" | "/scenes";
  blank: T;
  selection: "selected_node_id" | "selected_item_id";
  /** Parents first */
  entries(data: T): Entry[];
  place(id: number, placing: Placing): Edit;
}

interface View {
  camera: Camera;
  selected: number | null;
}

/** What the two editors share: a document, a selection in it, and a view of it. */
export class Editor<T extends WorldDocument = WorldDocument> {
  readonly document: EditedDocument<T>;
  readonly scenery = new Scenery();
  readonly data = computed(() => this.document.value.value.data);
  readonly home = computed(() => this.document.value.value.home);
  readonly rig = computed(() => this.data.value.rig);
  readonly selection = signal<number | null>(null);
  /** The entry whose name is being typed in the tree */
  readonly renaming = signal<number | null>(null);
  /** A transform that the gizmo holds, which becomes an edit when it is let go */
  readonly held = signal<{ id: number; transform: Transform } | null>(null);
  readonly entries = computed(() => {
    const held = this.held.value;
    const all = this.kind.entries(this.data.value);
    return new Map(all.map((each) => [each.id, each.id === held?.id ? { ...each, ...held } : each]));
  });
  readonly selected = computed(() => this.entries.value.get(this.selection.value ?? 0));
  readonly world = computed(() => worldMatrices(this.entries.value.values()));

  constructor(private readonly kind: Kind<T>) {
    const withView = (data: T) => {
      const { camera, selected } = this.view();
      return {
        ...data,
        editor: { ...data.editor, camera: { ...data.editor.camera, ...camera }, [kind.selection]: selected },
      };
    };
    this.document = new EditedDocument({ ...kind, withView });
    effect(() => this.scenery.setRig(this.rig.value));
    effect(() => {
      const opened = this.document.generation.value > 0;
      untracked(() => {
        const { editor } = this.data.value;
        const draft = opened ? undefined : recall<View>(`view:${kind.noun}`);
        const view = draft ?? { camera: editor.camera, selected: editor[kind.selection] ?? null };
        this.selection.value = view.selected;
        this.scenery.restore(view.camera);
      });
    });
    addEventListener("pagehide", () => keep(`view:${kind.noun}`, this.view()));
  }

  apply(...edits: Edit[]): Promise<number> {
    return this.document.apply(edits);
  }

  /** Make an edit that adds something, and select that. */
  async add(...edits: Edit[]): Promise<number> {
    const id = await this.apply(...edits);
    this.selection.value = id;
    return id;
  }

  /** The entries that are neither this one nor below it, and so could be its parent. */
  outside(id: number): Entry[] {
    const [all, within] = [[...this.entries.value.values()], new Set([id])];
    for (const each of all) if (within.has(each.parent ?? 0)) within.add(each.id);
    return all.filter((each) => !within.has(each.id));
  }

  /** `placing` is given the entry as it is when the edit's turn comes. */
  place(id: number, placing: (entry: Entry) => Placing): Promise<number> {
    return this.document.apply((data) =>
      this.kind
        .entries(data)
        .filter((entry) => entry.id === id)
        .map((entry) => this.kind.place(id, placing(entry))),
    );
  }

  private view(): View {
    const { editor } = this.data.peek();
    const untouched = this.selection.peek() === editor[this.kind.selection];
    return {
      camera: this.scenery.camera(),
      selected: untouched || this.selected.peek() ? this.selection.peek() : null,
    };
  }
}

/** Where each entry is. `fixed` places take the place of some entries' own, and all below them follows. */
export function worldMatrices(entries: Iterable<Entry>, fixed?: Map<number, Matrix4>): Map<number, Matrix4> {
  const world = new Map<number, Matrix4>();
  for (const { id, parent, transform } of entries) {
    const above = world.get(parent ?? 0);
    const local = matrixOf(transform);
    world.set(id, fixed?.get(id) ?? (above ? local.premultiply(above) : local));
  }
  return world;
}
