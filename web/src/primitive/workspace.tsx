import { effect } from "@preact/signals";
import { Shapes } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Workspace } from "../shell/workspace";
import { Button } from "../ui/controls";
import { SidePanel } from "../ui/SidePanel";
import { rigBody } from "../world/bodies";
import { hiddenNodes, primitiveShapes } from "../world/contents";
import { EditorView, editorCommands } from "../world/EditorView";
import { fileMenu, primitives, takeFiles } from "../world/library";
import { Origins } from "../world/marks";
import { Hierarchy, nodeCommands } from "./Hierarchy";
import { NodeMarks } from "./NodeMarks";
import { PosecodePane } from "./PosecodePane";
import { Properties } from "./Properties";
import { Sequences } from "./Sequences";
import { editor, follow, inspection } from "./state";
import "./primitive.css";

export const primitive: Workspace = {
  title: "Primitive",
  icon: Shapes,
  View,
  Actions: () => <Button label="Save" look="primary" onClick={() => editor.document.save()} />,
  document: () => editor.document,
  fileMenu: fileMenu(editor.document, primitives.examples),
  commands: [...nodeCommands, ...editorCommands(editor)],
  drop: { hint: "Drop a Smart Primitive, or clips for one", take: (files) => takeFiles(editor.document, files) },
};

function showNodes(): void {
  const shapes = primitiveShapes(
    editor.data.value,
    editor.world.value,
    inspection.value.targets,
    rigBody(editor.rig.value),
  );
  editor.scenery.show(shapes.map((each) => ({ ...each, selected: each.owner === editor.selection.value })));
}

function View() {
  useEffect(follow, []);
  useEffect(() => effect(showNodes), []);
  return (
    <>
      <SidePanel label="Nodes and sequences" side="left" width={264}>
        <Hierarchy />
        <Sequences />
      </SidePanel>
      <EditorView editor={editor} marks={<Marks />}>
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
      <NodeMarks world={editor.world.value} />
      <Origins editor={editor} hidden={hidden} />
    </>
  );
}
