import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { type Command, keymap } from "@codemirror/view";

/** A new line keeps the last one's indent, and goes in further under a heading. */
const newLine: Command = (view) => {
  const { state } = view;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const opens = /^\s*(posecode\b|(step|pose)\b.*:\s*$)/.test(before);
  const indent = (before.match(/^\s*/)?.[0] ?? "") + (opens ? "  " : "");
  view.dispatch(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: "input" });
  return true;
};

/** Undo is the document's own, and Mod-Enter plays, so neither is here. */
export const keys = [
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
