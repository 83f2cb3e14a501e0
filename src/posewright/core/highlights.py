"""The parts of a body that a picture can tint. It imports no NumPy."""

from collections.abc import Iterable

from posewright.core.errors import unknown
from posewright.core.humanoid import SIDES

_LIMBS = {"upper_arm": "shoulder", "forearm": "elbow", "hand": "wrist", "thigh": "hip", "calf": "knee", "foot": "ankle"}
_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_PLURALS = {"foot": "feet", "calf": "calves"}

# By part, the joint that moves its skin.
SEGMENTS = {f"{part}_{side}": f"{joint}_{side}" for part, joint in _LIMBS.items() for side in SIDES}
SEGMENTS |= {joint: joint for joint in ("pelvis", "spine", "chest", "neck", "head")}
AROUND = tuple(f"{joint}_{side}" for joint in _JOINTS for side in SIDES)  # Parts that are the skin round a joint
PARTS: dict[str, tuple[str, ...]] = {part: (part,) for part in (*SEGMENTS, *AROUND)}
PARTS |= {_PLURALS.get(kind, f"{kind}s"): tuple(f"{kind}_{side}" for side in SIDES) for kind in (*_LIMBS, *_JOINTS)}


def parts_named(names: Iterable[str]) -> tuple[str, ...]:
    """Each once. A plural stands for both sides."""
    found: list[str] = []
    for name in names:
        if name not in PARTS:
            raise unknown(name, PARTS, "part to highlight named")
        found += PARTS[name]
    return tuple(dict.fromkeys(found))
