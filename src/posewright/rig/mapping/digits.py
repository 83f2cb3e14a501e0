"""Choose the toe below an ankle, and the fingers below a wrist."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import FINGERS
from posewright.rig.mapping.bone_features import Survey

_THUMB_IS_NEARER = 0.85  # Assumption: than any finger, to the wrist, at its second joint.


def find_toe(survey: Survey, ankle: int, facing: Floats) -> int | None:
    foot = [
        bone for bone in np.flatnonzero(survey.carries[ankle]).tolist() if bone != ankle and survey.moves_skin(bone)
    ]
    if named := [bone for bone in foot if survey.named(bone, "toe")]:
        return named[0]
    ahead = [bone for bone in foot if (survey.places[bone] - survey.places[ankle]) @ facing > 0]
    return max(ahead, key=lambda bone: survey.load[bone], default=None)


def find_fingers(survey: Survey, wrist: int) -> dict[str, int]:
    """Bones by joints without a side, such as `index2`."""
    chains = _chains(survey, wrist)
    fingers: dict[str, list[int]] = {}
    for chain in sorted(chains, key=len):
        if kinds := [kind for bone in chain for kind in survey.labels[bone].kinds if kind in FINGERS]:
            fingers[kinds[-1]] = chain
    found: dict[str, int] = {}
    for finger, chain in (fingers or _by_shape(survey, wrist, chains)).items():
        bones = chain if finger == "thumb" else _knuckles(survey, wrist, chain)
        # Without a mesh, a tip is all that shows how the hand lies, but it is no joint.
        moving = [bone for bone in bones if survey.moves_skin(bone)]
        found |= {f"{finger}{number}": bone for number, bone in enumerate(moving[:3], 1)}
    return found


def _chains(survey: Survey, wrist: int) -> list[list[int]]:
    """Each unbranched run of bones that ends the hand."""

    fingers = [bone for bone in range(len(survey.names)) if any(survey.named(bone, finger) for finger in FINGERS)]

    def onward(bone: int) -> list[int]:
        """Rigify hangs the bones that move a finger's skin from control bones."""
        return [
            child
            for child in survey.children[bone]
            if not (survey.labels[child].slot or survey.labels[child].control) or survey.carries[child, fingers].any()
        ]

    chains, waiting = [], [[bone] for bone in onward(wrist)]
    for chain in waiting:
        while len(after := onward(chain[-1])) == 1:
            chain += after
        waiting += [[bone] for bone in after]
        if not after and survey.moves_skin(chain[0]):
            chains.append(chain)
    return chains


def _knuckles(survey: Survey, wrist: int, chain: list[int]) -> list[int]:
    """Without the bone that lies in the palm, which starts nearer the wrist than its own length."""
    in_palm = len(chain) > 1 and survey.apart(wrist, chain[0]) < survey.apart(*chain[:2])
    return chain[1:] if in_palm and not survey.named(chain[0], "thumb") else chain


def _by_shape(survey: Survey, wrist: int, chains: list[list[int]]) -> dict[str, list[int]]:
    long = sorted((chain for chain in chains if len(chain) > 1), key=lambda chain: survey.apart(wrist, chain[1]))
    if len(long) < 2:  # A mitten has three bones. Fewer are a palm and a slot.
        return {"index": long[0]} if long and len(long[0]) > 2 else {}
    thumb, *others = long
    if len(long) < 5 and survey.apart(wrist, thumb[1]) > _THUMB_IS_NEARER * survey.apart(wrist, others[0][1]):
        return {}  # With no thumb to count from, nothing tells the index finger from the little one.
    others.sort(key=lambda chain: survey.apart(thumb[1], _knuckles(survey, wrist, chain)[0]))
    return dict(zip(FINGERS, [thumb, *others], strict=False))
