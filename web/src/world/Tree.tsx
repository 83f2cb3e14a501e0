import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Icon } from "../ui/controls";
import { carries, receives, type Zone } from "./carrying";
import { type Choice, showMenu } from "./contextMenu";
import type { Editor, Entry } from "./editor";
import { NameInput } from "./fields";

export interface Look {
  icon: Icon;
  /** A CSS colour for the icon */
  tint?: string;
  dimmed?: boolean;
  /** It can be neither dragged nor given a sibling by a drop. */
  fixed?: boolean;
  /** It has no name of its own, and takes no children. */
  bare?: boolean;
  end?: ComponentChildren;
}

interface TreeProps {
  editor: Editor;
  look(id: number): Look;
  menu(): Choice[];
  rename(id: number, name: string): unknown;
  /** `index` is among its new siblings. Left out, it goes last. */
  move(id: number, parent: number | null, index?: number): unknown;
  /** Where a drop on the empty part puts it */
  top: number | null;
}

/** The hierarchy of a primitive or a scene. */
export function Tree({ editor, look, menu, rename, move, top }: TreeProps) {
  const folded = useSignal(new Set<number>());
  const tree = useRef<HTMLDivElement>(null);
  const entries = editor.entries.value;
  const all = [...entries.values()];
  const selected = editor.selected.value;
  const above = (entry?: Entry): number[] => (entry?.parent ? [entry.parent, ...above(entries.get(entry.parent))] : []);
  const parents = new Set(all.map((entry) => entry.parent));
  const rows = all.filter((entry) => !above(entry).some((id) => folded.value.has(id)));
  const fold = (ids: number[], shut: boolean) =>
    (folded.value = new Set(shut ? [...folded.value, ...ids] : [...folded.value].filter((id) => !ids.includes(id))));

  useEffect(() => {
    fold(above(selected), false);
    const row = tree.current?.querySelector<HTMLElement>("[aria-selected=true]");
    row?.scrollIntoView({ block: "nearest" });
    if (document.activeElement?.matches("[role=treeitem]")) row?.focus();
  }, [selected?.id]);

  function offer(id: number, onto: Entry, share: number) {
    if (id === onto.id || above(onto).includes(id) || look(onto.id).bare) return null;
    const open = parents.has(onto.id) && !folded.value.has(onto.id);
    const zone: Zone = look(onto.id).fixed
      ? "inside"
      : share < 0.25
        ? "before"
        : share > 0.75 && !open
          ? "after"
          : "inside";
    const siblings = all.filter((each) => each.parent === onto.parent && each.id !== id);
    const index = siblings.indexOf(onto) + Number(zone === "after");
    return { zone, drop: () => (zone === "inside" ? move(id, onto.id) : move(id, onto.parent, index)) };
  }

  function onKeyDown(event: KeyboardEvent, entry: Entry): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) editor.selection.value = (rows[rows.indexOf(entry) + step] ?? entry).id;
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") fold([entry.id], event.key === "ArrowLeft");
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={tree}
      class="tree scrolls"
      role="tree"
      aria-label="Hierarchy"
      {...receives("tree", (cargo) =>
        "entry" in cargo ? { zone: "inside", drop: () => move(cargo.entry, top) } : null,
      )}
    >
      {rows.map((entry) => {
        const { id, name } = entry;
        const { icon: Glyph, tint, dimmed, fixed, bare, end } = look(id);
        const [depth, shut, renaming] = [above(entry).length, folded.value.has(id), editor.renaming.value === id];
        return (
          <div
            key={id}
            class={`item branch ${dimmed ? "dimmed" : ""}`}
            style={{ "--depth": depth }}
            role="treeitem"
            aria-label={name}
            aria-level={depth + 1}
            aria-selected={entry === selected}
            aria-expanded={parents.has(id) ? !shut : undefined}
            tabIndex={entry === (selected ?? rows[0]) ? 0 : -1}
            onClick={() => (editor.selection.value = id)}
            onDblClick={() => (editor.renaming.value = bare ? null : id)}
            onKeyDown={(event) => onKeyDown(event, entry)}
            onContextMenu={(event) => {
              editor.selection.value = id;
              showMenu(event, menu());
            }}
            {...(fixed || renaming ? { draggable: false } : carries({ entry: id }))}
            {...receives(`entry ${id}`, (cargo, share) => ("entry" in cargo ? offer(cargo.entry, entry, share) : null))}
          >
            <button
              type="button"
              class="fold"
              tabIndex={-1}
              aria-label={shut ? "Expand" : "Collapse"}
              disabled={!parents.has(id)}
              onClick={() => fold([id], !shut)}
              onDblClick={(event) => event.stopPropagation()}
            >
              {shut ? <ChevronRight /> : <ChevronDown />}
            </button>
            <Glyph style={{ color: tint }} />
            {renaming ? (
              <NameInput
                name={name}
                onDone={(typed) => {
                  editor.renaming.value = null;
                  if (typed) rename(id, typed);
                }}
              />
            ) : (
              <span class="clipped grow">{name}</span>
            )}
            {end}
          </div>
        );
      })}
    </div>
  );
}
