"""All that the IK solver knows of a body, human or not."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.solve.body.capsules import CAPSULE, PAIR
from posewright.solve.body.kinematic_tree import KinematicTree
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import PATCH, PROBE


@dataclass(frozen=True, eq=False, kw_only=True)
class ArticulatedBody:
    """Only a tree and its ranges are needed. A channel with no range is not solved, and keeps its reference value."""

    tree: KinematicTree
    lower: Floats  # (channels,), metres or radians
    upper: Floats
    limits: tuple[Floats, Floats] | None = None  # Likewise, but not even a reference may pass them
    speeds: Floats | None = None  # (channels,), the most that each may change in a second
    masses: Floats = field(default_factory=partial(np.zeros, 0))  # (first links,), summing to 1
    mass_centres: Floats = field(default_factory=partial(np.zeros, (0, 3)))  # (first links, 3), in each link's space
    probes: Records = field(default_factory=partial(np.zeros, 0, PROBE))  # Its skin...
    patches: Records = field(default_factory=partial(np.zeros, 0, PATCH))  # ...in the order of their links
    members: Ints = field(default_factory=partial(np.arange, 0))  # The patches of tasks' regions, one after another
    held_probes: Records = field(default_factory=partial(np.zeros, 0, PROBE))  # Of what it carries
    held_patches: Records = field(default_factory=partial(np.zeros, 0, PATCH))
    capsules: Records = field(default_factory=partial(np.zeros, 0, CAPSULE))
    pairs: Records = field(default_factory=partial(np.zeros, 0, PAIR))
    arms: tuple[Ints, ...] = ()  # The links of each limb that gives way to an obstacle by itself, top first
