import { EditorState, type Transaction, type TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { expect, test } from "vitest";
import { aligningDeclarations, newLine } from "./indentation";

function typed(keys: string): string {
  const view = {
    state: EditorState.create({ extensions: aligningDeclarations }),
    dispatch(...specs: (Transaction | TransactionSpec)[]) {
      view.state = view.state.update(...specs).state;
    },
  };
  for (const key of keys)
    if (key === "\n") newLine(view as EditorView);
    else view.dispatch(view.state.replaceSelection(key), { userEvent: "input.type" });
  return view.state.doc.toString();
}

test("a document that is typed with no indentation comes out as fmt lays it out", () => {
  const text = `posecode exercise "Squat"
  rig humanoid
  pose start = standing:
    knees: flex 5
  step "Down" 1s flow:
    knees: flex 90
    cue "A step down"
  step "Up" 1s flow:
    knees: flex 0
  repeat 3`;
  expect(typed(text.replace(/^ +/gm, ""))).toBe(text);
});
