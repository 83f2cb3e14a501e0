"""Movements as a PDF to print: each one's name, numbered key poses and cues, on A4 pages."""

import io
from collections.abc import Callable, Iterator, Sequence

from PIL import Image, ImageDraw

from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.render.camera import plan_shot
from posewright.render.captions import ACCENT, INK, PAPER, SOFT_INK, wrap
from posewright.render.fonts import font_for
from posewright.render.sheet import key_pictures, key_poses

_DOTS_AN_INCH = 200
# Pixels
_PAGE = (1654, 2339)
_MARGIN, _GAP, _BETWEEN = 120, 12, 56
_WIDTH = _PAGE[0] - 2 * _MARGIN
_TITLE_SIZE, _TEXT_SIZE, _LEADING = 44, 28, 1.45
_MOST_LINES = 6

Entry = tuple[Clip, int]  # With the number of times that it is to be done


def encode_handout(
    character: Character, entries: Sequence[Entry], progress: Callable[[int, int], None] | None = None
) -> bytes:
    """The same input gives the same bytes."""
    encoded = io.BytesIO()
    for index, page in enumerate(_pages(character, entries, progress)):
        undated = {"creationDate": None, "modDate": None}
        page.save(encoded, "PDF", append=index > 0, resolution=_DOTS_AN_INCH, quality=90, subsampling=0, **undated)
    return encoded.getvalue()


def _pages(
    character: Character, entries: Sequence[Entry], progress: Callable[[int, int], None] | None
) -> Iterator[Image.Image]:
    """A movement is parted between pages only if it is longer than one."""
    page, top, foot = Image.new("RGB", _PAGE, PAPER), _MARGIN, _PAGE[1] - _MARGIN
    for done, (clip, times) in enumerate(entries, 1):
        bands = list(_bands(character, clip, times))
        for band in bands:
            needed = sum(each.height for each in bands) if band is bands[0] else band.height
            if top > _MARGIN and top + needed > foot:
                yield page
                page, top = Image.new("RGB", _PAGE, PAPER), _MARGIN
            page.paste(band, (_MARGIN, top))
            top += band.height
        top += _BETWEEN
        if progress:
            progress(done, len(entries))
    yield page


def _bands(character: Character, clip: Clip, times: int) -> Iterator[Image.Image]:
    """Strips as wide as the page's text, from the top down."""
    keys, shot = key_poses(clip), plan_shot(character, clip)
    columns, aspect = (3, 1.5) if shot.aspect > 1.25 else (4, 0.85)
    columns += len(keys) == columns + 1  # Rather than a row for one picture
    across = (_WIDTH + _GAP) // columns
    size = (across - _GAP, round((across - _GAP) / aspect))
    pictures = list(key_pictures(character, clip, keys, shot, size))
    yield _text(clip.name + f", {times:,} times" * (times > 1), _TITLE_SIZE, INK)
    for first in range(0, len(keys), columns):
        row = Image.new("RGB", (_WIDTH, size[1] + _GAP), PAPER)
        for place, picture in enumerate(pictures[first : first + columns]):
            row.paste(Image.fromarray(picture), (place * across, 0))
            label = str(first + place + 1)
            ImageDraw.Draw(row).text((place * across + 16, 8), label, ACCENT, font_for(label, _TITLE_SIZE))
        yield row
    for number, key in enumerate(keys if clip.markers else (), 1):
        told = f" ({round(key.end - key.start, 1):g} s)" + f": {key.cue}" * bool(key.cue) if key.end else ""
        yield _text(f"{number}. {key.name}{told}", _TEXT_SIZE, SOFT_INK)


def _text(text: str, size: int, ink: tuple[int, int, int]) -> Image.Image:
    lines, leading = wrap(text, size, _WIDTH - size, _MOST_LINES), round(size * _LEADING)
    band = Image.new("RGB", (_WIDTH, max(len(lines), 1) * leading), PAPER)
    for index, line in enumerate(lines):
        ImageDraw.Draw(band).text((0, index * leading + size), line, ink, font_for(line, size), anchor="ls")
    return band
