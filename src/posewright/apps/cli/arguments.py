"""Kinds of argument that several commands take."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from cyclopts import Parameter

from posewright.core.errors import PosewrightError


def _no_unknown_option(_: object, value: str | list[str]) -> None:
    for word in [value] if isinstance(value, str) else value:
        if word.startswith("-") and word != "-":
            raise ValueError(f"There is no option {word}. For a file of that name, write ./{word}")


MAY_BE_STANDARD_INPUT = Parameter(allow_leading_hyphen=True, validator=_no_unknown_option)


def with_folders_opened(names: Iterable[str]) -> list[str]:
    """A folder stands for the .posecode files under it that are not hidden, with 2 before 10."""
    return [each for name in names for each in (_documents(Path(name)) if os.path.isdir(name) else [name])]  # noqa: PTH112


def _documents(folder: Path) -> list[str]:
    within = (path.relative_to(folder) for path in folder.rglob("*.posecode"))
    found = [str(folder / path) for path in within if not any(part.startswith(".") for part in path.parts)]
    if not found:
        raise PosewrightError(f"{folder} is a folder with no .posecode file; name a file")
    return sorted(found, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name))
