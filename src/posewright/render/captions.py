"""A step's name and cue, as a strip to go under a picture."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from posewright.core.arrays import Pixels
from posewright.render.fonts import length_of, one_line, reads_leftwards, write

PAPER = (255, 255, 255)
INK = (24, 30, 42)
SOFT_INK = (88, 98, 114)
ACCENT = (37, 99, 235)
RULE = (214, 220, 229)

_MARGIN, _TITLE_SIZE, _CUE_SIZE, _CUE_LEADING = 14, 19, 15, 20  # Pixels, before any zoom
_TITLE_BASELINE = 30
_FINE = 4  # Text is set this much larger and reduced, for hinting spaces small letters unevenly.
_MOST_LINES = 3
_MOST_LETTERS = 400  # More than the lines can hold
_SMALL, _LARGE = 300, 720  # Pixels of a picture's shorter side. Outside these, its caption is zoomed with it.


def zoom_for(size: tuple[int, int]) -> float:
    return min(size) / min(max(min(size), _SMALL), _LARGE)


def strip_height(cues: Iterable[str], width: int, zoom: float = 1.0) -> int:
    """The height in pixels, always even, of a strip that holds any one of the cues."""
    lines = 0
    for cue in set(cues):
        lines = max(lines, len(wrap(cue, _CUE_SIZE, round(width / zoom) - 2 * _MARGIN, _MOST_LINES)))
        if lines == _MOST_LINES:
            break
    return 2 * round(zoom * (_TITLE_BASELINE + 16 + lines * _CUE_LEADING) / 2)


def draw_strip(title: str, cue: str, note: str, width: int, height: int, zoom: float = 1.0) -> Pixels:
    """(height, width, 3). The note stands at the far end of the title."""
    across, leftwards = round(width / zoom), reads_leftwards(title + cue)
    image = Image.new("RGB", (across * _FINE, round(height / zoom) * _FINE), PAPER)
    pen, room = ImageDraw.Draw(image), across - 2 * _MARGIN

    def put(line: str, size: int, baseline: int, ink: tuple[int, int, int], right: bool, stroke: int = 0) -> None:
        place = (_MARGIN + room * right) * _FINE, baseline * _FINE
        write(pen, place, line, size * _FINE, ink, "rs" if right else "ls", stroke)

    put(note, _CUE_SIZE - 2, _TITLE_BASELINE, SOFT_INK, not leftwards)
    beside = int(length_of(note, (_CUE_SIZE - 2) * _FINE) / _FINE)
    for line in wrap(title, _TITLE_SIZE, room - beside - _MARGIN, 1):
        put(line, _TITLE_SIZE, _TITLE_BASELINE, INK, leftwards, stroke=1)
    for index, line in enumerate(wrap(cue, _CUE_SIZE, room, _MOST_LINES)):
        put(line, _CUE_SIZE, _TITLE_BASELINE + 2 + (index + 1) * _CUE_LEADING, SOFT_INK, leftwards)
    return np.asarray(image.resize((width, height), Image.Resampling.BOX))


def above(picture: Pixels, strip: Pixels) -> Pixels:
    """A picture (height, width, 3 or 4) with an opaque strip under it."""
    alpha = picture.shape[2] - strip.shape[2]
    return np.vstack([picture, np.pad(strip, ((0, 0), (0, 0), (0, alpha)), constant_values=255) if alpha else strip])


@lru_cache(maxsize=256)
def wrap(text: str, size: int, width: int, most_lines: int) -> tuple[str, ...]:
    """Lines no wider than `width` pixels, broken at spaces where there are any. Text that is cut ends in dots."""
    rest, size, width = one_line(text[:_MOST_LETTERS]), size * _FINE, width * _FINE
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        count = _fitting(rest, size, width)
        if count < len(rest) and len(lines) == most_lines - 1:
            return (*lines, rest[: _fitting(rest, size, width - length_of("...", size))].rstrip() + "...")
        if count < len(rest) and " " in rest[: count + 1]:
            count = rest.rindex(" ", 0, count + 1)
        lines.append(rest[:count])
        rest = rest[count:].lstrip()
    return tuple(lines)


def _fitting(text: str, size: int, width: float) -> int:
    """How many letters fit: one at least."""
    if length_of(text, size) <= width:
        return len(text)
    low, high = 1, len(text)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if length_of(text[:middle], size) <= width else (low, middle)
    return low
