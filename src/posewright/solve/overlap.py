"""Where a solved body is inside itself, by the capsules that the solver keeps apart."""

import numpy as np

from posewright.core.character import Character
from posewright.core.humanoid import JOINTS
from posewright.core.ranges import kind_of
from posewright.core.solution import Solution
from posewright.solve.fitting import Fitter
from posewright.solve.physique import physique_of
from posewright.solve.scenery import scenery_for

_PARTS = {"shoulder": "upper arm", "elbow": "forearm", "wrist": "hand", "hip": "thigh", "knee": "shin", "ankle": "foot"}
_PARTS |= {"spine": "belly", "middle2": "fingers"}


def deepest_overlaps(solution: Solution, character: Character) -> list[tuple[int, str, str, float]]:
    """For each pair of parts that ever overlap: the worst frame, their names, and the depth in metres."""
    body = physique_of(character)
    fitter = Fitter(body, scenery_for(body, (), body.scale))
    worst: dict[tuple[int, int], tuple[float, int]] = {}
    for frame, angles in enumerate(solution.angles):
        for link, other, depth in fitter.intrusions(np.concatenate([[0, 2 * body.height, 0], angles.ravel()])):
            worst[other, link] = max(worst.get((other, link), (0.0, 0)), (depth, frame))
    return [(frame, _part(one), _part(other), depth) for (one, other), (depth, frame) in worst.items()]


def _part(link: int) -> str:
    kind = kind_of(JOINTS[link])
    return f"{JOINTS[link].removeprefix(kind).lstrip('_')} {_PARTS.get(kind, kind)}".strip()
