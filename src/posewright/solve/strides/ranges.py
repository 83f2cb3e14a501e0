"""How far the joints of a moving body go."""

import numpy as np

from posewright.core.humanoid import SIDES
from posewright.solve.body import joints
from posewright.solve.body.kinematic_tree import X, Y, Z, channel

# Assumptions, in degrees past each end of Posecode's range. That is for slow exercise; a runner's weight and speed
# take these joints further, as CMU's takes show.
FURTHER = {
    ("hip", X): (0, 20),
    ("hip", Y): (10, 10),
    ("ankle", X): (30, 10),
    ("ankle", Y): (15, 15),
    ("ankle", Z): (5, 5),
    ("knee", X): (0, 10),
}

_SOLVED = joints.LOWER < joints.UPPER
LOWER, UPPER = np.where(_SOLVED, joints.LOWER, -np.inf), np.where(_SOLVED, joints.UPPER, np.inf)  # (CHANNELS,)
for (_kind, _axis), (_less, _more) in FURTHER.items():
    _channels = [channel(f"{_kind}_{side}", _axis) for side in SIDES]
    LOWER[_channels] -= np.radians(_less)
    UPPER[_channels] += np.radians(_more)
