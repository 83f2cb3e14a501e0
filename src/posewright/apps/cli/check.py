"""`posewright check`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from json import dumps
from typing import TYPE_CHECKING, Annotated, Any

import posewright as pw
from posewright.api.examples import PREFIX, example_names
from posewright.apps.cli.arguments import MAY_BE_STANDARD_INPUT
from posewright.apps.cli.terminal import complain, show
from posewright.core.printable import counted
from posewright.posecode import Finding

if TYPE_CHECKING:
    from posewright.core.report import Report

JSON_VERSION = 1


def check(files: Annotated[list[str], MAY_BE_STANDARD_INPUT], /, *, json: bool = False, solve: bool = False) -> int:
    """Report every error, clamped angle and likely slip in Posecode documents, Smart Primitives and scenes.

    Args:
        files: Each a .posecode, .smart_primitive.json, .scene.json or .route.json file, example:NAME, or - for standard
            input.
        json: Print a line of JSON for each document, with its findings, and for Posecode its IR.
        solve: Also solve Posecode on the mannequin, and measure contacts, sliding, penetration and balance.
    """
    passes = [_world_passes(file, json) if _is_world(file) else _passes(file, json, solve) for file in files]
    return int(not all(passes))


def _is_world(file: str) -> bool:
    """The name alone settles it for Posecode, which then waits for no further import."""
    if not (file.lower().endswith(".json") or (file.startswith(PREFIX) and file[len(PREFIX) :] not in example_names())):
        return False
    from posewright.api.primitives import names_a_document

    return names_a_document(file)


def _world_passes(file: str, as_json: bool) -> bool:
    from posewright.api.primitives import KINDS, check_document
    from posewright.apps.cli.progress import working
    from posewright.world.documents.problems import Problem, located

    try:
        with working(f"Checking {file}"):
            checked = check_document(file)
        kind, errors, warnings = KINDS.get(type(checked.document)), checked.errors, checked.warnings
    except pw.PosewrightError as error:
        complain(str(error))
        if not as_json:
            return False
        kind, errors, warnings = None, (Problem("$", str(error), 1, 1),), ()
    if as_json:
        found = {"warnings": [asdict(each) for each in warnings], "errors": [asdict(each) for each in errors]}
        print(dumps({"version": JSON_VERSION, "file": file, "kind": kind, "ir": None, **found}), flush=True)
    else:
        by_severity = {"error": errors, "warning": warnings}
        lines = [
            f"{located(file, each)}{severity}: {each}" for severity in by_severity for each in by_severity[severity]
        ]
        show("\n".join([*lines, _summary(file, {key: len(each) for key, each in by_severity.items()})]), sys.stdout)
    return not errors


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
    show("\n".join([*checked.excerpts(*counts), _summary(checked.name, counts)]), sys.stdout)


def _summary(name: str, counts: dict[str, int]) -> str:
    totals = [counted(count, severity) for severity, count in counts.items() if count]
    return f"{name}: {', '.join(totals if counts['error'] else ['valid', *totals])}"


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
