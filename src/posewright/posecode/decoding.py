"""A document's bytes to text, however its editor saved it."""

import codecs
import re

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_DOCUMENT_BYTES

_MARKS = (  # UTF-32 comes first, for its little-endian mark begins with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_END_OF_FILE = "\x1a"  # Some Windows tools end a text file with it.


def decode(data: bytes, name: str) -> str:
    """`name` is for the error."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise PosewrightError(f"{name} is too large: a Posecode document is at most {MAX_DOCUMENT_BYTES:,} bytes")
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding).removesuffix(_END_OF_FILE)
        except UnicodeDecodeError:
            continue
        if not text.strip():
            raise PosewrightError(f'{name} is empty; "posewright examples squat" prints a document to start from')
        if not _CONTROL.search(text):
            return text
    raise PosewrightError(f"{name} is a binary file, not Posecode text; save the document as plain text, in UTF-8")


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    for encoding in ("utf-16-le", "utf-16-be"):
        if data.count("posecode".encode(encoding)) and data.index("posecode".encode(encoding)) % 2 == 0:
            return (encoding,)
    return "utf-8", "cp1252"
