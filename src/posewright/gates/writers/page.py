"""A report as one HTML file that loads nothing else."""

from collections.abc import Iterable, Sequence
from html import escape

from posewright.core.printable import printable
from posewright.core.report import Report
from posewright.gates.writers.wording import FAULT_HEADINGS, SUMMARY_HEADINGS, fault_rows, headline, summary_row

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 56rem; margin: 2.5rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; font-size: 1.15rem; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .45rem .9rem .45rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; }
th, li { font-size: .875rem; opacity: .8; }
td:nth-child(2) { white-space: nowrap; }
.pass td:last-child { color: light-dark(#17703a, #6fd394); }
.note td:last-child { color: light-dark(#8a5a00, #f0c060); font-weight: 600; }
.fail td:last-child { color: light-dark(#b3261e, #ff8a80); font-weight: 600; }
"""


def report_page(report: Report) -> str:
    title = _literal(report.motion)
    summary = (_row(summary_row(verdict), verdict.status) for verdict in report.verdicts)
    body = [
        f"<h1>{title}</h1>",
        f"<p>{_literal(headline(report))} Lines are those of <code>{_literal(report.source)}</code>.</p>",
        _table(SUMMARY_HEADINGS, summary),
    ]
    for verdict in report.verdicts:
        if verdict.faults:
            rows = (_row(row, "fault") for row in fault_rows(verdict, report.fps))
            body += [f"<h2>{verdict.title}</h2>", _table(FAULT_HEADINGS, rows)]
    unseen = "".join(f"<li><b>{verdict.title}.</b> {_literal(verdict.unseen)}</li>" for verdict in report.verdicts)
    head = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}: Posewright report</title>",
        f"<style>{_STYLE}</style>",
    ]
    return "\n".join([*head, *body, f"<h2>Not measured</h2>\n<ul>{unseen}</ul>\n</html>\n"])


def _literal(text: str) -> str:
    return escape(printable(text))


def _row(cells: Sequence[str], kind: str) -> str:
    return f'<tr class="{kind}">{"".join(f"<td>{_literal(cell)}</td>" for cell in cells)}</tr>'


def _table(headings: Sequence[str], rows: Iterable[str]) -> str:
    return "\n".join(
        ["<table>", f"<tr>{''.join(f'<th>{heading}</th>' for heading in headings)}</tr>", *rows, "</table>"]
    )
