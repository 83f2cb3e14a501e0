import type { FunctionComponent } from "preact";
import type { OpenDocument } from "../documents/document";
import type { Command } from "../ui/commands";
import type { Icon } from "../ui/controls";

/** One tab of the studio. List it in ../workspaces.ts. Its state lives in its modules, and so outlasts its view. */
export interface Workspace {
  title: string;
  icon: Icon;
  /** Fills the window under the top bar, as a row: `SidePanel`s and a `<div class="main">`. */
  View: FunctionComponent;
  /** Its own buttons, at the right of the top bar */
  Actions?: FunctionComponent;
  /** The shell shows its name, gives it undo, redo and Ctrl S, and watches its file. Undefined while there is none. */
  // biome-ignore lint/suspicious/noExplicitAny: the shell never looks at a document's value
  document?(): OpenDocument<any> | undefined;
  /** Shown in place of the document's name */
  subject?(): string | null;
  /** The File menu, whose keys work too. A null is a dividing line. */
  fileMenu?: (Command | null)[];
  /** Further keys, which the help lists */
  commands?: Command[];
  /** What the help says of its view, if that does not simply orbit */
  viewHelp?: string;
  /** Files that were dropped on the window */
  drop?: { hint: string; take(files: File[]): unknown };
}

/** The File menu's usual two. */
export function saveCommands<T>(document: OpenDocument<T>): Command[] {
  return [
    { label: "Save", keys: "Mod+S", run: () => document.save() },
    { label: "Save as…", keys: "Mod+Shift+S", run: () => document.saveAs() },
  ];
}
