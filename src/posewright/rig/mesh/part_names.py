"""What the name of a part says about it. A name is only a hint: the shape must bear it out."""

import re
from itertools import pairwise

_WORDS = {
    "item": "sword greatsword longsword katana blade dagger knife axe battleaxe hammer mace club spear lance halberd "
    "staff wand bow crossbow gun rifle pistol shotgun blaster shield weapon torch lantern scythe pickaxe shovel "
    "spellbook mug",
    "pouch": "pouch holster scabbard sheath canister canteen flask purse",
    "pack": "backpack rucksack quiver jetpack wing",
    "cape": "cape cloak mantle",
    "belt": "belt buckle",
    "headgear": "hat helmet helm cap crown visor goggle glasses eye eyebrow brow eyelash teeth tongue",
    "hair": "hair ponytail braid beard",
    "forearm": "forearm lowerarm",
    "upper arm": "upperarm",
    "hand": "hand",
    "thigh": "thigh upperleg upleg",
    "shin": "shin calf calves lowerleg",
    "foot": "foot feet shoe",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_ORDER = ("pouch", "pack", *_WORDS)  # A "sword sheath" is a sheath.


def kind_of(name: str) -> str | None:
    """Such as "item" for "1H_Sword" and "forearm" for "LeftLowerArm"; None where the name says nothing."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    words += [first + second for first, second in pairwise(words)]
    kinds = {_KINDS.get(word) or _KINDS.get(word.removesuffix("s")) for word in words}
    return next((kind for kind in _ORDER if kind in kinds), None)
