"""Which way a standing body faces. Where its shape leaves that in doubt, a skeleton is fitted each way."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.landmarks.features import Occupancy
from posewright.rig.landmarks.fit import fit_skeleton
from posewright.rig.landmarks.votes import BACKWARD, FORWARD

# Assumptions, as log-odds
CLEAR = 2.5
FACE_DETAIL = 2.5  # Of a head with all its vertices on one side
USUAL_WAY = 0.5  # Of facing as the file's convention has it
FIT_WEIGHT = 0.15  # Of each nat by which one fit is the likelier: its landmarks err together.
FEET, FACE = 0.1, 0.8  # The heights under and over which they lie


@dataclass(frozen=True)
class Facing:
    sign: int  # 1 for +Z, and -1 for -Z
    confidence: float
    source: str


def find_facing(occupancy: Occupancy, votes: Floats, nodes: Floats, usual: float) -> Facing:
    """votes: (probes, 3), from `standing_votes`. nodes: (n, 3). usual: 1 if the file's convention is +Z, -1 if -Z."""
    odds = np.log((votes[:, FORWARD] + 0.003) / (votes[:, BACKWARD] + 0.003))
    low = occupancy.probes[:, 1] < FEET
    head = nodes[(nodes[:, 1] > FACE) & (np.abs(nodes[:, 0]) < 0.15), 2]
    detail = 2 * float((head > (head.min() + head.max()) / 2).mean()) - 1 if len(head) > 50 else 0.0
    clues = {
        "the feet": 1.5 * float(odds[low].sum() / max(low.sum(), 1)),
        "the shape of the body and the head": float(odds[~low].sum() / max((~low).sum(), 1)),
        "the face, which has more vertices than the back of the head": FACE_DETAIL * detail,
        "an assumption: the shape is alike front and back": USUAL_WAY * usual,
    }
    if abs(sum(clues.values())) < CLEAR:
        lead = fit_skeleton(occupancy, -1).cost - fit_skeleton(occupancy, 1).cost
        clues["the skeleton, which fits better that way"] = FIT_WEIGHT * lead
    total = sum(clues.values())
    sign = 1 if total >= 0 else -1
    return Facing(sign, float(1 / (1 + np.exp(-abs(total)))), max(clues, key=lambda clue: sign * clues[clue]))
