import { ShieldCheck } from "lucide-preact";
import { Button, Empty, type Status, StatusIcon } from "../ui/controls";
import { capitalised, counted, sentence } from "../ui/words";
import { pointsOf } from "../world/space";
import type { Verdict } from "./data";
import { finding, gating, REST, runGates, source, verdicts, visit } from "./playing";
import { bound, performer } from "./state";

const ORDER: Status[] = ["fail", "note", "pass", "skip"];
const MOST_FINDINGS = 40; // Of one gate; its report has all.

export function Gates() {
  const found = verdicts.value;
  const count = (status: Status) => found?.filter((verdict) => verdict.status === status).length ?? 0;
  return (
    <>
      <header class="view-bar gates-bar">
        <h2>Gates</h2>
        <span class="faint clipped grow">{found && `${count("pass")} passed, ${count("fail")} failed`}</span>
        <Button
          label={gating.value ? "Running…" : "Run gates"}
          disabled={!bound.value || gating.value}
          onClick={runGates}
        />
      </header>
      {found ? (
        <div class="scrolls gates">
          {ORDER.flatMap((status) => found.filter((verdict) => verdict.status === status)).map((verdict) => (
            <Gate key={verdict.title} verdict={verdict} />
          ))}
        </div>
      ) : (
        <Empty icon={ShieldCheck} title={gating.value ? "Measuring…" : "Not measured yet"}>
          The gates look for holes, collapsed joints, limbs that pass through each other and feet that slide.
          {source.value === REST && " Choose a motion first, for most faults show only in one."}
        </Empty>
      )}
    </>
  );
}

function Gate({ verdict: { title, status, faults, unseen, blame } }: { verdict: Verdict }) {
  return (
    <details open={faults.length > 0}>
      <summary class="item">
        <StatusIcon status={status} />
        <span class="clipped">{title}</span>
        <small class="end">
          {faults.length ? counted(faults.length, "finding") : status === "skip" ? "Skipped" : ""}
        </small>
      </summary>
      <div class="list">
        {faults.slice(0, MOST_FINDINGS).map((fault, index) => (
          <button
            type="button"
            class="item tall finding"
            key={index}
            aria-current={fault === finding.value}
            onClick={() => visit(fault)}
          >
            <span>
              {sentence(fault.message)}
              {fault === finding.value && <small>{`Mend the ${blame}${fault.advice && `: ${fault.advice}`}`}</small>}
            </span>
          </button>
        ))}
        {faults.length > MOST_FINDINGS && <p class="note">The exported report has the rest.</p>}
        {!faults.length && <p class="note">{status === "skip" ? capitalised(unseen) : `Not looked at: ${unseen}`}</p>}
      </div>
    </details>
  );
}

/** The selected finding's place, while its frame is shown. For the viewport's `<svg class="layer">`. */
export function FindingMarks() {
  const { stage, playback, clip } = performer;
  stage.drawn.value;
  if (!finding.value) return null;
  const { frame, marks } = finding.value;
  if (frame !== null && frame !== Math.round(playback.time.value * (clip.value?.fps ?? 0))) return null;
  const points = pointsOf(marks).map((mark) => stage.project(mark));
  return (
    <g class="finding-marks">
      {points.map(({ x, y }, index) => (
        <circle key={index} cx={x} cy={y} r={points.length > 3 ? 3 : 6} />
      ))}
    </g>
  );
}
