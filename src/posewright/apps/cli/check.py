"""`posewright check`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from json import dumps
from typing import TYPE_CHECKING, Annotated, Any

import posewright as pw
from posewright.apps.cli.arguments import MAY_BE_STANDARD_INPUT
from posewright.apps.cli.terminal import complain, show
from posewright.core.printable import counted
from posewright.posecode import Finding

if TYPE_CHECKING:
    from posewright.core.report import Report

JSON_VERSION = 1


def check(files: Annotated[list[str], MAY_BE_STANDARD_INPUT], /, *, json: bool = False, solve: bool = False) -> int:
    """Report every error, clamped angle and likely slip in Posecode documents.

    Args:
        files: Each a .posecode file, example:NAME, or - for standard input.
        json: Print a line of JSON for each document, with its IR and its findings.
        solve: Also solve each on the mannequin, and measure contacts, sliding, penetration and balance.
    """
    failures = [not _passes(file, json, solve) for file in files]
    return int(any(failures))


def _passes(file: str, as_json: bool, solve: bool) -> bool:
    try:
        checked = pw.check(file)
        if not as_json:
            _show_findings(checked)
        report = _measured(checked) if solve and not checked.errors else None
    except pw.PosewrightError as error:
        complain(str(error))
        if as_json:
            _print_json(file, None, errors=[Finding(1, 1, 1, str(error))])
        return False
    if as_json:
        _print_json(checked.name, checked.ir, checked.errors, checked.warnings, checked.hints, report)
    elif report:
        from posewright.gates.writers.text import report_text

        show(report_text(report), sys.stdout)
    return not checked.errors and (report is None or report.passed)


def _show_findings(checked: pw.Checked) -> None:
    counts = {"error": len(checked.errors), "warning": len(checked.warnings), "hint": len(checked.hints)}
    totals = [counted(count, severity) for severity, count in counts.items() if count]
    summary = f"{checked.name}: {', '.join(totals if checked.errors else ['valid', *totals])}"
    show("\n".join([*checked.excerpts(*counts), summary]), sys.stdout)


def _measured(checked: pw.Checked) -> "Report":
    from posewright.apps.cli.progress import announce_compiling, working

    announce_compiling()
    with working("Solving and measuring"):
        return pw.animate(checked).report


def _print_json(
    file: str,
    ir: dict[str, Any] | None,
    errors: Sequence[Finding],
    warnings: Sequence[Finding] = (),
    hints: Sequence[Finding] = (),
    report: "Report | None" = None,
) -> None:
    result: dict[str, Any] = {"version": JSON_VERSION, "file": file, "ir": ir}
    for key, findings in (("warnings", warnings), ("errors", errors), ("hints", hints)):
        result[key] = [asdict(finding) for finding in findings]
    if report:
        from posewright.gates.writers.data import report_data

        result["report"] = report_data(report)
    print(dumps(result), flush=True)
