"""The solver's findings for a document. It runs in a process of its own, which an edit can stop at once."""

import asyncio
import json
import sys
from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from posewright.apps.lsp.page import Page

SOURCE = "posewright solver"
# With -P, no file in the editor's folder is taken for a module.
_COMMAND = (sys.executable, "-P", "-m", "posewright", "check", "--solve", "--json", "-")
_SEVERITIES = {"fail": types.DiagnosticSeverity.Warning, "note": types.DiagnosticSeverity.Information}


async def solver_diagnostics(page: Page) -> list[types.Diagnostic]:
    """On the mannequin. Cancelling it ends the process."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*_COMMAND, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        output, complaint = await process.communicate(page.draft.text.encode(errors="replace"))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    try:
        report = json.loads(output)["report"]
    except (ValueError, KeyError):
        *_, why = complaint.decode(errors="replace").strip().splitlines() or [f"status {process.returncode}"]
        message = f"the document could not be solved: {why.removeprefix('error: ')}"
        return [types.Diagnostic(page.whole_lines(1, 1), message, _SEVERITIES["fail"], source=SOURCE)]
    return list(_faults(page, report))


def _faults(page: Page, report: dict[str, Any]) -> Iterator[types.Diagnostic]:
    for gate, verdict in report["gates"].items():
        for fault in verdict["faults"]:
            span = page.whole_lines(fault["line"] or 1, fault["line"] or 1)
            message = f"{fault['message']}\n{fault['advice']}"
            yield types.Diagnostic(span, message, _SEVERITIES[fault["status"]], code=gate, source=SOURCE)
