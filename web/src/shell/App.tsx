import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { openDocuments } from "../documents/document";
import { refreshDrafts } from "../documents/drafts";
import { droppedFiles } from "../documents/gathering";
import { outage } from "../server/client";
import { refreshFiles } from "../server/session";
import { type Command, dispatchKey } from "../ui/commands";
import { Banner, Button } from "../ui/controls";
import { Notices } from "../ui/notices";
import { workspaces } from "../workspaces";
import { showHelp } from "./help";
import { shownWorkspace } from "./navigation";
import { StatusBar } from "./StatusBar";
import { TopBar } from "./TopBar";
import { saveCommands, type Workspace } from "./workspace";

export function App() {
  const workspace = workspaces.find((each) => each.title === shownWorkspace.value) ?? workspaces[0];
  const open = workspace.document?.();
  const title = open ? `${open.dirty.value ? "• " : ""}${open.name.value}` : workspace.title;
  const dropping = useDropping(workspace);

  useEffect(() => {
    document.title = `${title} – Posewright`;
  }, [title]);

  useEffect(() => {
    const done = new AbortController();
    const lookAtDisk = () => Promise.all([refreshFiles(), checkDrafts(), workspace.document?.()?.checkDisk()]);
    addEventListener("keydown", (event) => dispatchKey(event, commandsOf(workspace)), done);
    addEventListener("focus", lookAtDisk, done);
    lookAtDisk();
    return () => done.abort();
  }, [workspace]);

  return (
    <>
      <TopBar workspace={workspace} onHelp={() => help(workspace)} />
      {outage.value && <Banner status="fail">{outage.value}.</Banner>}
      {open?.stale.value && (
        <Banner status="note">
          {open.name.value} has changed on disk since you opened it.
          <Button label="Load it" hint="Undo brings your edits back" onClick={() => open.revert()} />
          <Button label="Keep mine" look="quiet" onClick={() => open.keepMine()} />
        </Banner>
      )}
      <main class="workspace">
        <workspace.View key={workspace.title} />
        {dropping && <div class="dropping">{workspace.drop?.hint}</div>}
      </main>
      <Notices />
      <StatusBar />
    </>
  );
}

async function checkDrafts(): Promise<void> {
  await refreshDrafts();
  for (const each of openDocuments.values()) each.checkDraft();
}

function help(workspace: Workspace): void {
  showHelp(commandsOf(workspace), workspace.viewHelp);
}

function commandsOf(workspace: Workspace): Command[] {
  const open = workspace.document?.();
  const own = [...(workspace.fileMenu ?? []), ...(workspace.commands ?? [])].filter((each) => each !== null);
  const editing = open && [
    ...(own.some(({ keys }) => keys === "Mod+S") ? [] : saveCommands(open)),
    { label: "Undo", keys: "Mod+Z", run: () => open.undo() },
    { label: "Redo", keys: "Mod+Shift+Z", run: () => open.redo() },
    { label: "Redo", keys: "Mod+Y", run: () => open.redo() },
  ];
  return [...own, ...(editing ?? []), { label: "Show the keys", keys: "?", run: () => help(workspace) }];
}

/** Whether files are being held over the window. */
function useDropping({ drop }: Workspace): boolean {
  const over = useSignal(false);
  useEffect(() => {
    const done = new AbortController();
    const options = { signal: done.signal, capture: true };
    const onFiles = (act: (event: DragEvent) => void) => (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // Or the browser would leave the studio for the file.
      event.stopPropagation();
      act(event);
    };
    const take = async ({ dataTransfer }: DragEvent) => {
      over.value = false;
      if (drop && dataTransfer) await drop.take(await droppedFiles(dataTransfer));
    };
    addEventListener(
      "dragover",
      onFiles(() => (over.value = Boolean(drop))),
      options,
    );
    addEventListener(
      "dragleave",
      onFiles((event) => (over.value &&= event.relatedTarget !== null)),
      options,
    );
    addEventListener("drop", onFiles(take), options);
    return () => done.abort();
  }, [drop]);
  return over.value;
}
