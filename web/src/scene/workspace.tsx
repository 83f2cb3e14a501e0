import { effect } from "@preact/signals";
import { Boxes, Play } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Matrix4 } from "three";
import { shownWorkspace } from "../shell/navigation";
import type { Workspace } from "../shell/workspace";
import { Banner, Button } from "../ui/controls";
import { SidePanel } from "../ui/SidePanel";
import { rigBody } from "../world/bodies";
import { scenes } from "../world/bundled";
import { sceneShapes } from "../world/contents";
import { EditorView, editorCommands } from "../world/EditorView";
import { browseDocuments, fileMenu, takeFiles } from "../world/library";
import { Arrow, Origins } from "../world/marks";
import { VIEW_HELP } from "../world/navigation";
import { arc, facing, originOf, unit, upright } from "../world/space";
import { Items, itemCommands } from "./Items";
import { Properties } from "./Properties";
import { editor, follow, items, referred, standing } from "./state";

const START_COLOUR = [0.78, 0.8, 0.84];
const START_RADIUS = 0.45; // Metres

async function play(): Promise<void> {
  await editor.document.settled();
  shownWorkspace.value = "Live";
}

export const scene: Workspace = {
  title: "Scene",
  icon: Boxes,
  View,
  Actions: () => (
    <>
      <Button label="Save" onClick={() => editor.document.save()} />
      <Button label="Play" hint="Drive a character through this scene" icon={Play} look="primary" onClick={play} />
    </>
  ),
  document: () => editor.document,
  fileMenu: fileMenu(editor.document, scenes.examples),
  commands: [...itemCommands, ...editorCommands(editor)],
  viewHelp: VIEW_HELP,
  drop: { hint: "Drop a scene, or primitives and clips for one", take: (files) => takeFiles(editor.document, files) },
};

function startPlace(): Matrix4 {
  return editor.world.value.get(editor.data.value.character_start.id) ?? new Matrix4();
}

function showItems(): void {
  const data = editor.data.value;
  const body = rigBody(data.rig);
  const shapes = sceneShapes(data, editor.world.value, referred.value, body);
  const [owner, place] = [data.character_start.id, upright(startPlace(), data.rig)];
  if (body)
    shapes.push({
      key: "start",
      kind: "body",
      owner,
      place,
      body,
      clip: standing.value[data.rig],
      colour: START_COLOUR,
    });
  editor.scenery.show(shapes.map((each) => ({ ...each, selected: each.owner === editor.selection.value })));
}

function View() {
  useEffect(follow, []);
  useEffect(() => effect(showItems), []);
  return (
    <>
      <SidePanel label="Items" side="left" width={264}>
        <Items />
      </SidePanel>
      <EditorView editor={editor} marks={<Marks />} news={<News />} />
      <SidePanel label="Item" side="right" width={328}>
        <Properties />
      </SidePanel>
    </>
  );
}

function News() {
  if (items.value.size) return null;
  return (
    <Banner status="hint">
      Add Smart Primitives and solid cubes with + in Hierarchy.
      <Button label="Open an example" onClick={() => browseDocuments(editor.document, scenes.examples)} />
    </Banner>
  );
}

function Marks() {
  const pen = editor.scenery.pen.follow();
  const [origin, ahead] = [originOf(startPlace()), facing(editor.rig.value).transformDirection(startPlace())];
  const out = (metres: number) => origin.clone().addScaledVector(ahead, metres);
  return (
    <>
      <path class="start" d={pen.line(...arc(origin, unit(0).setLength(START_RADIUS), unit(2)))} />
      <Arrow pen={pen} from={out(START_RADIUS)} to={out(1.1)} kind="start" />
      <Origins editor={editor} />
    </>
  );
}
