/** Completion, hover and repairs. The server knows the language; this only shows what it says. */

import { autocompletion, type CompletionSource, startCompletion } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import { h, render } from "preact";
import { call } from "../server/client";
import { capitalised } from "../ui/words";
import { type Fix, offsetOf, type Problem, placeOf, rangeOf } from "./analysis";

const complete: CompletionSource = async (context) => {
  const { state, pos, explicit } = context;
  if (!explicit && !context.matchBefore(/[a-z][\w-]*$|[:=] $/)) return null;
  const place = placeOf(state.doc, pos);
  const found = await call("/posecode/complete", place);
  if (!found.length) return null;
  const { from, to } = rangeOf(state.doc, { ...found[0], line: place.line });
  // A word that is whole needs no list, which would take the Enter that is meant for a new line.
  if (!explicit && found.some(({ label }) => label === state.sliceDoc(from, to))) return null;
  const options = found.map(({ label, kind, detail, text }, index) => ({
    label,
    detail,
    type: kind,
    boost: Math.max(-index, -99),
    apply(view: EditorView, _: unknown, start: number, end: number) {
      const selection = { anchor: start + text.length };
      view.dispatch({
        changes: { from: start, to: end + to - pos, insert: text },
        selection,
        userEvent: "input.complete",
      });
      if (text.endsWith(" ")) startCompletion(view);
    },
  }));
  return { from, options };
};

const hover = hoverTooltip(async ({ state: { doc } }, offset) => {
  const found = await call("/posecode/hover", placeOf(doc, offset));
  if (!found) return null;
  const { from, to } = rangeOf(doc, found);
  const dom = Object.assign(document.createElement("div"), { className: "meaning" });
  render([h("code", null, found.title), ...found.paragraphs.map((paragraph) => h("p", null, paragraph))], dom);
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
});

export const assistance = [autocompletion({ override: [complete], icons: false }), hover];

/** `text` is what the fix was made for. It is not made to any other. */
export function repair(view: EditorView, text: string, fix: Fix): void {
  const { doc } = view.state;
  if (doc.toString() !== text) return;
  const changes = fix.changes.map(({ line, column, end_line, end_column, text: insert }) => ({
    from: offsetOf(doc, line, column),
    to: offsetOf(doc, end_line, end_column),
    insert,
  }));
  view.dispatch({ changes, selection: { anchor: changes[0].from }, userEvent: "input.repair", scrollIntoView: true });
}

const UNDERLINES = { error: "error", failure: "error", warning: "warning", note: "info", hint: "info" } as const;

export function diagnosticOf(doc: Text, text: string, problem: Problem): Diagnostic {
  return {
    ...rangeOf(doc, problem),
    severity: UNDERLINES[problem.severity],
    message: [problem.message, capitalised(problem.repair)].filter(Boolean).join("\n"),
    actions: problem.fixes.map((fix) => ({ name: fix.title, apply: (view) => repair(view, text, fix) })),
  };
}
