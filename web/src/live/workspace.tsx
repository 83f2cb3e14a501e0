import { useComputed } from "@preact/signals";
import { Circle, Download, FolderOpen, Gamepad2, Pause, Play, RotateCcw, Square, Unplug } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { meshAmong } from "../documents/transfer";
import { editor as primitiveEditor } from "../primitive/state";
import { isPlayedOnceSaved } from "../scene/instances";
import { editor, items } from "../scene/state";
import { lookAtDisk } from "../server/keys";
import { shownWorkspace } from "../shell/navigation";
import { saveCommands, type Workspace } from "../shell/workspace";
import { Banner, Button, Empty } from "../ui/controls";
import { SidePanel } from "../ui/SidePanel";
import { CharacterPicker } from "../view/characters";
import { Viewport } from "../view/Viewport";
import { bonePlaces } from "../world/bodies";
import { scenes } from "../world/bundled";
import { browseDocuments, takeFiles } from "../world/library";
import { skeletonPath } from "../world/marks";
import { pointsOf } from "../world/space";
import { controller } from "./input";
import { Panel, returnKeys } from "./Panel";
import { clipOf } from "./player";
import { chosen } from "./recordings";
import {
  characterName,
  chosenCharacter,
  events,
  failure,
  paused,
  play,
  recording,
  restart,
  run,
  scenery,
  shown,
  stopRecording,
  views,
} from "./state";
import { exportTake, playRoute, saveRoute } from "./takes";
import "./live.css";

const KEYS = {
  "W A S D": "Move",
  Shift: "Run",
  "Ctrl or C": "Crouch",
  I: "Interact",
  O: "Strafe",
  P: "Stay low",
  "[": "Style",
};
const BUTTONS = {
  "Left stick": "Move",
  RT: "Run",
  X: "Interact",
  Y: "Strafe",
  B: "Crouch",
  A: "Style",
  "Right stick": "Look",
};

const openScene = () => browseDocuments(editor.document, scenes.examples);
const hasTake = () => recording.value || chosen.value !== undefined;
const togglePause = () => (paused.value = !paused.value);
const toggleRecording = () => (recording.value ? stopRecording() : restart({ record: true }));

/** Stop and Record are one button, so the second click of a pair would undo the first. */
const ignoreSecondClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

export const live: Workspace = {
  title: "Live",
  icon: Gamepad2,
  View,
  Actions: () => (
    <>
      <span class={`record ${recording.value ? "on" : ""}`} onClickCapture={ignoreSecondClick}>
        <Button
          label={recording.value ? "Stop" : "Record"}
          icon={recording.value ? Square : Circle}
          onClick={toggleRecording}
        />
      </span>
      <Button label="Export" icon={Download} look="primary" disabled={!hasTake()} onClick={exportTake} />
    </>
  ),
  document: () => editor.document,
  fileMenu: [
    { label: "Open a scene…", keys: "Mod+O", run: openScene },
    { label: "Play a route…", run: playRoute },
    null,
    ...saveCommands(editor.document).map((each) => ({ ...each, label: each.label.replace("Save", "Save the scene") })),
    null,
    { label: "Save the route…", enabled: hasTake, run: () => saveRoute() },
    { label: "Export the recording…", enabled: hasTake, run: exportTake },
  ],
  commands: [
    { label: "Pause or resume", keys: "Space", run: togglePause },
    { label: "Restart", keys: "Home", run: () => restart() },
  ],
  viewHelp:
    "The keys that drive are under the view, and move the character as the camera sees it. Drag to orbit, and scroll to zoom.",
  drop: { hint: "Drop a scene or a character", take: takeSceneOrCharacter },
};

async function takeSceneOrCharacter(files: File[]): Promise<void> {
  const mesh = await meshAmong(await takeFiles(editor.document, files, characterName.peek()));
  if (mesh) chosenCharacter.value = mesh;
}

