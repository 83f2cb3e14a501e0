"""Tell an animator's clip, whose floor is its file's, from capture that was saved in the same kind of file."""

import numpy as np

from posewright.core import rotations
from posewright.core.humanoid import SIDES
from posewright.motion.retarget.contacts import belt_of
from posewright.motion.retarget.floor import Correction, footing, is_pinned
from posewright.motion.retarget.source_skeleton import SourceSkeleton
from posewright.motion.retarget.take import FEET, Hull, Take, lowest_skin, usual_hulls

# Assumptions. Lengths are in legs.
BURIED = 0.4  # No animator leaves a body this far under the floor for long.
ASTRAY = 0.07  # Capture's footfalls are further than this from its file's floor...
WALKS_AWAY, LONG_SECONDS = 1.5, 6.0  # ...in a take that goes this far, or lasts this long, on its feet.
ON_THE_SPOT = 0.15  # A clip for a treadmill ends this near to where it began.


def authored_floor(take: Take, source: SourceSkeleton, skin: tuple[Hull, ...]) -> Correction | None:
    """What puts an animator's floor at zero, with any travel that a treadmill hides. None for capture.

    That floor is under the rest pose's soles, or at the file's zero if that suits the clip clearly better.
    """
    lowest = {part: points[:, 1] for part, points in lowest_skin(take, skin or usual_hulls(source.sole)).items()}
    heights, rest = np.min(list(lowest.values()), axis=0), source.rest.world()[0] / source.leg
    soles = float(np.mean([rest[source.bones[f"ankle_{side}"], 1] for side in SIDES]) + source.sole[0, 1])
    usual = np.percentile(heights, 25)
    level = soles if not source.guessed and abs(usual - soles) < abs(usual) + ASTRAY else 0.0
    level *= bool(skin) or abs(level) > ASTRAY  # Without a skin, the soles' height is a guess.
    pinned = is_pinned(take).all() and np.ptp(heights) > BURIED
    if usual < level - BURIED or pinned:
        return None
    seconds = np.arange(len(heights)) / take.fps
    if len(heights) > 4 and (np.ptp(take.hips[:, ::2], axis=0).max() > WALKS_AWAY or seconds[-1] > LONG_SECONDS):
        standing, _ = footing(take, source.sole)
        feet = np.minimum(*(lowest[foot] for foot in FEET))[1:][standing]
        if standing.mean() > 0.4 and np.percentile(np.abs(feet - level), 90) > ASTRAY:
            return None
    returns = np.linalg.norm((take.hips[-1] - take.hips[0])[::2]) < ON_THE_SPOT
    belt = belt_of(take, source.sole) * returns
    return Correction(rotations.IDENTITY, -np.outer(seconds, belt) - [0, level, 0], bool(belt.any()))
