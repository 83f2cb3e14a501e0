"""The landmarks that are fitted, and the prior on the proportions between them.

The prior is a mixture of Gaussians over the logarithms of lengths, with one component for each build. Its means and
covariances are those of the generated bodies.
"""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES

LIMB = ("shoulder", "elbow", "wrist", "fingertip", "hip", "knee", "ankle", "toe_tip")
MIDDLE = ("throat", "crown")
LANDMARKS = (*(f"{name}_{side}" for side in SIDES for name in LIMB), *MIDDLE)
# For each side, the landmarks that a point on it votes for
OF_SIDE = {side: [LANDMARKS.index(name) for name in (*(f"{n}_{side}" for n in LIMB), *MIDDLE)] for side in SIDES}
BUILDS = ("adult", "child", "giant head")

_BONES = [(LIMB[at], LIMB[at + 1]) for at in (0, 1, 2, 4, 5, 6)] + [("shoulder", "throat")]
PAIRED = len(_BONES)


def _at(name: str) -> Floats:
    """(landmarks,): the shares of a landmark, or of the middle of a pair."""
    own = np.array([name in (each, each.rpartition("_")[0]) for each in LANDMARKS], float)
    return np.asarray(own / own.sum())


_ENDS = [(f"{a}_{side}", b if b in MIDDLE else f"{b}_{side}") for side in SIDES for a, b in _BONES]
_ENDS += [("shoulder_left", "shoulder_right"), ("hip_left", "hip_right"), ("hip", "shoulder"), ("throat", "crown")]
SPANS = np.array([_at(end) - _at(start) for start, end in _ENDS])  # (spans, landmarks): left, right, and then single
_EYE = np.eye(len(SPANS))
PROPORTIONS = np.vstack([(_EYE[:PAIRED] + _EYE[PAIRED : 2 * PAIRED]) / 2, _EYE[2 * PAIRED :]])  # From the spans' logs
ASYMMETRIES = _EYE[:PAIRED] - _EYE[PAIRED : 2 * PAIRED]


def log_lengths(places: Floats) -> Floats:
    """(..., spans), from the landmarks (..., landmarks, 3)."""
    return np.asarray(np.log(np.linalg.norm(SPANS @ places, axis=-1) + 1e-4))
