"""A line with its left and right exchanged. Doing it twice gives the line back."""

import re
from dataclasses import replace

from posewright.posecode.syntax import Statement
from posewright.posecode.vocabulary import AXIAL_JOINTS
from posewright.posecode.writing import number_text

_PAIRS = {"left": "right", "Left": "Right", "LEFT": "RIGHT"}
_OTHER = _PAIRS | {right: left for left, right in _PAIRS.items()}
# Not in "upright", nor where "right" is no side, as in "a right angle" or "come right up".
_SIDE = re.compile(rf"(?<![^\W_])({'|'.join(_OTHER)})(?![^\W_])(?![ -](?i:up|down|away|angles?|through)\b)")
_LEANS = {"abduct": "adduct", "adduct": "abduct"}


def mirrored(line: Statement) -> Statement:
    """line: in its canonical spellings. English words for the sides change in names, cues and comments too."""
    words = [word if line.words[0] == "clip" else _swapped(word) for word in line.words]
    if words and words[0] in AXIAL_JOINTS:
        words[2] = _LEANS.get(words[2], words[2])
    elif words and words[0] in ("turn", "travel"):
        words[2] = number_text(-float(words[2]))
    return replace(line, words=words, comment=_swapped(line.comment))


def _swapped(text: str) -> str:
    return _SIDE.sub(lambda found: _OTHER[found[1]], text)
