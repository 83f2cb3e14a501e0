"""The first half of a BVH file: its joints, their offsets and their channels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from posewright.core.limits import MAX_BONES, MAX_CHANNELS, MAX_HIERARCHY_LETTERS

LARGEST = 1e9  # No real length or angle is as large.
_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)", re.IGNORECASE)
_STATEMENT = re.compile(r"[{}]|(?:[^{}\s]+)")
_KEYWORDS = frozenset({"ROOT", "JOINT", "END", "OFFSET", "CHANNELS", "MOTION", "{", "}"})


class LineError(Exception):
    """A fault on one line, counted from 1."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Joint:
    name: str
    parent: int  # -1 for a root
    is_end: bool = False
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: list[tuple[str, int]] = field(default_factory=list)  # position, rotation or scale, and the axis


def number(word: str, line: int) -> float:
    """A decimal comma is read as a point: an exporter that follows its computer's language writes one."""
    try:
        value = float(word.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        raise LineError(line, f"expected a number, not {word!r:.40}") from None
    if not abs(value) < LARGEST:
        raise LineError(line, f"{word!r:.40} is no real length or angle; export the take again")
    return value


def read_hierarchy(lines: list[str]) -> tuple[list[Joint], int]:
    """The joints, parents first, and the number of the line that says MOTION."""
    joints: list[Joint] = []
    inside: list[int] = []
    unopened = False
    for line, keyword, words in _statements(lines):
        if unopened != (keyword == "{"):
            raise LineError(line, f'expected "{{" after {joints[-1].name!r:.40}' if unopened else 'unexpected "{"')
        if keyword == "MOTION":
            if inside:
                raise LineError(line, f'MOTION begins before the "}}" that closes {joints[inside[-1]].name!r:.40}')
            if not any(joint.channels for joint in joints):
                raise LineError(line, "no joint has CHANNELS, so nothing moves")
            return _without_empty_ends(joints), line
        if keyword != "{" and (keyword == "ROOT") == bool(inside):
            raise LineError(line, f'{keyword} is out of place; check that each "{{" has one "}}"')
        if keyword in ("ROOT", "JOINT", "END"):
            if len(joints) >= MAX_BONES:
                raise LineError(line, f"the skeleton is over the limit of {MAX_BONES:,} bones")
            name = f"{joints[inside[-1]].name}_end" if keyword == "END" else " ".join(words) or "joint"
            joints.append(Joint(name, inside[-1] if inside else -1, keyword == "END"))
        elif keyword == "{":
            inside.append(len(joints) - 1)
        elif keyword == "}":
            inside.pop()
        elif keyword == "OFFSET":
            if len(words) not in (3, 6):  # Some writers add a rest rotation, which the frames' angles include.
                raise LineError(line, f"OFFSET needs 3 numbers, and has {len(words)}")
            joints[inside[-1]].offset = tuple(number(word, line) for word in words)[:3]
        else:
            if inside[-1] != len(joints) - 1:
                raise LineError(line, "CHANNELS must come before the joint's children")
            joints[-1].channels = _channels(words, line)
        if keyword in ("{", "}") and words:
            raise LineError(line, f"expected JOINT, OFFSET, CHANNELS, End Site or MOTION, not {words[0]!r:.40}")
        unopened = keyword in ("ROOT", "JOINT", "END")
    if not joints:
        raise LineError(1, "this is not a BVH file: it has no HIERARCHY with a ROOT")
    raise LineError(len(lines), "the file ends before MOTION; it is cut short")


def _statements(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each keyword from the first ROOT on, with its line and the words that follow it there."""
    begun, letters = False, 0
    for line, text in enumerate(lines, 1):
        if (letters := letters + len(text.strip())) > MAX_HIERARCHY_LETTERS:
            cause = f"there is no MOTION in the first {MAX_HIERARCHY_LETTERS:,} characters, which is the limit"
            raise LineError(line, f"{cause}; export the take again")
        words = _STATEMENT.findall(text)
        if words and words[0].upper() == "HIERARCHY":
            words = words[1:]
        if not words or words[0].startswith(("#", "//")):
            continue
        begun |= words[0].upper() == "ROOT"
        if not begun:
            continue
        if words[0].upper() not in _KEYWORDS:
            raise LineError(line, f"expected JOINT, OFFSET, CHANNELS, End Site or MOTION, not {words[0]!r:.40}")
        keyword, after = words[0].upper(), list[str]()
        for word in words[1:]:
            # A name runs to its brace or to the line's end, so a joint may be called "Root" or "Left End".
            if word in "{}" or (word.upper() in _KEYWORDS and keyword not in ("ROOT", "JOINT")):
                yield line, keyword, after
                keyword, after = word.upper(), []
            else:
                after.append(word)
        yield line, keyword, after


def _channels(words: list[str], line: int) -> list[tuple[str, int]]:
    if not words or number(words[0], line) != len(words) - 1:
        raise LineError(line, "CHANNELS needs their number, and then that many names")
    if len(words) - 1 > MAX_CHANNELS:
        raise LineError(line, f"a joint has over {MAX_CHANNELS} CHANNELS, which is the limit")
    channels = []
    for word in words[1:]:
        if not (match := _CHANNEL.fullmatch(word)):
            raise LineError(line, f"{word!r:.40} is no channel; they are named as Xposition and Zrotation are")
        channels.append((match[2].lower(), "xyz".index(match[1].lower())))
    return channels


def _without_empty_ends(joints: list[Joint]) -> list[Joint]:
    """An End Site at its own joint tells nothing."""
    parents = {joint.parent for joint in joints}
    kept = [
        i for i, joint in enumerate(joints) if not joint.is_end or any(joint.offset) or joint.channels or i in parents
    ]
    places = {old: new for new, old in enumerate(kept)}
    for joint in joints:
        joint.parent = places.get(joint.parent, -1)
    return [joints[index] for index in kept]
