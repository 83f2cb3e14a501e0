"""Messages for a person, in colour where there is a terminal."""

import os
import re
import sys
from typing import TextIO

from posewright.core.printable import counted, printable

_COLOURS = {"error": 31, "fail": 31, "warning": 33, "hint": 36, "note": 36}
_SEVERITY = re.compile(rf"^(\S.*?: )?({'|'.join(_COLOURS)}):", re.MULTILINE)


def show(text: str, stream: TextIO) -> None:
    text = "\n".join(map(printable, text.split("\n")))
    if stream.isatty() and not os.environ.get("NO_COLOR"):
        text = _SEVERITY.sub(lambda found: f"{found[1] or ''}\x1b[1;{_COLOURS[found[2]]}m{found[2]}:\x1b[0m", text)
    print(text, file=stream, flush=True)


def complain(message: str) -> None:
    show(f"error: {message}", sys.stderr)


def summary(name: str, counts: dict[str, int]) -> str:
    """The last line of a check. counts: of findings, by severity."""
    totals = [counted(count, severity) for severity, count in counts.items() if count]
    fails = counts["error"] or counts.get("extension")
    return f"{name}: {', '.join(totals if fails else ['valid', *totals])}"
