"""The words that every form of a report shares."""

from posewright.core.report import Reading, Report, Verdict

SUMMARY_HEADINGS = ("Measure", "Worst", "Limit", "Result")
FAULT_HEADINGS = ("Line", "Time", "Finding", "What to do")


def headline(report: Report) -> str:
    failed = [verdict.title.lower() for verdict in report.verdicts if verdict.status == "fail"]
    outcome = f"Failed: {', '.join(failed)}." if failed else "Passed."
    return f"{outcome} {report.frame_count:,} frames at {report.fps:g} fps, on {report.character}."


def summary_row(verdict: Verdict) -> tuple[str, ...]:
    return verdict.title, f"{verdict.worst:.1f} {verdict.unit}", f"{verdict.limit:g} {verdict.unit}", verdict.status


def in_line_order(readings: tuple[Reading, ...]) -> list[Reading]:
    return sorted(readings, key=lambda reading: (reading.line or 0, reading.frame))


def fault_rows(verdict: Verdict, fps: float) -> list[tuple[str, ...]]:
    return [
        (str(fault.line or ""), f"{fault.frame / fps:.2f} s", fault.message, fault.advice)
        for fault in in_line_order(verdict.faults)
    ]
