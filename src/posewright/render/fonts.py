"""A font that can draw the text in hand."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import lru_cache

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Fonts that come with Linux, macOS and Windows: the Latin, Greek and Cyrillic ones, then those for other scripts.
_SYSTEM_FONTS = (
    *("NotoSans-Regular.ttf", "DejaVuSans.ttf", "segoeui.ttf", "Helvetica.ttc", "Arial Unicode.ttf"),
    *("NotoSansCJK-Regular.ttc", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),
    *("msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf"),
)
_NO_GLYPH = "\U0010ffff"
_MOST_LETTERS = 64


def font_for(text: str, size: int) -> Font:
    """Pillow's own font where it has every letter; otherwise the system's font that lacks the fewest."""
    return _font("".join(sorted({letter for letter in text if not letter.isascii()})[:_MOST_LETTERS]), size)


@lru_cache(maxsize=64)
def _font(letters: str, size: int) -> Font:
    best, fewest = ImageFont.load_default(size), len(letters) + 1
    for font in _candidates(letters, size):
        blank = _shape(font, _NO_GLYPH)
        lacking = sum(_shape(font, letter) == blank for letter in letters)
        if lacking < fewest:
            best, fewest = font, lacking
        if not lacking:
            break
    return best


def _shape(font: Font, letter: str) -> tuple[object, bytes]:
    return font.getbbox(letter), bytes(font.getmask(letter))


def _candidates(letters: str, size: int) -> Iterator[Font]:
    yield ImageFont.load_default(size)
    for name in (*_fontconfig_choice(letters), *_SYSTEM_FONTS):
        try:
            yield ImageFont.truetype(name, size)
        except OSError:
            continue


def _fontconfig_choice(letters: str) -> list[str]:
    program = shutil.which("fc-match")
    if program is None:
        return []
    pattern = "sans-serif:charset=" + " ".join(f"{ord(letter):x}" for letter in letters)
    try:
        found = subprocess.run([program, "-f", "%{file}", pattern], capture_output=True, text=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [found.stdout] if found.stdout else []
