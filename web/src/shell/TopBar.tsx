import { Keyboard, Moon, Redo2, Sun, Undo2 } from "lucide-preact";
import { Button } from "../ui/controls";
import { Menu } from "../ui/Menu";
import { workspaces } from "../workspaces";
import { DraftsButton } from "./drafts";
import { shownWorkspace } from "./navigation";
import { isDark, toggleTheme } from "./theme";
import type { Workspace } from "./workspace";

export function TopBar({ workspace, onHelp }: { workspace: Workspace; onHelp(): void }) {
  const open = workspace.document?.();
  return (
    <header class="top-bar">
      <img src="/icon.svg" alt="Posewright" width="24" height="24" />
      <nav aria-label="Workspaces">
        {workspaces.map((each) => (
          <button
            type="button"
            key={each.title}
            aria-current={each === workspace ? "page" : undefined}
            onClick={() => (shownWorkspace.value = each.title)}
          >
            <each.icon />
            {each.title}
          </button>
        ))}
      </nav>
      <div class="document-bar">
        {workspace.fileMenu && <Menu label="File" items={workspace.fileMenu} />}
        {open && (
          <>
            <Button label="Undo" icon={Undo2} look="icon" disabled={!open.canUndo.value} onClick={() => open.undo()} />
            <Button label="Redo" icon={Redo2} look="icon" disabled={!open.canRedo.value} onClick={() => open.redo()} />
          </>
        )}
        <div class="document-name" title={open?.path.value ?? undefined}>
          <span class="clipped">{workspace.subject?.() ?? open?.name.value}</span>
          {open?.dirty.value && <span class="tag">Unsaved</span>}
        </div>
        <DraftsButton />
        {workspace.Actions && <workspace.Actions />}
      </div>
      <span class="divider" />
      <Button
        label={isDark.value ? "Light theme" : "Dark theme"}
        icon={isDark.value ? Sun : Moon}
        look="icon"
        onClick={toggleTheme}
      />
      <Button label="Keys" icon={Keyboard} look="icon" onClick={onHelp} />
    </header>
  );
}
