"""The words that every form of a report shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from posewright.core.printable import counted, listed
from posewright.core.report import Bound, Closing, Reading, Report, Verdict

SUMMARY_HEADINGS = ("Measure", "Worst", "Limit", "Result")
FAULT_HEADINGS = ("Line", "Time", "Finding", "Cause or remedy")
BLAMES = {"surface": "A fault of the surface", "rig": "A fault of the rig", "motion": "Seen in motion"}
TOO_FEW_LOOPS = "A clean bend cannot be reached from this rig without changing the surface topology"
_SHOWN = 3  # Of a region's bones


@dataclass(frozen=True)
class Section:
    """A list, or with headings a table."""

    title: str
    items: Sequence[str] = ()
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()


def headline(report: Report) -> str:
    failed = [verdict.title.lower() for verdict in report.verdicts if verdict.status == "fail"]
    outcome = f"Failed: {', '.join(failed)}." if failed else "Passed."
    if not report.frame_count:
        return f"{outcome} Only the rest pose of {report.character} was gated."
    return f"{outcome} {counted(report.frame_count, 'frame')} at {report.fps:g} fps, on {report.character}."


def amount_of(value: float, bound: Bound) -> str:
    digits = 0 if bound.unit in ("loops", "faults", "vertices", "faces") else 2 if bound.limit <= 0.1 else 1
    return f"{value:,.{digits}f} {bound.unit}"


def limit_of(bound: Bound) -> str:
    fails = "" if bound.fails is None else f", failing {'under' if bound.least else 'over'} {bound.fails:g}"
    return f"{'at least ' * bound.least}{bound.limit:g} {bound.unit}{fails}"


def worst_first(verdict: Verdict) -> list[Reading]:
    """Its faults: those that fail, then those that are noted, each with the farthest from its bound first."""
    return sorted(verdict.faults, key=lambda fault: (verdict.severity(fault), -excess(verdict, fault)))


def excess(verdict: Verdict, fault: Reading) -> float:
    """How far a fault is past the amount at which it fails, as a share of that."""
    bound = verdict.bound(fault)
    limit = bound.fails_at
    return (limit - fault.amount if bound.least else fault.amount - limit) / (limit or 1)


def summary_row(verdict: Verdict) -> tuple[str, ...]:
    if verdict.skipped:
        return verdict.title, "", "", verdict.status
    fault = next(iter(worst_first(verdict)), None)
    bound = verdict.bound(fault)
    return verdict.title, amount_of(fault.amount if fault else verdict.worst, bound), limit_of(bound), verdict.status


def in_line_order(readings: tuple[Reading, ...]) -> list[Reading]:
    return sorted(readings, key=lambda reading: (reading.line or 0, reading.frame or 0))


def time_of(reading: Reading, fps: float) -> str:
    return "at rest" if reading.frame is None else f"{reading.frame / fps:.2f} s"


def fault_rows(verdict: Verdict, fps: float) -> list[tuple[str, ...]]:
    return [(str(f.line or ""), time_of(f, fps), f.message, f.advice) for f in in_line_order(verdict.faults)]


def phases_gated(report: Report, closing: Closing) -> tuple[str, str]:
    """Those that were, and those that were not."""
    if not report.frame_count:
        return "The rest pose.", "Every phase of every motion."
    if len(closing.frames) == report.frame_count:
        return f"The rest pose, and all {report.frame_count:,} frames.", "The time between frames."
    phases = ", ".join(f"{report.phase(frame):.2f} (frame {frame})" for frame in closing.frames)
    rest = f"The other {report.frame_count - len(closing.frames):,} frames"
    return (
        f"The rest pose, and phases {phases}.",
        f"{rest}, but for the gates that follow the motion through time, such as sliding and pops.",
    )


def still_wrong(report: Report) -> list[str]:
    found = []
    for verdict in (verdict for verdict in report.verdicts if verdict.faults):
        fault, *others = worst_first(verdict)
        phase = "" if fault.frame is None or "phase" in fault.message else f" (phase {report.phase(fault.frame):.2f})"
        words = f"{verdict.title}: {fault.message}{phase}" + f", and {len(others)} more" * bool(others)
        found.append(
            f"{words}. {TOO_FEW_LOOPS}." if (verdict.gate, verdict.status) == ("joint_loops", "fail") else words
        )
    return found


def closing_sections(report: Report) -> Iterator[Section]:
    """What a gated character's report ends with."""
    if (closing := report.closing) is None:
        return
    for step in closing.steps:
        kinds = {"Measured": step.measured, "Decided": step.decided, "Unverified": step.unverified}
        yield Section(f"Step: {step.title}", [f"{kind}: {' '.join(lines)}" for kind, lines in kinds.items() if lines])
    bound_here = any(each.before is not None for each in closing.dominance)
    headings = ("Region", "Vertices", "Allowed", *(("Before the allow-list", "After") if bound_here else ("As bound",)))
    rows = [
        (
            d.region,
            f"{d.vertices:,}",
            listed(d.allowed, _SHOWN) or "any",
            *(shares_of(s) for s in (d.before, d.after) if s),
        )
        for d in closing.dominance
    ]
    yield Section("Dominant bones of each region", headings=headings, rows=rows)
    allowed = [f"{each.first} and {each.second}: {each.reason or 'no reason was given'}" for each in closing.allowed]
    yield Section("Pairs allowed to overlap", allowed or ["None."])
    gated, not_gated = phases_gated(report, closing)
    yield Section("Phases", [f"Gated: {gated}", f"Not gated: {not_gated}"])
    yield Section("Assumptions", closing.assumptions or ["None."])
    nothing = "Nothing that the gates measure." if report.frame_count else "Not known: no motion was gated."
    yield Section("What still reads wrong", still_wrong(report) or [nothing])


def shares_of(percentages: Mapping[str, float]) -> str:
    return listed([f"{bone} {share:g}%" for bone, share in percentages.items()], _SHOWN)
