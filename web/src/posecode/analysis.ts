/** What api/editing.py says of a text. Lines and columns count from 1, in code points. */

import type { Text } from "@codemirror/state";
import { call } from "../server/client";
import type * as wire from "../server/wire";

export type { Fix, Section } from "../server/wire";
export type Problem = Omit<wire.Diagnostic, "severity"> & {
  severity: wire.Diagnostic["severity"] | "failure" | "note";
};
export type Span = Pick<wire.Token, "line" | "column" | "end_column">;

export interface Analysis extends wire.Analysis {
  /** The text that all else here refers to */
  text: string;
}

export async function analyse(text: string): Promise<Analysis> {
  return { ...(await call("/posecode/analyse", { text })), text };
}

/** The editor counts UTF-16 units. A place past the end of its line or of the text is brought back to it. */
export function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  const { from, text } = doc.line(Math.max(line, 1));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}

export function rangeOf(doc: Text, { line, column, end_column }: Span): { from: number; to: number } {
  return { from: offsetOf(doc, line, column), to: offsetOf(doc, line, end_column) };
}

/** The body of a request about one place. */
export function placeOf(doc: Text, offset: number): { text: string; line: number; column: number } {
  const { number, from } = doc.lineAt(offset);
  return { text: doc.toString(), line: number, column: [...doc.sliceString(from, offset)].length + 1 };
}
