"""Questions about a skeleton's tree, and the skin that hangs on it."""

from collections.abc import Sequence

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton


def below(skeleton: Skeleton, top: int) -> Bools:
    """(bones,): a bone and all that it carries."""
    carried = [False] * len(skeleton.names)
    for bone, parent in enumerate(skeleton.parents.tolist()):
        carried[bone] = bone == top or (parent >= 0 and carried[parent])
    return np.array(carried)


def skin_of(parts: Sequence[Part], bones: Bools) -> Floats:
    """The rest positions (n, 3) of the body's vertices that `bones` (bones,) mostly carry. Held items are left out."""
    found = [np.empty((0, 3))]
    for part in (part for part in parts if not part.held):
        carried = (bones[part.bones] * part.weights).sum(axis=1) > 0.5
        found.append(part.positions[carried if part.held_vertices is None else carried & ~part.held_vertices])
    return np.concatenate(found)


def skin_loads(skeleton: Skeleton, parts: Sequence[Part]) -> Floats:
    """(bones,): the sum of each bone's weights."""
    loads = np.zeros(len(skeleton.names))
    for part in parts:
        loads += np.bincount(part.bones.ravel(), part.weights.ravel(), len(loads))
    return loads
