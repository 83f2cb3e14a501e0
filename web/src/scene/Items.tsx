import { Box, Lock, MapPin, Minus, Plus, Shapes } from "lucide-preact";
import type { Command } from "../ui/commands";
import { Button, Select } from "../ui/controls";
import { primitives } from "../world/bundled";
import { faultOf } from "../world/contents";
import { showMenu } from "../world/contextMenu";
import { RIGS } from "../world/data";
import { edit } from "../world/document";
import { cssColour, Flag } from "../world/fields";
import { chooseDocument } from "../world/library";
import { PRIMITIVE_SUFFIX, writtenPath } from "../world/paths";
import { type Look, Tree } from "../world/Tree";
import { stopAwaitingCopy } from "./instances";
import { editor, items, referred, selectedItem } from "./state";

/** A primitive's name, as the scene must write it. */
export async function chooseReference(): Promise<string | undefined> {
  const name = await chooseDocument("Choose a Smart Primitive", PRIMITIVE_SUFFIX, primitives.examples);
  return name && writtenPath(editor.home.peek(), name);
}

export async function addInstance(parent_id: number | null = null): Promise<void> {
  const reference = await chooseReference();
  if (reference) stopAwaitingCopy(await editor.add(edit("add_instance", [reference], { parent_id })));
}

function additions(parent_id: number | null): Command[] {
  return [
    { label: "Smart Primitive…", run: () => addInstance(parent_id) },
    { label: "Solid cube", run: () => editor.add(edit("add_cube", [], { parent_id })) },
  ];
}

const chosen = () => selectedItem.peek()?.id;
const enabled = () => Boolean(selectedItem.value);
const remove: Command = {
  label: "Delete",
  keys: "Delete",
  enabled,
  run: () => editor.apply(edit("delete_item", [chosen()])),
};

export const itemCommands: Command[] = [
  { label: "Rename", keys: "F2", enabled, run: () => (editor.renaming.value = editor.selection.peek()) },
  { label: "Duplicate", keys: "Mod+D", enabled, run: () => editor.add(edit("duplicate_item", [chosen()])) },
  remove,
];

function look(id: number): Look {
  const item = items.value.get(id);
  if (!item) return { icon: MapPin, fixed: true, bare: true };
  if ("dimensions" in item) return { icon: Box, tint: cssColour(item.color) };
  const end = <Flag message={faultOf(referred.value[item.reference])} />;
  return { icon: Shapes, tint: cssColour(item.target_pose_color), end };
}

/** The file lists instances and cubes apart, so an item is ordered among its own kind. */
function move(id: number, parent: number | null, index?: number): Promise<number> {
  const { smart_primitives, solid_cubes } = editor.data.peek();
  const kind = smart_primitives.some((each) => each.id === id) ? smart_primitives : solid_cubes;
  const peers = kind.map((each) => each.id).filter((each) => each !== id);
  const siblings = [...editor.entries.peek().values()].filter((each) => each.parent === parent && each.id !== id);
  const next = siblings.slice(index ?? siblings.length).find((each) => peers.includes(each.id));
  const place = next ? peers.indexOf(next.id) : peers.length;
  return editor.apply(edit("reparent_item", [id, parent]), edit("reorder_item", [id, place]));
}

export function Items() {
  const { rig, smart_primitives } = editor.data.value;
  const locked = smart_primitives.length > 0;
  return (
    <section class="pane" aria-label="Hierarchy">
      <header>
        <h2>Hierarchy</h2>
        <button
          type="button"
          class="button icon"
          aria-label="Add an item"
          title="Add an item"
          aria-haspopup="menu"
          onClick={(event) => showMenu(event, additions(null))}
        >
          <Plus />
        </button>
        <Button label="Delete the item" icon={Minus} look="icon" disabled={!enabled()} onClick={remove.run} />
      </header>
      <div
        class="row rig"
        title={locked ? "Locked, for the scene has Smart Primitives that are made for it" : undefined}
      >
        <span class="faint">Rig</span>
        <Select
          label="Rig"
          value={rig}
          options={RIGS}
          disabled={locked}
          onChange={(chosenRig) => editor.apply(edit("update_scene", [], { rig: chosenRig }))}
        />
        {locked && <Lock />}
      </div>
      <Tree
        editor={editor}
        top={null}
        look={look}
        menu={() => [{ label: chosen() ? "Add child" : "Add", choices: additions(chosen() ?? null) }, ...itemCommands]}
        rename={(id, name) => editor.apply(edit("rename_item", [id, name]))}
        move={move}
      />
    </section>
  );
}
