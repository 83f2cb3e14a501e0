import { Bone, Box, CircleAlert, Download, FolderOpen, PersonStanding, RefreshCw, Upload } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { baseName, filesOf, session } from "../server/session";
import type { Workspace } from "../shell/workspace";
import type { Command } from "../ui/commands";
import { Banner, Button, Empty, Select, Tabs } from "../ui/controls";
import { Menu } from "../ui/Menu";
import { SidePanel } from "../ui/SidePanel";
import { spoken } from "../ui/words";
import { CameraMenu, cameraCommands } from "../view/camera";
import { Timeline } from "../view/Timeline";
import { Transport, transportCommands } from "../view/Transport";
import { Caption, Viewport } from "../view/Viewport";
import { animateIt, chooseMesh, exportPlaying, exportReport, exportRig, importMesh, takeFiles } from "./actions";
import { FindingMarks, Gates } from "./Gates";
import { BoneCard, JointHandles, JointsTab } from "./JointsTab";
import { selectedBone } from "./joints";
import { MeshTab } from "./MeshTab";
import { PartCard, PartsTab } from "./PartsTab";
import { tab } from "./painting";
import { selectRegion } from "./parts";
import { BEING_WRITTEN, finding, motion, REST, source } from "./playing";
import {
  bound,
  busy,
  edits,
  failure,
  mesh,
  needsRebinding,
  openMesh,
  performer,
  probe,
  rebind,
  usesOwnRig,
} from "./state";
import "./character.css";

const TABS = { Mesh: MeshTab, Joints: JointsTab, Parts: PartsTab };
const MOST_OFFERED = 6;
const camera = cameraCommands(performer.stage, () => performer.frame());
const canRig = () => Boolean(probe.value) && !usesOwnRig.value;
const exports: Command[] = [
  { label: "Export the rig…", keys: "Mod+E", run: exportRig, enabled: () => Boolean(bound.value?.rig) },
  { label: "Export the motion…", run: exportPlaying, enabled: () => Boolean(motion.value) },
  { label: "Export the gates' report…", run: exportReport, enabled: () => Boolean(bound.value) },
];

function deselect(): void {
  selectedBone.value = finding.value = null;
  selectRegion(null);
}

export const character: Workspace = {
  title: "Character",
  icon: Bone,
  View: () => (mesh.value ? <Bench /> : <Welcome />),
  Actions: () =>
    mesh.value && (
      <>
        <Button
          label="Animate it"
          icon={PersonStanding}
          look="quiet"
          hint="Save, and write a movement on it"
          disabled={!bound.value}
          onClick={animateIt}
        />
        <Button label="Save" disabled={!canRig()} onClick={() => edits.save()} />
        <Menu label="Export" icon={Download} look="primary" items={exports} />
      </>
    ),
  document: () => (mesh.value && !usesOwnRig.value ? edits : undefined),
  subject: () => mesh.value && baseName(mesh.value),
  fileMenu: [
    { label: "Open a mesh…", keys: "Mod+O", run: chooseMesh },
    { label: "Import a mesh…", run: importMesh },
    null,
    { label: "Save the regions", keys: "Mod+S", run: () => edits.save(), enabled: canRig },
    null,
    ...exports,
  ],
  commands: [
    { label: "Rebind", keys: "Mod+B", run: rebind, enabled: canRig },
    ...transportCommands(performer),
    ...camera,
    { label: "Deselect", keys: "Escape", run: deselect },
  ],
  drop: { hint: "Drop a mesh to rig it, or a motion to play", take: takeFiles },
};

