"""A report for a terminal. Each fault begins with its file and line, so that editors can jump to it."""

from collections.abc import Iterator

from posewright.core.printable import columns, printable
from posewright.core.report import Report, Verdict
from posewright.gates.writers.wording import Section, closing_sections, headline, in_line_order, summary_row


def fault_lines(verdict: Verdict, source: str, severity: str | None = None) -> list[str]:
    """Advice that several faults share is given once, after the last of them. severity: by default, each fault's."""
    faults, lines = in_line_order(verdict.faults), []
    for fault, following in zip(faults, [*faults[1:], None], strict=False):
        place = f"{source}:{fault.line}" if fault.line else source
        lines.append(printable(f"{place}: {severity or verdict.severity(fault)}: {fault.message}"))
        if following is None or following.advice != fault.advice:
            lines.append(printable(f"    {fault.advice}"))
    return lines


def report_text(report: Report) -> str:
    """A character's report gives its background first, so that the findings and the verdict stay on the screen."""
    sections = list(closing_sections(report))
    unseen = [Section("Not looked at", [f"{verdict.title}: {verdict.unseen}" for verdict in report.verdicts])]
    lines = [line for section in (sections and unseen + sections) for line in _section(section)]
    for verdict in report.verdicts:
        lines += fault_lines(verdict, report.source if verdict.blame == "motion" else report.character)
    lines.append(printable(f"{report.source}: {headline(report)}"))
    rows = [summary_row(verdict) for verdict in report.verdicts]
    width = max(len(title) for title, *_ in rows) + 1
    for title, worst, limit, status in rows:
        amount, _, unit = worst.partition(" ")
        limit = limit if limit.startswith("at least") or not limit else f"limit {limit}"
        lines.append(f"    {status:<4}  {title:<{width}}{amount:>6} {unit:<8} {limit}".rstrip())
    return "\n".join(lines)


def _section(section: Section) -> Iterator[str]:
    yield section.title
    yield from (printable(f"    {item}") for item in section.items)
    yield from map(printable, columns([section.headings, *section.rows] if section.headings else [], "    "))
    yield ""
