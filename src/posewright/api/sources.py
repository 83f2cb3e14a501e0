"""From the name of a source to its text."""

import os
import re
import sys
from pathlib import Path

from posewright.api.examples import PREFIX, example_names, example_text
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_DOCUMENT_BYTES
from posewright.core.text import decoded, reading, text_of
from posewright.motion.gait.builtin_files import builtin_files

Source = str | os.PathLike[str]

_MOTIONS = (".bvh", ".bvh.gz", ".gait.json")
_TABLES = (".csv", ".tsv")
_ROBOT_HEADER = re.compile(r"root[\W_]*translate", re.IGNORECASE)
_WIDE = 30  # Cells. No table of a stride's angles has so many without a header to name them.


def read_source(source: Source) -> tuple[str, str]:
    """The name to show for a source, and its text. A path object is always a file."""
    if isinstance(source, str):
        if source.startswith(PREFIX):
            return source, example_text(source)
        if source == "-":
            if sys.stdin is None:
                raise PosewrightError("standard input is closed; name a file instead")
            return "<stdin>", decode(sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1), "standard input")
        if "\n" in source:
            return "<text>", source
    name = os.fspath(source)
    if way_out := _mistaken(name):
        raise PosewrightError(way_out)
    with reading(name), Path(name).open("rb") as file:
        return name, decode(file.read(MAX_DOCUMENT_BYTES + 1), name)


def is_robot_csv(name: str) -> bool:
    """Whether a file is meant as a Unitree G1 clip. A table of a stride's angles is a .csv too, so its start tells."""
    if not name.lower().endswith(_TABLES) or not os.path.isfile(name):  # noqa: PTH113 (Path.is_file can raise)
        return False
    with reading(name), Path(name).open("rb") as file:
        opening = decoded(file.read(16_384))
    if _ROBOT_HEADER.search(opening):
        return True
    rows = (re.findall(r'[^\s,;|"]+', line) for line in opening.split("\n"))
    first = next((cells for cells in rows if len(cells) >= _WIDE), None)
    return first is not None and sum(cell.lstrip("+-.\u2212")[:1].isdigit() for cell in first) >= _WIDE


def _mistaken(name: str) -> str | None:
    """What to say of a name that was meant as something other than a document's file."""
    path = Path(name)
    if name.startswith("gait:") or name.lower().endswith(_MOTIONS) or is_robot_csv(name):
        return f'{name} is not Posecode; "posewright animate --report" and "posewright gate --motion" measure a motion'
    if not os.path.lexists(name):
        built_in = dict.fromkeys(example_names(), PREFIX) | dict.fromkeys(builtin_files(), "gait:")
        if path.stem in built_in:
            return f'{name} does not exist; for the built-in one, write "{built_in[path.stem]}{path.stem}"'
    elif path.suffix.lower() in _TABLES and path.is_file() and path.stat().st_size:
        way_out = 'if it holds a stride\'s angles, "posewright gait fit" makes a gait of it to animate'
        return f"{name} is a table, and not a Unitree G1 clip; {way_out}"
    return None


def decode(data: bytes, name: str) -> str:
    """A document's text. `name` is for the error."""
    start = '"posewright examples squat" prints a document to start from'
    return text_of(data, name, MAX_DOCUMENT_BYTES, "a Posecode document", if_empty=start)
