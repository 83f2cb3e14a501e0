"""A report as Markdown."""

import re
from collections.abc import Iterable, Sequence

from posewright.core.printable import printable
from posewright.core.report import Report
from posewright.gates.writers.wording import (
    FAULT_HEADINGS,
    SUMMARY_HEADINGS,
    Section,
    closing_sections,
    fault_rows,
    headline,
    summary_row,
)

_MARKUP = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])")  # An underscore inside a word is no emphasis.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def report_markdown(report: Report) -> str:
    blocks = [
        f"# {literal(report.motion)}",
        literal(headline(report) + f" Lines are those of {report.source}." * bool(report.frame_count)),
        _table(SUMMARY_HEADINGS, map(summary_row, report.verdicts)),
    ]
    for verdict in report.verdicts:
        if verdict.faults:
            blocks += [f"## {verdict.title}", _table(FAULT_HEADINGS, fault_rows(verdict, report.fps))]
    blocks += ["## Not measured", "\n".join(f"- **{v.title}.** {literal(v.unseen)}" for v in report.verdicts)]
    blocks += [block for section in closing_sections(report) for block in section_blocks(section)]
    return "\n\n".join(blocks) + "\n"


def section_blocks(section: Section) -> list[str]:
    listed = "\n".join(f"- {literal(item)}" for item in section.items)
    return [f"## {section.title}", _table(section.headings, section.rows) if section.headings else listed]


def literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(map(literal, row))} |" for row in (headings, ["---"] * len(headings), *rows))
