"""What a bone's name says about it. A name may allow several joints, or be wrong: the shape decides."""

import re
import unicodedata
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
_JAPANESE = {  # MMD's standard bones. A word comes before any that it holds.
    **{"手首": "wrist", "足首": "ankle", "つま先": "toe", "足先": "toe", "ひじ": "elbow", "ひざ": "knee"},
    **{"親指": "thumb", "人指": "index", "中指": "middle", "薬指": "ring", "小指": "pinky", "下半身": "pelvis"},
    **{"首": "neck", "頭": "head", "肩": "clavicle", "腕": "upperarm", "足": "thigh", "捩": "twist", "先": "end"},
    **{"左": "left", "右": "right"},
}
_TRANSLATED = re.compile("|".join(_JAPANESE))
_RIGIFY_HEAD = re.compile(r"spine\.?006$")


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
    own = _RIGIFY_HEAD.sub("head", unicodedata.normalize("NFKC", re.split("[:|]", name)[-1]))
    own = _TRANSLATED.sub(lambda word: f" {_JAPANESE[word[0]]} ", own)
    words = [word.lower() for word in re.findall(r"(?i:left|right)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", own)]
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    words = [word for word in words if word not in _SIDES]
    found = [_KINDS[a + b] for a, b in pairwise(words) if a + b in _KINDS]
    found += [_KINDS[word] for word in reversed(words) if word in _KINDS]
    if numbered := re.search("finger([0-4])", own, re.IGNORECASE):  # Biped counts from the thumb.
        found.append(frozenset({_DIGITS[int(numbered[1])]}))
    kinds = found[0] if found else frozenset()
    return Label(kinds, side, *(not group.isdisjoint(words) for group in (_CONTROL, _SLOT, _TIP)))
