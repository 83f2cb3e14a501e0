"""Text in any script: each letter is drawn from the first font that has it."""

import re
import shutil
import subprocess
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import Literal

from PIL import ImageDraw, ImageFont, features

# Where there is no fontconfig: the fonts that come with macOS and Windows, for scripts that ours lacks.
_SYSTEM_FONTS = (
    *("segoeui.ttf", "Arial Unicode.ttf", "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc"),
    *("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "msyh.ttc", "YuGothR.ttc", "malgun.ttf"),
    *("Nirmala.ttf", "Nirmala.ttc", "LeelawUI.ttf", "ebrima.ttf", "seguisym.ttf"),
)
_OUTLINE_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_LANGUAGES = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]"}  # They have their own forms of Chinese characters.
_NO_GLYPH = "\U0010ffff"
_PROBE_SIZE = 24


@dataclass(frozen=True)
class Face:
    path: str  # Empty for Pillow's own font, which has only ASCII
    index: int = 0  # In a collection


Run = tuple[str, Face, Literal["ltr", "rtl"] | None]


def own_face(bold: bool = False) -> Face:
    """Roboto, which is installed with Posewright. It has the Latin, Greek and Cyrillic letters."""
    return Face(str(files("font_roboto") / "files" / f"Roboto-{'Medium' if bold else 'Regular'}.ttf"))


def faces_for(text: str) -> list[Face]:
    """The fonts that a text needs besides our own, in the system's order of preference."""
    language = _language(text)
    used = {_face_with(letter, language) for letter in set(text) if not letter.isascii()} - {None, own_face()}
    return [face for face in _system_faces(language) if face in used] if used else []


def font_notes(text: str) -> tuple[str, ...]:
    """What to tell a user whose text has letters that no font here can draw."""
    language, letters = _language(text), dict.fromkeys(one_line(text))
    lacking = "".join(each for each in letters if not each.isascii() and _face_with(each, language) is None)
    way_out = "install one that has them, such as Noto Sans for that script"
    return (f'no font on this machine has "{lacking[:12]}", so that is not drawn; {way_out}',) * bool(lacking)


def one_line(text: str) -> str:
    """With accents joined to their letters, and nothing that a font cannot be asked for."""
    letters = unicodedata.normalize("NFC", text)
    return " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in letters).split())


def reads_leftwards(text: str) -> bool:
    """Whether its first letter is of a script that runs from right to left."""
    return next((kind != "L" for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), False)


def length_of(text: str, size: int) -> float:
    """Pixels."""
    return sum(_font(face, size).getlength(run, direction=way) for run, face, way in _runs(text))


def write(
    pen: ImageDraw.ImageDraw,
    place: tuple[float, float],
    text: str,
    size: int,
    ink: tuple[int, int, int],
    anchor: str = "ls",
    stroke: int = 0,
) -> None:
    """One line. anchor: as Pillow has it, such as "ls" for the left end of the baseline."""
    x, y = place[0] - "lmr".index(anchor[0]) / 2 * length_of(text, size), place[1]
    for run, face, way in _runs(text):
        font = _font(face, size)
        pen.text((x, y), run, ink, font, f"l{anchor[1]}", direction=way, stroke_width=stroke)
        x += font.getlength(run, direction=way)


@lru_cache(maxsize=256)
def _runs(text: str) -> tuple[Run, ...]:
    """The stretches of one font and one direction, from left to right."""
    if text.isascii():
        return ((text, Face(""), None),)
    language, faces = _language(text), [own_face()]
    for letter in text:  # Marks, joiners and spaces stay with the letter before them, or it would not be shaped.
        stays = unicodedata.category(letter)[0] in "MZC" and _has(faces[-1], letter)
        faces.append(faces[-1] if stays else _face_with(letter, language) or own_face())
    order = [(index, False) for index in range(len(text))]
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        from fpdf.bidi import BidiParagraph

        letters = BidiParagraph(text, preserve_bn_chars=True).get_reordered_characters()
        order = [(each.character_index, each.embedding_level % 2 == 1) for each in letters]
    runs: list[Run] = []
    shapes = features.check("raqm")  # Without it, letters are set one by one, as they are given.
    for (face, leftwards), group in groupby(order, lambda each: (faces[each[0] + 1], each[1])):
        run = "".join(text[index] for index, _ in group)
        runs.append((run[::-1], face, "rtl") if leftwards and shapes else (run, face, "ltr" if shapes else None))
    return tuple(runs)


def _language(text: str) -> str:
    return next((language for language, letters in _LANGUAGES.items() if re.search(letters, text)), "")


@lru_cache(maxsize=4096)
def _face_with(letter: str, language: str) -> Face | None:
    if _has(own_face(), letter):
        return own_face()
    return next((face for face in _system_faces(language) if _has(face, letter)), None)


def _has(face: Face, letter: str) -> bool:
    if unicodedata.category(letter) == "Cf" or unicodedata.name(letter, "").startswith("VARIATION SELECTOR"):
        return True  # Nothing is drawn for it.
    font = _probe(face)
    return font is not None and _shape(font, letter) != _shape(font, _NO_GLYPH)


def _shape(font: ImageFont.FreeTypeFont, letter: str) -> tuple[object, bytes]:
    return font.getbbox(letter), bytes(font.getmask(letter))


@lru_cache(maxsize=256)
def _probe(face: Face) -> ImageFont.FreeTypeFont | None:
    """None for a font that cannot be drawn at any size, as one of bitmaps cannot."""
    with suppress(OSError):
        return ImageFont.truetype(face.path, _PROBE_SIZE, face.index, layout_engine=ImageFont.Layout.BASIC)
    return None


@lru_cache(maxsize=64)
def _font(face: Face, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(face.path, size, face.index) if face.path else ImageFont.load_default(size)


@cache
def _system_faces(language: str) -> tuple[Face, ...]:
    found = []
    if program := shutil.which("fc-match"):
        command = [program, "--sort", "--format", "%{index} %{file}\\n", f"sans-serif:lang={language or 'en'}"]
        with suppress(OSError, subprocess.TimeoutExpired):
            listed = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=20).stdout
            # The index's upper half picks a variable font's instance.
            found = [Face(path, int(index) & 0xFFFF) for index, path in re.findall(r"(\d+) (.+)", listed)]
    for name in () if found else _SYSTEM_FONTS:
        with suppress(OSError):
            found.append(Face(str(ImageFont.truetype(name).path)))
    return tuple(dict.fromkeys(face for face in found if face.path.lower().endswith(_OUTLINE_SUFFIXES)))
