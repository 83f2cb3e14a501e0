import { computed } from "@preact/signals";
import { Wrench } from "lucide-preact";
import type { Problem } from "../posecode/analysis";
import { repair } from "../posecode/assistance";
import { Button, StatusIcon } from "../ui/controls";
import { capitalised, counted } from "../ui/words";
import { editorView, onCursor, showLines } from "./linking";
import { analysis, measures, performer, solved } from "./state";

/** The worst first. An error stops the solve, and a failure or a note is measured on the solved motion. */
const STATUS = { error: "fail", failure: "fail", warning: "note", note: "note", hint: "hint" } as const;

/** What `check` finds, then what was measured on the solved motion. */
export const problems = computed<(Problem & { frame?: number | null })[]>(() => {
  if (!analysis.value) return [];
  const { text, diagnostics } = analysis.value;
  if (solved.value?.asked.what.text !== text) return diagnostics;
  const lines = text.split("\n");
  const whole = (line: number) => ({
    line,
    column: (lines[line - 1] ?? "").search(/\S|$/) + 1,
    end_column: Number.MAX_SAFE_INTEGER,
    fixes: [],
  });
  const faults = (measures.value?.faults ?? []).map(({ line, status, message, advice, frame }) => ({
    ...whole(line ?? 1),
    severity: status === "fail" ? ("failure" as const) : ("note" as const),
    message,
    repair: advice,
    frame,
  }));
  const notes = solved.value.notes.map((message) => ({ ...whole(1), severity: "hint" as const, message, repair: "" }));
  return [...diagnostics, ...faults, ...notes];
});

export function Problems() {
  const found = Object.keys(STATUS).flatMap((severity) => problems.value.filter((each) => each.severity === severity));
  const counts = Object.keys(STATUS)
    .map((severity) => [found.filter((each) => each.severity === severity).length, severity] as const)
    .filter(([count]) => count);
  const worst = STATUS[counts[0]?.[1] as keyof typeof STATUS] ?? "pass";
  return (
    <section class="problems" aria-label="Problems">
      <header class="row">
        {analysis.value && <StatusIcon status={worst} />}
        {analysis.value && (
          <h2>{counts.map(([count, severity]) => counted(count, severity)).join(", ") || "No problems"}</h2>
        )}
        {measures.value && !found.length && (
          <span class="faint clipped">Contacts hold, and nothing slides or sinks.</span>
        )}
      </header>
      {found.length > 0 && (
        <div class="list scrolls">
          {found.map((problem, index) => (
            <div class="problem" key={index}>
              <button type="button" class="item tall" onClick={() => goTo(problem)}>
                <StatusIcon status={STATUS[problem.severity]} />
                <span class="grow">
                  {problem.message}
                  <small>{capitalised(problem.repair)}</small>
                </span>
                <span class="faint line">Line {problem.line}</span>
              </button>
              {problem.fixes.map((fix) => (
                <Button
                  key={fix.title}
                  label={fix.title}
                  icon={Wrench}
                  onClick={() => editorView.value && repair(editorView.value, analysis.value?.text ?? "", fix)}
                />
              ))}
            </div>
          ))}
        </div>
      )}
    </section>
  );
}

function goTo({ line, frame }: (typeof problems.value)[number]): void {
  showLines(line);
  if (typeof frame === "number") performer.playback.seek(frame / (performer.clip.value?.fps ?? 1));
  else onCursor(line);
}
