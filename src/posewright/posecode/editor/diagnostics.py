"""Findings as an editor shows them: each with its severity, and its repair as changes to the text."""

from dataclasses import dataclass
from typing import Literal

from posewright.posecode.editor.changes import Change
from posewright.posecode.findings import Edit, Finding
from posewright.posecode.parser import Parsed
from posewright.posecode.syntax import split_lines

Severity = Literal["error", "warning", "hint"]


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    changes: tuple[Change, ...]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    severity: Severity
    line: int
    column: int
    end_column: int  # Just past the span
    message: str  # What is wrong
    repair: str  # What to do about it
    fixes: tuple[Fix, ...] = ()  # Any one of them makes the repair.


def diagnostics(parsed: Parsed, text: str) -> tuple[Diagnostic, ...]:
    """In the order of the text."""
    lines = split_lines(text)
    kinds: dict[Severity, tuple[Finding, ...]] = {
        "error": parsed.errors,
        "warning": parsed.warnings,
        "hint": parsed.hints,
    }
    found = [
        Diagnostic(severity, each.line, each.column, each.end_column, each.message, each.repair, _fixes(each, lines))
        for severity, findings in kinds.items()
        for each in findings
    ]
    return tuple(sorted(found, key=lambda each: (each.line, each.column)))


def _fixes(finding: Finding, lines: list[str]) -> tuple[Fix, ...]:
    edit = finding.fix
    if edit is None:
        return ()
    old = lines[edit.line - 1][edit.column - 1 : edit.end_column - 1] if edit.line <= len(lines) else ""
    return (Fix(_title(edit, old), (Change.of(edit),)),)


def _title(edit: Edit, old: str) -> str:
    new = edit.text.strip()
    if not new:
        return f"Remove {old}"
    if not old:
        return f"Add {new.splitlines()[0]}"
    return "Split into two lines" if "\n" in new else f"Change {old[:40]} to {new[:40]}"
