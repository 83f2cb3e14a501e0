"""From the name of a source to its text."""

import os
import sys
from pathlib import Path

from posewright.api.examples import PREFIX, example_names, example_text
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_DOCUMENT_BYTES
from posewright.posecode.decoding import decode

Source = str | os.PathLike[str]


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
    try:
        with Path(name).open("rb") as file:
            return name, decode(file.read(MAX_DOCUMENT_BYTES + 1), name)
    except FileNotFoundError:
        stem = Path(name).stem
        way_out = f'for the built-in one, write "{PREFIX}{stem}"' if stem in example_names() else "check the path"
        raise PosewrightError(f"{name} does not exist; {way_out}") from None
    except IsADirectoryError:
        raise PosewrightError(f"{name or '.'} is a folder; name a .posecode file") from None
    except OSError as error:
        raise PosewrightError(f"cannot read {name}: {error.strerror}") from None
