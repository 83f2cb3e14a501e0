import { effect } from "@preact/signals";
import { Footprints, Radar, Shapes } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Workspace } from "../shell/workspace";
import { Banner, Button } from "../ui/controls";
import { SidePanel } from "../ui/SidePanel";
import { rigBody } from "../world/bodies";
import { primitives } from "../world/bundled";
import { hiddenNodes, primitiveShapes } from "../world/contents";
import { EditorView, editorCommands } from "../world/EditorView";
import { browseDocuments, fileMenu, takeFiles } from "../world/library";
import { Origins } from "../world/marks";
import { VIEW_HELP } from "../world/navigation";
import type { Shown } from "../world/shapes";
import { CoverageCard, FanPaths } from "./Coverage";
import { Hierarchy, nodeCommands } from "./Hierarchy";
import { NodeMarks } from "./NodeMarks";
import { PosecodePane } from "./PosecodePane";
import { ApproachHandles, PreviewBar, PreviewNews, showActor } from "./Preview";
import { Properties } from "./Properties";
import {
  base,
  fan,
  fanning,
  hideCoverage,
  measureCoverage,
  obstacles,
  playback,
  previewing,
  rehearse,
  shownWorld,
} from "./rehearsal";
import { Sequences } from "./Sequences";
import { editor, follow, inspection } from "./state";
import "./primitive.css";

const togglePreview = () => (previewing.value = !previewing.value);

export const primitive: Workspace = {
  title: "Primitive",
  icon: Shapes,
  View,
  Actions: () => <Button label="Save" look="primary" onClick={() => editor.document.save()} />,
  document: () => editor.document,
  fileMenu: fileMenu(editor.document, primitives.examples),
  commands: [
    ...nodeCommands,
    { label: "Preview", keys: "P", run: togglePreview },
    { label: "Play or pause the preview", keys: "Space", run: () => playback.toggle() },
    ...editorCommands(editor),
  ],
  viewHelp: VIEW_HELP,
  drop: { hint: "Drop a Smart Primitive, or clips for one", take: (files) => takeFiles(editor.document, files) },
};

function showNodes(): void {
  const shapes = primitiveShapes(
    editor.data.value,
    shownWorld.value,
    inspection.value.targets,
    rigBody(editor.rig.value),
  );
  const opacity = previewing.value || fan.value ? 0.35 : 1;
  const cubes = obstacles.value.map(({ cube: { id, dimensions: size, color: colour }, place }): Shown => {
    return {
      key: `cube ${id}`,
      kind: "solid",
      owner: editor.data.value.root.id,
      place: base.value.clone().multiply(place),
      size,
      colour,
    };
  });
  editor.scenery.show([
    ...cubes,
    ...shapes.map((each) => ({ ...each, opacity, selected: each.owner === editor.selection.value })),
  ]);
}

function Tools() {
  const covered = fanning.value || fan.value !== null;
  return (
    <>
      <Button
        label="Preview"
        hint="Play an approach, which you can drag (P)"
        icon={Footprints}
        look="quiet"
        pressed={previewing.value}
        onClick={togglePreview}
      />
      <Button
        label="Coverage"
        hint="Try approaches from all round"
        icon={Radar}
        look="quiet"
        pressed={covered}
        onClick={covered ? hideCoverage : measureCoverage}
      />
    </>
  );
}

function News() {
  const { children, components } = editor.data.value.root;
  return (
    <>
      {!children.length && !components.length && !previewing.value && (
        <Banner status="hint">
          Add a node with + in Hierarchy, and give it a component.
          <Button label="Open an example" onClick={() => browseDocuments(editor.document, primitives.examples)} />
        </Banner>
      )}
      {previewing.value && <PreviewNews />}
      <CoverageCard />
    </>
  );
}

function View() {
  useEffect(follow, []);
  useEffect(rehearse, []);
  useEffect(showActor, []);
  useEffect(() => effect(showNodes), []);
  return (
    <>
      <SidePanel label="Nodes and sequences" side="left" width={264}>
        <Hierarchy />
        <Sequences />
      </SidePanel>
      <EditorView editor={editor} tools={<Tools />} marks={<Marks />} news={<News />} hideGizmo={previewing.value}>
        {previewing.value && <PreviewBar />}
        <PosecodePane />
      </EditorView>
      <SidePanel label="Node" side="right" width={328}>
        <Properties />
      </SidePanel>
    </>
  );
}

function Marks() {
  const hidden = new Set(hiddenNodes(editor.data.value.root).map(({ id }) => id));
  return (
    <>
      <FanPaths />
      <NodeMarks world={shownWorld.value} />
      {previewing.value ? <ApproachHandles /> : <Origins editor={editor} hidden={hidden} />}
    </>
  );
}
