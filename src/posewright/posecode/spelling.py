"""The word that an author probably meant, and the phrases that advice is made of."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 40
_SIDES = {"left": "left", "l": "left", "right": "right", "r": "right"}
_SYNONYMS = {
    **{"arm": "shoulder", "leg": "hip", "thigh": "hip", "forearm": "elbow", "foot": "ankle", "hand": "wrist"},
    **{"arms": "shoulders", "legs": "hips", "thighs": "hips", "feet": "ankles", "hands": "wrists"},
    **{"ankle": "foot", "ankles": "feet", "wrist": "hand", "wrists": "hands", "palm": "hand", "palms": "hands"},
    **{"elbows": "forearms", "toes": "feet", "torso": "spine", "trunk": "spine", "back": "spine", "ground": "floor"},
    **{"bend": "flex", "curl": "flex", "straighten": "extend", "point": "plantarflex", "chair": "seat"},
    **{"flexion": "flex", "extension": "extend", "internal-rotate": "rotate-in", "external-rotate": "rotate-out"},
    **{"rotate-left": "twist-left", "rotate-right": "twist-right", "dip-bars": "bars", "sitting": "seated"},
}


def meant(word: str, choices: Collection[str]) -> str | None:
    """The choice that `word` is a misspelling or a synonym of: `knee_left` for `LeftKnee`. Never the other side."""
    parts = re.split(r"[\s_.-]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word[:_LONGEST_QUOTE]).lower())
    side = next((_SIDES[part] for part in parts if part in _SIDES), None)
    stem = "-".join(part for part in parts if part not in _SIDES)
    stems = [stem, stem.removesuffix("s"), f"{stem}s", {"foot": "feet", "feet": "foot"}.get(stem, stem)]
    stems += [_SYNONYMS[each] for each in stems if each in _SYNONYMS]
    whole = "-".join(parts)
    guesses = [whole, _SYNONYMS.get(whole, whole), *(f"{each}_{side}" if side else each for each in stems)]
    exact = next((guess for guess in guesses if guess in choices), None)
    if exact:
        return exact
    other_side = {"left": "right", "right": "left"}.get(side or "")
    candidates = [choice for choice in choices if not (other_side and choice.endswith(other_side))]
    return next(iter(get_close_matches(guesses[2], candidates, n=1, cutoff=0.75)), None)


def either(words: Iterable[str]) -> str:
    """`a, b or c`."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def shown(word: str) -> str:
    """An author's word in quotes, cut short if it is long."""
    word = word.strip('"')
    return f'"{word}"' if len(word) <= _LONGEST_QUOTE else f'"{word[:_LONGEST_QUOTE]}…"'
