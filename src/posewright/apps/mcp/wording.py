"""Findings for a reader who cannot see: which line, what was measured, and what to change."""

from collections.abc import Iterator, Sequence

import posewright as pw
from posewright.core.printable import counted, printable
from posewright.core.report import Report, Verdict
from posewright.gates.writers.wording import amount_of, headline, limit_of, summary_row, time_of, worst_first
from posewright.posecode.syntax import split_lines

_MOST_FINDINGS = 40  # Of a document
_MOST_FAULTS = 6  # Of one measure


def checked_text(checked: pw.Checked) -> str:
    lines = split_lines(checked.text)
    kinds = {"error": checked.errors, "warning": checked.warnings, "hint": checked.hints}
    found = [(severity, finding) for severity, findings in kinds.items() for finding in findings]
    totals = ", ".join(counted(len(findings), severity) for severity, findings in kinds.items() if findings)
    said = [f"{'Not valid' if checked.errors else 'Valid'}: {totals or 'no findings'}."]
    for severity, finding in found[:_MOST_FINDINGS]:
        said += ["", f"{severity.upper()}{_where(finding.line, lines)}", f"  Found: {finding.message}"]
        said += [f"  Change: {finding.repair}"] * bool(finding.repair)
    if len(found) > _MOST_FINDINGS:
        said += ["", f"{len(found) - _MOST_FINDINGS} more are left out; mend these and check again."]
    return "\n".join(map(printable, said))


def report_text(report: Report, document: str = "") -> str:
    """document: the text that the report's lines refer to."""
    said = [headline(report)]
    for verdict in sorted(report.verdicts, key=lambda verdict: verdict.status):
        said += _faults(verdict, report, split_lines(document))
    said += ["", "The worst of each measure:"]
    for verdict in report.verdicts:
        title, worst, limit, status = summary_row(verdict)
        said.append(f"- {title}: {status}" + (f", {worst} against {limit}" if worst else f". {verdict.unseen}"))
    return "\n".join(map(printable, said))


def _faults(verdict: Verdict, report: Report, lines: Sequence[str]) -> Iterator[str]:
    faults = worst_first(verdict)
    for fault in faults[:_MOST_FAULTS]:
        bound = verdict.bound(fault)
        figures = f"{amount_of(fault.amount, bound)} against {limit_of(bound)}; {time_of(fault, report.fps)}"
        yield from ("", f"{verdict.severity(fault).upper()} ({verdict.gate}){_where(fault.line, lines)}")
        yield from (f"  Measured: {fault.message} ({figures})", f"  Cause or remedy: {fault.advice}")
    if len(faults) > _MOST_FAULTS:
        yield f"  ({len(faults) - _MOST_FAULTS} smaller findings of {verdict.gate} are left out.)"


def _where(line: int | None, lines: Sequence[str]) -> str:
    written = lines[line - 1].strip()[:160] if line and line <= len(lines) else ""
    return f" on line {line}" * bool(line) + f": {written}" * bool(written)
