"""A report for a terminal. Each fault begins with its file and line, so that editors can jump to it."""

from posewright.core.printable import printable
from posewright.core.report import Report, Verdict
from posewright.gates.writers.wording import headline, in_line_order, summary_row


def fault_lines(verdict: Verdict, source: str, severity: str) -> list[str]:
    """Advice that several faults share is given once, after the last of them."""
    faults, lines = in_line_order(verdict.faults), []
    for fault, following in zip(faults, [*faults[1:], None], strict=False):
        place = f"{source}:{fault.line}" if fault.line else source
        lines.append(printable(f"{place}: {severity}: {fault.message}"))
        if following is None or following.advice != fault.advice:
            lines.append(f"    {fault.advice}")
    return lines


def report_text(report: Report) -> str:
    lines = [line for verdict in report.verdicts for line in fault_lines(verdict, report.source, verdict.status)]
    lines.append(printable(f"{report.source}: {headline(report)}"))
    for title, worst, limit, status in map(summary_row, report.verdicts):
        amount, unit = worst.split()
        lines.append(f"    {status:<4}  {title:<18}{amount:>6} {unit:<8} limit {limit}")
    return "\n".join(lines)
