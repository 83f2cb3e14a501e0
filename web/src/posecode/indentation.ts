/** Indenting as it is typed, the way that `fmt` would. The parser reads any indentation alike. */

import { EditorState, type Text } from "@codemirror/state";
import type { Command } from "@codemirror/view";

const UNIT = "  ";
/** posecode/vocabulary.py's declarations, once the word is whole. They belong to the document, and not to a step. */
const DECLARATION = /^([ \t]*)(?:rig|prop|clip|pose|step|repeat)\s/;

/** A new line keeps the last one's indent, and goes in further under a heading. */
export const newLine: Command = (view) => {
  const { state } = view;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const opens = /^\s*(posecode\b|(step|pose)\b.*:\s*$)/.test(before);
  const indent = (before.match(/^\s*/)?.[0] ?? "") + (opens ? UNIT : "");
  view.dispatch(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: "input" });
  return true;
};

/** A line that has just become a declaration lines up with the first one above it. */
export const aligningDeclarations = EditorState.transactionFilter.of((typing) => {
  if (!typing.isUserEvent("input.type") && !typing.isUserEvent("input.complete")) return typing;
  const { doc, selection } = typing.startState;
  const line = typing.newDoc.lineAt(typing.newSelection.main.head);
  const indent = line.text.match(DECLARATION)?.[1];
  if (indent === undefined || DECLARATION.test(doc.lineAt(selection.main.head).text)) return typing;
  const insert = declarationIndent(typing.newDoc, line.number);
  return [typing, { changes: { from: line.from, to: line.from + indent.length, insert }, sequential: true }];
});

function declarationIndent(doc: Text, before: number): string {
  for (const text of doc.iterLines(1, before)) {
    const found = text.match(DECLARATION);
    if (found) return found[1];
  }
  return UNIT;
}
