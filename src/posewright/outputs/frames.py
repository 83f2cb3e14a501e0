"""A name that stands for numbered PNG files, such as frames/squat-%04d.png."""

import re
from pathlib import Path

_NUMBER = re.compile(r"%(0[1-9])?d(?![A-Za-z])")


def is_sequence(path: Path) -> bool:
    return path.suffix.lower() == ".png" and _NUMBER.search(path.name) is not None


def format_of(path: Path) -> str:
    """Its suffix; or, for a sequence, that of the archive which would hold the same frames."""
    return ".zip" if is_sequence(path) else path.suffix.lower()


def frame_path(path: Path, number: int) -> Path:
    return path.with_name(_NUMBER.sub(lambda found: found[0] % number, path.name))