function View() {
  useEffect(play, []);
  const choose = (name: string) => {
    chosenCharacter.value = name === editor.rig.peek() ? "" : name;
    returnKeys();
  };
  return (
    <>
      <div class="main">
        <div class="view-bar">
          <CharacterPicker value={characterName.value} onChange={choose} />
          <Button label="Open a scene" icon={FolderOpen} look="quiet" onClick={openScene} />
          <span class="grow" />
          <Clock />
          <Button
            label={paused.value ? "Resume" : "Pause"}
            icon={paused.value ? Play : Pause}
            look="icon"
            onClick={togglePause}
          />
          <Button label="Restart" icon={RotateCcw} look="icon" onClick={() => restart()} />
        </div>
        <Viewport stage={scenery.stage}>
          <svg class="layer marks" aria-hidden="true">
            <Overlays />
          </svg>
          <News />
        </Viewport>
        <ul class="driving-keys" aria-label="Controls">
          {Object.entries(controller.value ? BUTTONS : KEYS).map(([key, action]) => (
            <li key={key}>
              <kbd>{key}</kbd> {action}
            </li>
          ))}
        </ul>
      </div>
      <SidePanel label="Live preview" side="right" width={280}>
        <Panel />
      </SidePanel>
    </>
  );
}

function Clock() {
  const text = useComputed(() => `${(shown.value?.seconds ?? 0).toFixed(1)} s`);
  return <time class="clock faint run-clock">{text}</time>;
}

function Overlays() {
  const [overlays, player, { context, probe }] = [shown.value?.overlays, run.value?.player, views.value];
  if (!overlays || !player) return null;
  const pen = scenery.pen.follow();
  const { body, toScene } = player;
  const past = clipOf(body, overlays.context);
  const corners = pointsOf(overlays.probe).map((corner) => corner.applyMatrix4(toScene));
  // The corners are in binary order, so an edge joins two whose numbers differ in one bit.
  const edges = corners.flatMap((corner, index) =>
    [1, 2, 4].map((bit) => (index & bit ? "" : pen.line(corner, corners[index | bit]))),
  );
  const poses = context ? [...Array(past.frames).keys()] : [];
  return (
    <>
      {probe && <path class="probe" d={edges.join("")} />}
      {poses.map((pose) => (
        <path
          key={pose}
          class="context"
          opacity={(pose + 1) / past.frames}
          d={skeletonPath(pen, body, bonePlaces(body, past, pose, toScene))}
        />
      ))}
    </>
  );
}

function News() {
  const phase = useComputed(() => (shown.value ? (shown.value.replaying ? "replaying" : "driven") : "waiting")).value;
  if (failure.value) return <Failure message={failure.value} />;
  if (run.value?.connection.dropped.value) return <Banner status="busy">The connection dropped. Reconnecting…</Banner>;
  if (phase === "waiting")
    return <Banner status="busy">Preparing the scene. The first run on a machine takes up to a minute.</Banner>;
  if (paused.value) return <Banner status="hint">Paused</Banner>;
  const last = events.value.at(-1);
  if (last?.event === "blocked")
    return <Banner status="note">Blocked by "{last.name}". Steer round it, or give it a Smart Primitive.</Banner>;
  if (phase === "replaying") return <Banner status="hint">Playing a route. You have the controls when it ends.</Banner>;
  if (!items.value.size)
    return (
      <Banner status="hint">
        This scene has nothing to play with yet.
        <Button label="Open an example" onClick={() => editor.document.openExample(scenes.examples[0])} />
      </Banner>
    );
  const { document } = primitiveEditor;
  if (!isPlayedOnceSaved.value || !document.dirty.value) return null;
  return (
    <Banner status="note">
      {document.name.value} has changes that are not saved, and so are not played.
      <Button label="Save and restart" onClick={async () => (await document.save()) && lookAtDisk()} />
    </Banner>
  );
}

function Failure({ message }: { message: string }) {
  const actions = (
    <>
      <Button label="Edit the scene" onClick={() => (shownWorkspace.value = "Scene")} />
      <Button label="Try again" look="primary" onClick={() => restart()} />
    </>
  );
  return (
    <div class="failure" role="alert">
      <Empty icon={Unplug} title="The scene cannot be played" actions={actions}>
        {message}
      </Empty>
    </div>
  );
}
