"""The hips' height: as smooth as the wanted one, with the knees bent as wanted and every footfall within reach."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import blur, cover, ease
from posewright.solve.linkage import X, Y, Z
from posewright.solve.tracing.legs import Knee
from posewright.solve.tracing.resting import Resting
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import Foot

# Assumptions.
SMOOTHING_SECONDS = 0.07
DIP_SECONDS = 0.045
DEEPEST_DIP = 0.15  # Of a leg. A footfall that needs more is out of reach.
STIFF_LEG = 0.02  # Of a leg. A knee with less length than this to spare shows any error in height most.
# The say that each kind of part has in the height, against 1 for a straight leg
_SAY = {"hand": 0.02, "elbow": 0.1, "knee": 1.0, "pelvis": 2.0, "chest": 1.0, "head": 0.1}


def fit_height(sketch: Sketch, feet: list[Foot], rests: list[Resting]) -> None:
    """Raise or lower the sketch's root. Through a flight the change is steady, so that the arc stays an arc."""
    frames = np.arange(len(sketch.poses))
    votes, say, ceiling = np.zeros(len(frames)), np.zeros(len(frames)), np.full(len(frames), np.inf)
    for foot in feet:
        knee = Knee(sketch, foot.side)
        (hips, ankles), _ = sketch.placed(f"hip_{foot.side}", f"ankle_{foot.side}")
        apart = hips - foot.ankles
        # A leg that lies along the floor says nothing of the hips' height.
        upright = ease(3 * (hips - ankles)[:, Y] / knee.wanted - 1)
        weight = foot.bearing * upright / (1 + knee.spare / (STIFF_LEG * sketch.leg))
        level = foot.ankles[:, Y] - ankles[:, Y]
        dip = DEEPEST_DIP * sketch.leg
        votes += weight * np.clip(_rise(apart, knee.wanted), level - dip / 3, level + dip / 3)
        say += weight
        highest = np.maximum(_rise(apart, knee.longest), level - dip)
        ceiling = np.minimum(ceiling, np.where(foot.held & (upright > 0), highest, np.inf))
    for rest in rests:
        weight = _SAY[rest.effector.kind] * rest.during
        votes -= weight * rest.lowest
        say += weight
    known = say > 1e-6
    if known.any():
        rise = blur(np.interp(frames, frames[known], votes[known] / say[known]), SMOOTHING_SECONDS * sketch.fps)
        rise -= cover(np.maximum(rise - ceiling, 0), DIP_SECONDS * sketch.fps)
        sketch.poses[:, Y] += rise
        for rest in rests:
            rest.lowest[:] += rise


def _rise(apart: Floats, length: Floats) -> Floats:
    """How far a hip must rise to be `length` from an ankle, from which it is now `apart` (frames, 3)."""
    return np.asarray(np.sqrt(np.maximum(length**2 - apart[:, X] ** 2 - apart[:, Z] ** 2, 0)) - apart[:, Y])
