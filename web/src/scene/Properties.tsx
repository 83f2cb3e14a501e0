import { FolderOpen, SquarePen } from "lucide-preact";
import { call } from "../server/client";
import { Button, Checkbox, Section, Select } from "../ui/controls";
import { askText } from "../ui/dialogs";
import { faultOf } from "../world/contents";
import type { Cube, Instance } from "../world/data";
import { edit } from "../world/document";
import type { Entry } from "../world/editor";
import { ColourRow, Row, SizeRows, TextInput, Trouble } from "../world/fields";
import { shownPath, writtenPath } from "../world/paths";
import { TransformFields } from "../world/TransformFields";
import { chooseReference } from "./Items";
import { editPrimitive, stopAwaitingCopy } from "./instances";
import { editor, items, referred, selectedItem } from "./state";

const BEHAVIORS = await call("/scenes/behaviors", {});
const ANOTHER = "?"; // No class can be named so.

/** `settings` is given the item as it is when the edit's turn comes. */
function change<Item extends Instance | Cube>(item: Item, settings: (now: Item) => Partial<Item>, group?: object) {
  const edits = () => [edit("update_item", [item.id], settings((items.peek().get(item.id) as Item) ?? item))];
  return editor.document.apply(edits, group);
}

export function Properties() {
  const [entry, item] = [editor.selected.value, selectedItem.value];
  return (
    <section class="pane" aria-label="Properties">
      <header>
        <h2>Properties</h2>
      </header>
      <div class="scrolls properties" key={entry?.id}>
        {item && entry ? <Identity entry={entry} /> : <SceneFields />}
        {entry && <TransformFields editor={editor} entry={entry} />}
        {item && ("reference" in item ? <InstanceFields instance={item} /> : <CubeFields cube={item} />)}
        {!item && (
          <p class="note padded">
            {entry
              ? "The character starts here, facing along the arrow."
              : "Click an item in the view, or in Hierarchy."}
          </p>
        )}
      </div>
    </section>
  );
}

function SceneFields() {
  return (
    <div class="section">
      <Row label="Scene">
        <TextInput
          label="Scene name"
          value={editor.data.value.name}
          onChange={(name) => editor.apply(edit("update_scene", [], { name }))}
        />
      </Row>
    </div>
  );
}

function Identity({ entry: { id, name, parent } }: { entry: Entry }) {
  const others = editor.outside(id).filter((each) => items.value.has(each.id));
  const parents = [
    { value: "", label: "None" },
    ...others.map((each) => ({ value: String(each.id), label: each.name })),
  ];
  return (
    <div class="section">
      <Row label="Name">
        <TextInput label="Name" value={name} onChange={(typed) => editor.apply(edit("rename_item", [id, typed]))} />
      </Row>
      <Row label="Parent">
        <Select
          label="Parent"
          value={String(parent ?? "")}
          options={parents}
          onChange={(chosen) => editor.apply(edit("reparent_item", [id, Number(chosen) || null]))}
        />
      </Row>
    </div>
  );
}

function CubeFields({ cube }: { cube: Cube }) {
  return (
    <Section title="Solid cube">
      <SizeRows
        size={cube.dimensions}
        onChange={(size) => change(cube, (now) => ({ dimensions: { ...now.dimensions, ...size } }))}
      />
      <ColourRow value={cube.color} onChange={(color, group) => change(cube, () => ({ color }), group)} />
    </Section>
  );
}

function InstanceFields({ instance }: { instance: Instance }) {
  const { reference, behavior, visibility } = instance;
  const [home, found] = [editor.home.value, referred.value[reference]];
  const fault = faultOf(found);
  const refer = async (chosen?: string) => {
    if (!chosen) return;
    await change(instance, () => ({ reference: chosen }));
    stopAwaitingCopy(instance.id);
  };
  const show = (part: Partial<Instance["visibility"]>) =>
    change(instance, (now) => ({ visibility: { ...now.visibility, ...part } }));
  const known = [...new Set([...BEHAVIORS, ...(behavior ? [behavior] : [])])].map((value) => ({
    value,
    label: value.replace(/(.)Behavior$/, "$1"),
  }));

  async function behave(chosen: string): Promise<void> {
    const note =
      "A class of your own. The studio plays it if it was started with the class's Python file, as the manual's page on the editors shows.";
    const name =
      chosen === ANOTHER
        ? await askText({ title: "Another behaviour", label: "Class name", action: "Use it", note })
        : chosen;
    if (name !== undefined) await change(instance, () => ({ behavior: name || null }));
  }

  return (
    <Section
      title="Smart Primitive"
      actions={
        <Button
          label="Edit the primitive"
          icon={SquarePen}
          look="icon"
          disabled={!found?.data}
          onClick={() => editPrimitive(instance)}
        />
      }
    >
      <Row label="File" wide>
        <TextInput
          label="Reference"
          path
          value={shownPath(home, reference)}
          onChange={(typed) => refer(writtenPath(home, typed))}
        />
        <Button
          label="Choose another primitive"
          icon={FolderOpen}
          look="icon"
          onClick={async () => refer(await chooseReference())}
        />
      </Row>
      {fault && <Trouble>{fault}</Trouble>}
      {found?.data && (
        <Row label="Sequences">
          <span class="clipped">{found.data.sequences.map(({ name }) => name).join(", ") || "None"}</span>
        </Row>
      )}
      <Row label="Behavior" wide>
        <Select
          label="Behavior"
          value={behavior ?? ""}
          options={[{ value: "", label: "None" }, ...known, { value: ANOTHER, label: "Another class…" }]}
          onChange={behave}
        />
      </Row>
      <ColourRow
        label="Pose colour"
        value={instance.target_pose_color}
        onChange={(target_pose_color, group) => change(instance, () => ({ target_pose_color }), group)}
      />
      <div class="checks single">
        <Checkbox
          label="Show target poses"
          checked={visibility.target_poses}
          onChange={(on) => show({ target_poses: on })}
        />
        <Checkbox
          label="Show interaction boxes"
          checked={visibility.interaction_boxes}
          onChange={(on) => show({ interaction_boxes: on })}
        />
      </div>
    </Section>
  );
}
