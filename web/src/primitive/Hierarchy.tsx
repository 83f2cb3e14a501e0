import { BoxSelect, Circle, Crosshair, Lock, Minus, PersonStanding, Plus } from "lucide-preact";
import type { Command } from "../ui/commands";
import { Button, Select } from "../ui/controls";
import { hiddenNodes } from "../world/contents";
import { componentOf, type Node, RIGS } from "../world/data";
import { edit } from "../world/document";
import { cssColour, Flag } from "../world/fields";
import { type Look, Tree } from "../world/Tree";
import { editor, inspection, nodes, nodesWith, selectedNode } from "./state";

const chosen = () => (selectedNode.peek() ?? editor.data.peek().root).id;
const belowRoot = () => Boolean(editor.selected.value?.parent);

const add: Command = { label: "Add child", run: () => editor.add(edit("add_node", [chosen()])) };
const remove: Command = {
  label: "Delete",
  keys: "Delete",
  enabled: belowRoot,
  run() {
    const id = chosen();
    editor.selection.value = editor.selected.peek()?.parent ?? null;
    return editor.apply(edit("delete_node", [id]));
  },
};

export const nodeCommands: Command[] = [
  add,
  { label: "Rename", keys: "F2", run: () => (editor.renaming.value = editor.selection.peek()) },
  { label: "Duplicate", keys: "Mod+D", enabled: belowRoot, run: () => editor.add(edit("duplicate_node", [chosen()])) },
  remove,
];

export function iconOf(node: Node): Pick<Look, "icon" | "tint"> {
  const [target, box] = [componentOf(node, "target_pose"), componentOf(node, "interaction_box")];
  if (target) return { icon: PersonStanding, tint: cssColour(target.color) };
  if (componentOf(node, "pivot")) return { icon: Crosshair, tint: "var(--note)" };
  return box ? { icon: BoxSelect, tint: cssColour(box.color) } : { icon: Circle };
}

export function Hierarchy() {
  const { root, rig } = editor.data.value;
  const hidden = new Set(hiddenNodes(root));
  const locked = nodesWith("target_pose").some((node) => componentOf(node, "target_pose")?.clip);

  function look(id: number): Look {
    const node = nodes.value.get(id) ?? root;
    const end = (
      <>
        <Flag message={inspection.value.targets[id]?.error} />
        <input
          type="checkbox"
          aria-label={`Show ${node.name}`}
          title="Show it and its children in the view"
          tabIndex={node === selectedNode.value ? 0 : -1}
          checked={node.visible}
          onClick={(event) => event.stopPropagation()}
          onDblClick={(event) => event.stopPropagation()}
          onChange={(event) => editor.apply(edit("update_node", [id], { visible: event.currentTarget.checked }))}
        />
      </>
    );
    return { ...iconOf(node), dimmed: hidden.has(node), fixed: node === root, end };
  }

  return (
    <section class="pane" aria-label="Hierarchy">
      <header>
        <h2>Hierarchy</h2>
        <Button label="Add a child node" icon={Plus} look="icon" onClick={add.run} />
        <Button label="Delete the node" icon={Minus} look="icon" disabled={!belowRoot()} onClick={remove.run} />
      </header>
      <div class="row rig" title={locked ? "Locked, for a target pose has a clip" : undefined}>
        <span class="faint">Character</span>
        <Select
          label="Character"
          value={rig}
          options={RIGS}
          disabled={locked}
          onChange={(chosenRig) => editor.apply(edit("update_primitive", [], { rig: chosenRig }))}
        />
        {locked && <Lock />}
      </div>
      <Tree
        editor={editor}
        top={root.id}
        look={look}
        menu={() => nodeCommands}
        rename={(id, name) => editor.apply(edit("rename_node", [id, name]))}
        move={(id, parent, index) => editor.apply(edit("reparent_node", [id, parent, index ?? null]))}
      />
    </section>
  );
}