function Welcome() {
  const meshes = filesOf(session.suffixes.meshes);
  return (
    <div class="welcome">
      <Empty
        icon={Bone}
        title="Drop in a character"
        actions={
          <>
            <Button label="Import a mesh…" icon={Upload} look="primary" onClick={importMesh} />
            {meshes.length > MOST_OFFERED && <Button label="Open…" icon={FolderOpen} onClick={chooseMesh} />}
          </>
        }
      >
        A bare humanoid is measured and rigged, and a rigged one keeps its rig. The studio reads{" "}
        {session.suffixes.meshes.join(", ")}.
      </Empty>
      {meshes.length > 0 && (
        <div class="list boxed">
          {meshes.slice(0, MOST_OFFERED).map((path) => (
            <button type="button" class="item" key={path} onClick={() => openMesh(path)}>
              <Box />
              <span class="clipped">{path}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function Bench() {
  useEffect(() => {
    if (!bound.peek() && !busy.peek() && !failure.peek()) rebind(); // After a reload
    return () => performer.playback.pause();
  }, []);
  const Tab = TABS[tab.value];
  return (
    <>
      <SidePanel label="Rig" side="left" width={300}>
        <Tabs
          label="Rig"
          tabs={["Mesh", "Joints", "Parts"]}
          value={tab.value}
          onChange={(chosen) => (tab.value = chosen)}
        />
        <div class="scrolls" role="tabpanel" key={tab.value}>
          <Tab />
        </div>
        {tab.value === "Joints" && <BoneCard />}
        {tab.value === "Parts" && <PartCard />}
      </SidePanel>
      <div class="main">
        <div class="view-bar">
          <MotionPicker />
          <span class="grow" />
          {canRig() && (
            <Button
              label="Rebind"
              icon={RefreshCw}
              look={needsRebinding.value ? "primary" : "quiet"}
              disabled={Boolean(busy.value)}
              onClick={rebind}
            />
          )}
          <span class="divider" />
          <CameraMenu commands={camera} />
        </div>
        <Viewport stage={performer.stage}>
          <svg class="layer" role="toolbar" aria-label="Joints">
            {tab.value === "Joints" && <JointHandles />}
            <FindingMarks />
          </svg>
          <Caption performer={performer} />
          <News />
        </Viewport>
        {performer.clip.value && <Transport performer={performer} />}
        <Timeline performer={performer} contacts={motion.value?.contacts} />
      </div>
      <SidePanel label="Gates" side="right" width={320}>
        <Gates />
      </SidePanel>
    </>
  );
}

function MotionPicker() {
  const own = (probe.value?.animations ?? []).map(({ name }) => ({ value: `${mesh.value}#${name}`, label: name }));
  const options = {
    "This character": [{ value: REST, label: "Rest pose" }, ...own],
    "Movement workspace": [{ value: BEING_WRITTEN, label: "The movement being written" }],
    "In this folder": filesOf([...session.suffixes.clips, ".posecode"]),
    Gaits: session.gaits.map((name) => ({ value: `gait:${name}`, label: spoken(name) })),
    Examples: session.examples.map((name) => ({ value: `example:${name}`, label: spoken(name) })),
  };
  return (
    <Select
      label="Motion"
      value={source.value}
      options={options}
      disabled={!bound.value}
      onChange={(name) => (source.value = name)}
    />
  );
}

function News() {
  if (busy.value) return <Banner status="busy">{busy.value}…</Banner>;
  if (failure.value && !bound.value) {
    const actions = [
      <Button key="again" label="Try again" onClick={rebind} />,
      <Button key="other" label="Open another…" onClick={chooseMesh} />,
    ];
    return (
      <Empty icon={CircleAlert} title="There is no rig yet" actions={actions}>
        {failure.value}.
      </Empty>
    );
  }
  if (failure.value) return <Banner status="fail">{failure.value}. The last rig is still shown.</Banner>;
  if (needsRebinding.value) return <Banner status="hint">Rebind to bring your edits into the weights.</Banner>;
  if (source.value !== REST && !motion.value) return <Banner status="busy">Solving…</Banner>;
  if (finding.value?.frame !== null || !motion.value) return null;
  return (
    <Banner status="hint">
      This finding is in the rest pose.
      <Button label="Back to the motion" onClick={deselect} />
    </Banner>
  );
}
