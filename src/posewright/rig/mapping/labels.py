"""What a bone's name says about it. A name may allow several joints, or be wrong: the shape decides."""

import re
from dataclasses import dataclass
from itertools import pairwise

_WORDS = {
    "pelvis": "pelvis hips hip",
    "neck": "neck",
    "head": "head",
    "clavicle": "clavicle collar collarbone shoulder",
    "shoulder": "upperarm uparm armupper arm shldr shoulder humerus",
    "elbow": "forearm lowerarm lowarm armlower elbow",
    "wrist": "hand wrist",
    "hip": "thigh upleg upperleg legupper leg hip femur",  # "Leg" is the thigh in SOMA, and the shin in Mixamo.
    "knee": "shin calf lowerleg lowleg leglower leg knee",
    "ankle": "foot ankle",
    "toe": "toe toes ball",
    "thumb": "thumb",
    "index": "index",
    "middle": "middle mid",
    "ring": "ring",
    "pinky": "pinky little pinkie",
}
_KINDS = {
    word: frozenset(kind for kind, words in _WORDS.items() if word in words.split())
    for words in _WORDS.values()
    for word in words.split()
}
_DIGITS = ("thumb", "index", "middle", "ring", "pinky")
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_CONTROL = {"ik", "fk", "pole", "target", "ctrl", "control", "mch", "org", "vis", "tweak", "twist", "roll", "share"}
_SLOT = {"slot", "handslot", "socket", "weapon", "prop", "item", "attach", "holder", "sword", "shield", "gun"}
_TIP = {"end", "leaf", "nub", "tip", "top", "site"}


@dataclass(frozen=True)
class Label:
    kinds: frozenset[str]  # The joints, without a side, or the finger that it may be
    side: str | None
    control: bool  # It steers or corrects other bones.
    slot: bool  # It is there to carry an item.
    tip: bool  # It only marks where its parent ends.

    @property
    def aside(self) -> bool:
        return self.control or self.slot or self.tip


def label_of(name: str) -> Label:
    own = re.split("[:|]", name)[-1]
    words = [word.lower() for word in re.findall(r"(?i:left|right)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", own)]
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    words = [word for word in words if word not in _SIDES]
    found = [_KINDS[a + b] for a, b in pairwise(words) if a + b in _KINDS]
    found += [_KINDS[word] for word in reversed(words) if word in _KINDS]
    if numbered := re.search("finger([0-4])", own, re.IGNORECASE):  # Biped counts from the thumb.
        found.append(frozenset({_DIGITS[int(numbered[1])]}))
    kinds = found[0] if found else frozenset()
    return Label(kinds, side, *(not group.isdisjoint(words) for group in (_CONTROL, _SLOT, _TIP)))
