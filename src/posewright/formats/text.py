"""A small text file, however its editor or spreadsheet saved it."""

import codecs
import re
from pathlib import Path

from posewright.core.errors import PosewrightError

_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def read_text(path: Path, most_bytes: int, kind: str) -> str:
    """Its lines end in a line feed. kind: what the file should be, for errors, such as "a CSV table"."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise PosewrightError(f"{path} does not exist; check the path") from None
    except OSError as error:
        raise PosewrightError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise PosewrightError(f"{path} is too large: {kind} is at most {most_bytes:,} bytes")
    text = decoded(data)
    if _CONTROL.search(text):
        raise PosewrightError(f"{path} is a binary file; save it as {kind}, in plain text")
    if not text.strip():
        raise PosewrightError(f"{path} is empty; it should be {kind}")
    return text


def decoded(data: bytes) -> str:
    """Its lines end in a line feed."""
    try:
        text = data.decode(_encoding(data[:4096]))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    text = text.rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if high_bytes.count(0) > 0.9 * len(high_bytes):
            return encoding
    return "utf-8-sig"
