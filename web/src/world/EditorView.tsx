/** The middle of either editor: the view, its bar, and what is drawn over it. */

import { Move3d, Rotate3d, Video } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Vector3 } from "three";
import type { Command } from "../ui/commands";
import { Button } from "../ui/controls";
import { Dialog, showDialog } from "../ui/dialogs";
import { Menu } from "../ui/Menu";
import { cameraCommands } from "../view/camera";
import { Viewport } from "../view/Viewport";
import type { Editor } from "./editor";
import { Gizmo, tool } from "./Gizmo";
import { CAMERA_HELP, navigate } from "./navigation";
import { AXIS_NAMES, originOf, unit } from "./space";
import "./world.css";

const COMPASS_PIXELS = 22;

function viewCommands(editor: Editor): Command[] {
  const frame = (top?: number) => {
    const owners = new Set<number>();
    for (const { id, parent } of editor.entries.peek().values())
      if (top === undefined || id === top || owners.has(parent ?? 0)) owners.add(id);
    const places = [...editor.world.peek()].filter(([id]) => owners.has(id)).map(([, place]) => originOf(place));
    editor.scenery.frame(places, owners);
  };
  return [
    { label: "Frame the selection", keys: ".", run: () => frame(editor.selected.peek()?.id) },
    ...cameraCommands(editor.scenery.stage, () => frame()),
  ];
}

/** The keys of the view. */
export function editorCommands(editor: Editor): Command[] {
  return [
    { label: "Move with the gizmo", keys: "G", run: () => (tool.value = "move") },
    { label: "Turn with the gizmo", keys: "R", run: () => (tool.value = "turn") },
    { label: "Deselect", keys: "Escape", run: () => (editor.selection.value = null) },
    ...viewCommands(editor),
  ];
}

interface EditorViewProps {
  editor: Editor;
  /** Its own buttons in the bar */
  tools?: ComponentChildren;
  /** SVG, under the gizmo */
  marks?: ComponentChildren;
  hideGizmo?: boolean;
  /** Over the view */
  news?: ComponentChildren;
  /** Under the view */
  children?: ComponentChildren;
}

export function EditorView({ editor, tools, marks, hideGizmo, news, children }: EditorViewProps) {
  const { scenery } = editor;
  const main = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const canvas = main.current?.querySelector("canvas");
    if (canvas) return navigate(scenery, canvas, (event) => (editor.selection.value = scenery.pick(event)));
  }, []);
  const [selection, everything, ...views] = viewCommands(editor);
  const help = { label: "How to move the camera…", run: showCameraHelp };
  return (
    <div class="main" ref={main}>
      <div class="view-bar">
        <Button
          label="Move"
          hint="Move (G). Hold Ctrl to snap."
          icon={Move3d}
          look="icon"
          pressed={tool.value === "move"}
          onClick={() => (tool.value = "move")}
        />
        <Button
          label="Turn"
          hint="Turn (R). Hold Ctrl to snap."
          icon={Rotate3d}
          look="icon"
          pressed={tool.value === "turn"}
          onClick={() => (tool.value = "turn")}
        />
        <span class="grow" />
        {tools}
        {tools && <span class="divider" />}
        <Menu label="Camera" icon={Video} items={[selection, everything, null, ...views, null, help]} />
      </div>
      <Viewport stage={scenery.stage}>
        <svg class="layer marks" role="toolbar" aria-label="Handles">
          {marks}
          {!hideGizmo && <Gizmo editor={editor} />}
        </svg>
        <Compass editor={editor} />
        {news}
      </Viewport>
      {children}
    </div>
  );
}

/** Which way the document's axes point. */
function Compass({ editor: { scenery } }: { editor: Editor }) {
  scenery.pen.follow();
  const toView = scenery.stage.camera.quaternion.clone().invert().multiply(scenery.space.quaternion);
  const tips = AXIS_NAMES.map((name, axis) => ({
    name,
    tip: unit(axis)
      .applyQuaternion(toView)
      .multiply(new Vector3(COMPASS_PIXELS, -COMPASS_PIXELS, 1)),
  }));
  return (
    <svg class="compass" viewBox="-32 -32 64 64" aria-hidden="true">
      {tips
        .sort((a, b) => a.tip.z - b.tip.z)
        .map(({ name, tip: { x, y } }) => (
          <g key={name} class={name}>
            <path d={`M0 0L${x} ${y}`} />
            <circle cx={x} cy={y} r="7.5" />
            <text {...{ x, y }}>{name.toUpperCase()}</text>
          </g>
        ))}
    </svg>
  );
}

function showCameraHelp(): void {
  showDialog((close) => (
    <Dialog title="Moving the camera" close={close}>
      <table class="help">
        <thead>
          <tr>
            <td />
            <th>Mouse</th>
            <th>Trackpad</th>
          </tr>
        </thead>
        <tbody>
          {CAMERA_HELP.map(([action, mouse, trackpad]) => (
            <tr key={action}>
              <th>{action}</th>
              <td>{mouse}</td>
              <td>{trackpad}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  ));
}
