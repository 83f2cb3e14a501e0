import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { search } from "@codemirror/search";
import { Annotation, type ChangeSpec } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLineGutter, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Analysis, Problem, Section } from "./analysis";
import { assistance, diagnosticOf } from "./assistance";
import { keys } from "./keys";
import { barring, colouring, marks } from "./marks";
import "./editor.css";

const TYPING_PAUSE_MS = 800; // After which more typing is another step to undo
const fromOutside = Annotation.define<boolean>();

interface EditorProps {
  text: string;
  /** It is shown once it is of this text. */
  analysis: Analysis | null;
  /** In place of the analysis's own diagnostics */
  problems?: Problem[];
  /** Marked with a bar */
  current?: Section;
  /** `group` is for `History.edit`: it is the same through one run of typing. */
  onEdit(text: string, group: object): void;
  /** The user has typed, or moved the cursor. */
  onCursor?(line: number): void;
  onReady?(view: EditorView): void;
}

/** A Posecode editor. Its owner holds the text and its history. */
export function Editor(props: EditorProps) {
  const { text, analysis, problems = analysis?.diagnostics, current } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);
  const now = useRef(props);
  now.current = props;

  useLayoutEffect(() => {
    let run = { until: 0 };
    const tell = ({ transactions, docChanged, selectionSet, state }: ViewUpdate) => {
      if (transactions.some((each) => each.annotation(fromOutside))) return;
      if (docChanged) {
        const typed = transactions.every(
          (each) => each.isUserEvent("input.type") || each.isUserEvent("delete.backward"),
        );
        if (!typed || Date.now() > run.until) run = { until: 0 };
        if (typed) run.until = Date.now() + TYPING_PAUSE_MS;
        now.current.onEdit(state.doc.toString(), run);
      }
      if (docChanged || selectionSet) now.current.onCursor?.(state.doc.lineAt(state.selection.main.head).number);
    };
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: text,
      extensions: [
        [lintGutter(), lineNumbers(), highlightActiveLineGutter(), drawSelection(), search({ top: true })],
        [marks, assistance, keys, EditorView.lineWrapping, EditorView.updateListener.of(tell)],
        EditorView.contentAttributes.of({ "aria-label": "Posecode" }),
      ],
    });
    editor.current = view;
    props.onReady?.(view);
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    const shown = view?.state.doc.toString() ?? text;
    if (!view || shown === text) return;
    const { changes, anchor } = difference(shown, text);
    view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, annotations: fromOutside.of(true) });
  }, [text]);

  const fresh = analysis?.text === text;
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !fresh) return;
    const { doc } = view.state;
    const diagnostics = (problems ?? []).map((problem) => diagnosticOf(doc, text, problem));
    view.dispatch(setDiagnostics(view.state, diagnostics), { effects: colouring(doc, analysis.tokens) });
  }, [analysis, problems, fresh]);

  useLayoutEffect(() => {
    if (fresh) editor.current?.dispatch({ effects: barring(editor.current.state.doc, current) });
  }, [current, fresh]);

  useLayoutEffect(() => {
    // A list of problems that grows under the editor must not cover the line being typed.
    if (editor.current?.hasFocus) editor.current.dispatch({ scrollIntoView: true });
  }, [analysis]);

  return <div class="editor" ref={host} />;
}

/** Select whole lines, without telling `onCursor`. */
export function selectLines(view: EditorView, first: number, last = first): void {
  const { doc } = view.state;
  const [top, bottom] = [first, last].map((line) => doc.line(Math.min(line, doc.lines)));
  const selection = { anchor: bottom.to, head: top.from + Math.max(top.text.search(/\S/), 0) };
  const effects = EditorView.scrollIntoView(top.from, { y: "center" });
  view.dispatch({ selection, effects, annotations: fromOutside.of(true) });
}

/** One change from one text to another, so that marks on the rest stay put. */
function difference(before: string, after: string): { changes: ChangeSpec; anchor: number } {
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // Where the two overlap the change could be anywhere in between. A line's end is where Enter was pressed.
  const lineEnd = after.lastIndexOf("\n", from);
  if (lineEnd >= shorter - tail) from = lineEnd;
  tail = Math.min(tail, shorter - from);
  const anchor = after.length - tail;
  return { changes: { from, to: before.length - tail, insert: after.slice(from, anchor) }, anchor };
}
