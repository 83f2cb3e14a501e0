import { MousePointerClick, Plus, Trash2 } from "lucide-preact";
import { Button, Empty, Section, Select } from "../ui/controls";
import { type Choice, showMenu } from "../world/contextMenu";
import { type Component, componentOf, type InteractionBox, type Node } from "../world/data";
import { edit } from "../world/document";
import { ColourRow, Row, SizeRows, TextInput } from "../world/fields";
import { TransformFields } from "../world/TransformFields";
import { PivotFields } from "./PivotFields";
import { editor, nodes, selectedNode, sequenceChoice, setter } from "./state";
import { TargetFields } from "./TargetFields";

const TITLES = { target_pose: "Target Pose", interaction_box: "Interaction Box", pivot: "Pivot" };

function componentChoices(node: Node): Choice[] {
  return (Object.keys(TITLES) as Component["type"][]).map((type) => ({
    label: TITLES[type],
    enabled: () => !componentOf(node, type),
    run: () => editor.apply(edit("add_component", [node.id, type])),
  }));
}

function toggleLock(id: number, part: "translation" | "rotation", axis: number): Promise<number> {
  return editor.document.apply(() => {
    const locks = nodes
      .peek()
      .get(id)
      ?.[`${part}_locks`].map((locked, each) => locked !== (each === axis));
    return [edit("update_node", [id], { [`${part}_locks`]: locks })];
  });
}

export function Properties() {
  const [node, entry] = [selectedNode.value, editor.selected.value];
  const onContextMenu = (event: MouseEvent) => {
    if (!node || (event.target as Element).matches("input")) return;
    showMenu(event, [{ label: "Add", choices: [{ label: "Components", choices: componentChoices(node) }] }]);
  };
  return (
    <section class="pane" aria-label="Properties" onContextMenu={onContextMenu}>
      <header>
        <h2>Properties</h2>
        {node && (
          <button
            type="button"
            class="button quiet"
            aria-haspopup="menu"
            onClick={(event) => showMenu(event, componentChoices(node))}
          >
            <Plus />
            Add component
          </button>
        )}
      </header>
      {node && entry ? (
        <div class="scrolls properties" key={node.id}>
          <Identity node={node} />
          <TransformFields editor={editor} entry={entry} onLock={(part, axis) => toggleLock(node.id, part, axis)} />
          {node.components.map((component, index) => (
            <ComponentSection key={`${component.type} ${index}`} node={node} component={component as Component} />
          ))}
          {!node.components.length && (
            <p class="note padded">
              A node can hold a Target Pose, an Interaction Box and a Pivot. Right click here to add one.
            </p>
          )}
        </div>
      ) : (
        <Empty icon={MousePointerClick} title="Nothing is selected">
          Click a pose or a box in the view, or a node in Hierarchy.
        </Empty>
      )}
    </section>
  );
}

function Identity({ node }: { node: Node }) {
  const { root, name, sequences } = editor.data.value;
  const users = sequences.filter((each) => each.pivot_node_id === node.id || each.node_ids.includes(node.id));
  return (
    <div class="section">
      {node === root && (
        <Row label="Document">
          <TextInput
            label="Document name"
            value={name}
            onChange={(typed) => editor.apply(edit("update_primitive", [], { name: typed }))}
          />
        </Row>
      )}
      <Row label="Name">
        <TextInput
          label="Name"
          value={node.name}
          onChange={(typed) => editor.apply(edit("rename_node", [node.id, typed]))}
        />
      </Row>
      {node !== root && (
        <Row label="Parent">
          <Select
            label="Parent"
            value={String(editor.selected.value?.parent)}
            options={editor.outside(node.id).map((each) => ({ value: String(each.id), label: each.name }))}
            onChange={(chosen) => editor.apply(edit("reparent_node", [node.id, Number(chosen)]))}
          />
        </Row>
      )}
      <Row label="Referenced by">
        <span class="tags">
          {users.map(({ id, name: title }) => (
            <button type="button" class="tag clipped" key={id} onClick={() => (sequenceChoice.value = id)}>
              {title}
            </button>
          ))}
          {!users.length && <span class="faint">No sequence</span>}
        </span>
      </Row>
    </div>
  );
}

function ComponentSection({ node, component }: { node: Node; component: Component }) {
  const { type } = component;
  if (!Object.hasOwn(TITLES, type))
    return (
      <Section title={type}>
        <p class="note">This component is another tool's. It does nothing here, and is saved as it came.</p>
      </Section>
    );
  const remove = () => editor.apply(edit("delete_component", [node.id, type]));
  return (
    <Section
      title={TITLES[type]}
      actions={<Button label={`Remove the ${TITLES[type]}`} icon={Trash2} look="icon" onClick={remove} />}
    >
      {component.type === "target_pose" && <TargetFields node={node} target={component} />}
      {component.type === "interaction_box" && <BoxFields node={node} box={component} />}
      {component.type === "pivot" && <PivotFields node={node} pivot={component} />}
    </Section>
  );
}

function BoxFields({ node, box }: { node: Node; box: InteractionBox }) {
  const set = setter<InteractionBox>(node, "interaction_box");
  return (
    <>
      <SizeRows size={box} onChange={set} />
      <ColourRow value={box.color} onChange={(color, group) => set({ color }, group)} />
    </>
  );
}
