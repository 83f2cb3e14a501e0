import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { aligningDeclarations, newLine } from "./indentation";

/** Undo is the document's own, and Mod-Enter plays, so neither is here. */
export const keys = [
  aligningDeclarations,
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
  keymap.of([
    { key: "Enter", run: newLine },
    { key: "Tab", run: acceptCompletion },
    { key: "F8", run: nextDiagnostic },
    indentWithTab,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...searchKeymap,
  ]),
];
