"""Which of a robot's shapes must stay out of each other."""

from itertools import combinations

import numpy as np

from posewright.core.character import Character
from posewright.core.ranges import kind_of
from posewright.solve.balance.solids import Solids, solids_of
from posewright.solve.body.articulated import ArticulatedBody
from posewright.solve.body.capsules import PAIR

_MEETING = 0.03  # An assumption: the legs between two shapes that meet


def solids_of_robot(character: Character, body: ArticulatedBody) -> Solids:
    """Its shapes, each paired with those that it could meet. They may overlap as they do with every hinge at zero.

    As in a simulator, a parent and its child are not paired. Nor are other parts of one joint's housing, which its
    ranges protect, unless both are colliders that are apart at zero; nor two that meet at a knee or an elbow.
    """
    robot = character.robot
    assert robot is not None
    joints = {bone: joint for joint, bones in robot.joints.items() for bone in bones}
    chains = [frozenset(bone for bone in chain.tolist() if bone in joints) for chain in body.tree.chains]
    links = np.array([bone for bone, _ in robot.shapes])
    balls = [np.c_[points - body.tree.stance[bone], np.zeros(len(points))] for bone, points in robot.shapes]
    pairs = np.array(
        [(i, j, 0) for i, j in combinations(range(len(links)), 2) if chains[links[i]] != chains[links[j]]], PAIR
    )
    at_zero, near = body.tree.place(np.zeros((1, len(body.lower)))), _MEETING * body.tree.stance[0, 1]
    found, gaps = solids_of(links, balls, pairs).gaps(at_zero, near), np.full(len(pairs), np.inf)
    gaps[found["pair"]] = found["gap"]
    pairs["allowed"], shaped, kept = np.maximum(-gaps, 0), {max(chains[link], default=0) for link in links}, []
    for (one, other, _), gap in zip(pairs.tolist(), gaps, strict=True):
        upper, lower = sorted((chains[link] for link in links[[one, other]]), key=len)
        ends, crossed = {max(upper, default=0), max(lower)}, {joints[bone] for bone in upper ^ lower}
        adjacent = upper < lower and not (lower - upper - ends) & shaped
        housing = len(crossed) == 1 and (gap < 0 or not robot.colliding >= ends)
        folds = gap < near and len(lower ^ upper) <= 2 and any(kind_of(each) in ("elbow", "knee") for each in crossed)
        kept.append(not (adjacent or housing or folds))
    return solids_of(links, balls, pairs[np.array(kept, bool)])
