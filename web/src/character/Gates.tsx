import { CircleAlert, ShieldCheck, X } from "lucide-preact";
import type { Allowance, VerdictData as Verdict } from "../server/wire";
import { Button, Checkbox, Empty, Section, type Status, StatusIcon } from "../ui/controls";
import { capitalised, counted, sentence } from "../ui/words";
import { pointsOf } from "../world/space";
import {
  finding,
  gating,
  REST,
  runGates,
  setAllowed,
  setUnseenSupport,
  source,
  unseenSupport,
  verdicts,
} from "./playing";
import { performer, visit } from "./showing";
import { bound, settings } from "./state";

const ORDER: Status[] = ["fail", "note", "pass", "skip"];
const MOST_FINDINGS = 40; // Of one gate; its report has all.

export function Gates() {
  const [found, busy, refusal] = [verdicts.value, gating.busy.value, gating.failure.value?.error];
  const count = (status: Status) => found?.filter((verdict) => verdict.status === status).length ?? 0;
  return (
    <>
      <header class="view-bar gates-bar">
        <h2>Gates</h2>
        <span class="faint clipped grow">{found && `${count("pass")} passed, ${count("fail")} failed`}</span>
        <Button label={busy ? "Running…" : "Run gates"} disabled={!bound.value || busy} onClick={runGates} />
      </header>
      {found ? (
        <div class="scrolls gates">
          {ORDER.flatMap((status) => found.filter((verdict) => verdict.status === status)).map((verdict) => (
            <Gate key={verdict.title} verdict={verdict} />
          ))}
        </div>
      ) : refusal ? (
        <Empty icon={CircleAlert} title="The gates did not run">
          {refusal.message}.
        </Empty>
      ) : (
        <Empty icon={ShieldCheck} title={busy ? "Measuring…" : "Not measured yet"}>
          The gates look for torn skin, unlikely joints, limbs that pass through each other, sliding, floating and pops.
          {source.value === REST && " Choose a motion first, for most faults show only in one."}
        </Empty>
      )}
      {source.value !== REST && (
        <div class="card">
          <Section title="Support">
            <Checkbox
              label="It hangs, swims or sits on something unseen"
              checked={unseenSupport.value}
              onChange={setUnseenSupport}
            />
          </Section>
        </div>
      )}
      <Allowed />
    </>
  );
}

function Allowed() {
  const { allowed } = settings.value;
  if (!allowed.length) return null;
  return (
    <div class="card">
      <Section title="Allowed overlaps">
        {allowed.map((pair, index) => (
          <div class="row" key={index}>
            <span class="clipped grow" title={pair.reason}>
              {named(pair)}
            </span>
            <Button
              label={`Stop allowing ${named(pair)}`}
              icon={X}
              look="icon"
              onClick={() => setAllowed(allowed.toSpliced(index, 1))}
            />
          </div>
        ))}
      </Section>
    </div>
  );
}

function named({ first, second }: Allowance): string {
  return `${first} and ${second}`;
}

function AllowButton({ pair }: { pair: Allowance }) {
  return (
    <div class="allow">
      <Button
        label="Allow this overlap"
        hint={`${named(pair)} are meant to touch`}
        onClick={() => setAllowed([...settings.peek().allowed, pair])}
      />
    </div>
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
        {faults.slice(0, MOST_FINDINGS).map((fault, index) => [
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
          </button>,
          fault === finding.value && fault.overlap && <AllowButton key="allow" pair={fault.overlap} />,
        ])}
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
