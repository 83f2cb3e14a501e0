"""From the name of a source to its text."""

import os
import sys
from pathlib import Path

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_DOCUMENT_BYTES
from posewright.core.text import reading, text_of
from posewright.motion.gait.builtin_files import builtin_files
from posewright.sources.examples import PREFIX, example_names, example_text
from posewright.sources.names import GAIT_PREFIX, TABLE_SUFFIXES, Source, is_bvh, is_robot_csv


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


def _mistaken(name: str) -> str | None:
    """What to say of a name that was meant as something other than a document's file."""
    path = Path(name)
    if name.startswith(GAIT_PREFIX) or name.lower().endswith(".gait.json") or is_bvh(name) or is_robot_csv(name):
        return f'{name} is not Posecode; "posewright animate --report" and "posewright gate --motion" measure a motion'
    if not os.path.lexists(name):
        built_in = dict.fromkeys(example_names(), PREFIX) | dict.fromkeys(builtin_files(), GAIT_PREFIX)
        if path.stem in built_in:
            return f'{name} does not exist; for the built-in one, write "{built_in[path.stem]}{path.stem}"'
    elif path.suffix.lower() in TABLE_SUFFIXES and path.is_file() and path.stat().st_size:
        way_out = 'if it holds a stride\'s angles, "posewright gait fit" makes a gait of it to animate'
        return f"{name} is a table, and not a Unitree G1 clip; {way_out}"
    return None


def decode(data: bytes, name: str) -> str:
    """A document's text. `name` is for the error."""
    start = '"posewright examples squat" prints a document to start from'
    return text_of(data, name, MAX_DOCUMENT_BYTES, "a Posecode document", if_empty=start)
