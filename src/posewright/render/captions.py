"""A step's name and cue, as a strip to go under a picture."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from posewright.core.arrays import Pixels
from posewright.render.fonts import Font, font_for

PAPER = (255, 255, 255)
INK = (24, 30, 42)
SOFT_INK = (88, 98, 114)
ACCENT = (37, 99, 235)
RULE = (214, 220, 229)

_MARGIN, _TITLE_SIZE, _CUE_SIZE, _CUE_LEADING = 14, 19, 15, 20  # pixels
_TITLE_BASELINE = 30
_FINE = 4  # Text is set this much larger and reduced, for hinting spaces small letters unevenly.
_MOST_LINES = 3
_MOST_LETTERS = 400  # More than the lines can hold


def strip_height(cues: Iterable[str], width: int) -> int:
    """The height in pixels, always even, of a strip that holds any one of the cues."""
    lines = 0
    for cue in set(cues):
        lines = max(lines, len(wrap(cue, _CUE_SIZE, width - 2 * _MARGIN, _MOST_LINES)))
        if lines == _MOST_LINES:
            break
    return _TITLE_BASELINE + 16 + lines * _CUE_LEADING


def draw_strip(title: str, cue: str, note: str, width: int, height: int) -> Pixels:
    """(height, width, 3). The note stands at the right of the title."""
    image = Image.new("RGB", (width * _FINE, height * _FINE), PAPER)
    draw, room = ImageDraw.Draw(image), width - 2 * _MARGIN

    def write(line: str, font: Font, x: float, baseline: int, ink: tuple[int, int, int], stroke: int = 0) -> None:
        draw.text((x * _FINE, baseline * _FINE), line, ink, font, anchor="ls", stroke_width=stroke)

    note_font = _font(note, _CUE_SIZE - 2)
    note_width = note_font.getlength(note) / _FINE
    write(note, note_font, width - _MARGIN - note_width, _TITLE_BASELINE, SOFT_INK)
    for line in wrap(title, _TITLE_SIZE, room - int(note_width) - _MARGIN, 1):
        write(line, _font(title, _TITLE_SIZE), _MARGIN, _TITLE_BASELINE, INK, stroke=1)
    for index, line in enumerate(wrap(cue, _CUE_SIZE, room, _MOST_LINES)):
        write(line, _font(cue, _CUE_SIZE), _MARGIN, _TITLE_BASELINE + 2 + (index + 1) * _CUE_LEADING, SOFT_INK)
    return np.asarray(image.reduce(_FINE))


@lru_cache(maxsize=256)
def wrap(text: str, size: int, width: int, most_lines: int) -> tuple[str, ...]:
    """Lines no wider than `width` pixels, broken at spaces where there are any. Text that is cut ends in dots."""
    rest = _plain(text)
    font, width = _font(text, size), width * _FINE
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        count = _fitting(rest, font, width)
        if count < len(rest) and len(lines) == most_lines - 1:
            return (*lines, rest[: _fitting(rest, font, width - font.getlength("..."))].rstrip() + "...")
        if count < len(rest) and " " in rest[: count + 1]:
            count = rest.rindex(" ", 0, count + 1)
        lines.append(rest[:count])
        rest = rest[count:].lstrip()
    return tuple(lines)


def _font(text: str, size: int) -> Font:
    return font_for(_plain(text), size * _FINE)


def _plain(text: str) -> str:
    """One line, with accents joined to their letters and nothing that a font cannot be asked for."""
    letters = unicodedata.normalize("NFC", text[:_MOST_LETTERS])
    return " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in letters).split())


def _fitting(text: str, font: Font, width: float) -> int:
    """How many letters fit: one at least."""
    if font.getlength(text) <= width:
        return len(text)
    low, high = 1, len(text)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if font.getlength(text[:middle]) <= width else (low, middle)
    return low
