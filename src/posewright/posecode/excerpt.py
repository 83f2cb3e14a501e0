"""A finding as a compiler shows one: the place, the line itself, and the repair under the fault."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width

from posewright.core.printable import printable
from posewright.posecode.findings import Finding

_WIDEST = 160  # Characters of a line that are shown


def excerpt(finding: Finding, severity: str, name: str, lines: Sequence[str]) -> str:
    """name, lines: the document's."""
    heading = printable(f"{name}:{finding.line}:{finding.column}: {severity}: {finding.message}")
    repair = printable(finding.repair)
    line = printable(lines[finding.line - 1]).replace("\t", " ").rstrip() if finding.line <= len(lines) else ""
    start, end = finding.column - 1, finding.end_column - 1
    if not line:
        return f"{heading}\n    {repair}"
    first = max(len(line) - len(line.lstrip()), start - _WIDEST // 2)
    last = first + _WIDEST
    carets = " " * _width(line[first:start]) + "^" * max(1, _width(line[start : min(end, last)]))
    return f"{heading}\n    {line[first:last]}\n    {carets} {repair}"


def _width(text: str) -> int:
    """In a terminal's cells."""
    return sum(0 if combining(character) else 1 + (east_asian_width(character) in "WF") for character in text)
