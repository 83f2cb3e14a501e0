/** Decorations that are given from outside, and that move with the text until they are given again. */

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { type Analysis, rangeOf, type Section } from "./analysis";

function given() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((each) => each.is(set))?.value ?? marks.map(changes),
    provide: (own) => EditorView.decorations.from(own),
  });
  return { set, field };
}

const colours = given();
const bar = given();

export const marks = [colours.field, bar.field];

export function colouring(doc: Text, tokens: Analysis["tokens"]): StateEffect<DecorationSet> {
  const ranges = tokens.flatMap((token) => {
    const { from, to } = rangeOf(doc, token);
    return from < to ? [Decoration.mark({ class: `word-${token.kind}`, inclusiveEnd: true }).range(from, to)] : [];
  });
  return colours.set.of(Decoration.set(ranges, true));
}

/** A bar beside the lines of one section. */
export function barring(doc: Text, section?: Section): StateEffect<DecorationSet> {
  const lines = [];
  for (let line = section?.line ?? 1; line <= Math.min(section?.end_line ?? 0, doc.lines); line++) {
    lines.push(Decoration.line({ class: "current-step" }).range(doc.line(line).from));
  }
  return bar.set.of(Decoration.set(lines));
}
