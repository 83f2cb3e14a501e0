/** The fan of approaches, on the floor and in words. */

import { RefreshCw, X } from "lucide-preact";
import { Button, Section, StatusIcon } from "../ui/controls";
import { counted, sentence } from "../ui/words";
import { floorPath, Pace } from "./Preview";
import {
  approach,
  fan,
  fanIsStale,
  fanning,
  forced,
  hideCoverage,
  measureCoverage,
  obstacles,
  placed,
  previewing,
  type Verdict,
  way,
} from "./rehearsal";
import { editor } from "./state";

const KINDS = { works: "Work", fails: "Fail", outside: "Outside the pivot's limits" };
const MOST_LISTED = 3;

function kindOf({ allowed, faults }: Verdict): keyof typeof KINDS {
  return !allowed ? "outside" : faults.length ? "fails" : "works";
}

/** Those at the preview's pace, for both paces at once would hide each other. */
function atThisPace(): Verdict[] {
  return fan.value?.verdicts.filter((each) => each.way.run === way.value.run) ?? [];
}

function among(): string {
  const { length } = obstacles.value;
  return length ? `Tried with ${counted(length, "cube")} of "${placed.value?.name}".` : "Tried with no cubes.";
}

function watch(verdict: Verdict): void {
  forced.value = "";
  approach(verdict.way);
  previewing.value = true;
}

export function FanPaths() {
  const pen = editor.scenery.pen.follow();
  return (
    <g class={`fan ${fanIsStale.value || previewing.value ? "faded" : ""}`}>
      {atThisPace().map((verdict, index) => {
        const points = floorPath(verdict);
        const [line, { degrees, offset }] = [pen.line(...points), verdict.way];
        return (
          <g key={index} class={kindOf(verdict)} onPointerDown={() => watch(verdict)}>
            <title>{`${degrees}°, ${offset} m aside: ${verdict.faults.join("; ") || "it works"}`}</title>
            <path class="reach" d={line} />
            <path d={line} />
            <path class="start-dot" d={pen.line(points[0], points[0])} />
          </g>
        );
      })}
    </g>
  );
}

export function CoverageCard() {
  if (!fan.value) return null;
  const { passed, works, allowed } = fan.value;
  const verdicts = atThisPace();
  const failures = verdicts.filter((each) => kindOf(each) === "fails");
  const actions = (
    <>
      <Button label="Measure again" icon={RefreshCw} look="icon" disabled={fanning.value} onClick={measureCoverage} />
      <Button label="Hide the coverage" icon={X} look="icon" onClick={hideCoverage} />
    </>
  );
  return (
    <div class="card coverage">
      <Section title="Approach coverage" actions={actions}>
        <output class="row" aria-label="Coverage verdict">
          <StatusIcon status={fanIsStale.value ? "note" : passed ? "pass" : "fail"} />
          {works} of {allowed} work, at both paces
        </output>
        {!previewing.value && <Pace />}
        <dl>
          {Object.entries(KINDS).map(([kind, words]) => (
            <div class={`row ${kind}`} key={kind}>
              <dt>{words}</dt>
              <dd class="end">{verdicts.filter((each) => kindOf(each) === kind).length}</dd>
            </div>
          ))}
        </dl>
        {failures.length > 0 && (
          <div class="list">
            {failures.slice(0, MOST_LISTED).map((verdict, index) => (
              <button
                type="button"
                class="item"
                key={index}
                title={verdict.faults.join("; ")}
                onClick={() => watch(verdict)}
              >
                <span class="faint">{Math.round(verdict.way.degrees)}°</span>
                <span class="clipped">{sentence(verdict.faults[0])}</span>
              </button>
            ))}
          </div>
        )}
        <p class="note">
          {fanIsStale.value
            ? "The primitive, its clips or its cubes have changed since this was measured."
            : `${among()} Click a path to watch it.`}
        </p>
      </Section>
    </div>
  );
}
