"""How an arm is held so that what it carries stays off the floor and out of the body."""

from dataclasses import replace
from itertools import product

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.humanoid import FIRST_FINGER, INDEX
from posewright.core.ranges import RANGES, axis_of
from posewright.core.trace import Trace
from posewright.solve.joints import LIMBS
from posewright.solve.linkage import X, Y, channel, linkage_of
from posewright.solve.physique import Physique, physique_of
from posewright.solve.tracing.sketch import sketch_of

# Assumptions. Lengths are shares of the body's height.
FLOOR_CLEARANCE = 0.04
BODY_CLEARANCE = 0.03
FLOOR_COST, BODY_COST = 2e4, 1.5e3  # Of falling short by a whole height, against a degree at the elbow
_CHANGES = {  # The degrees to try, and what each one costs
    ("elbow", "flex"): (range(-75, 76, 15), 1.0),
    ("shoulder", "flex"): ((0, 20, 40), 1.5),
    ("shoulder", "abduct"): ((0, 15, 30), 1.5),
    ("shoulder", "rotate-out"): ((-15, 0, 20, 40), 1.0),
}
_POSES = 6  # Of a cycle, in which a posture is judged
_WAYS = np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)])

Loads = dict[int, Floats]  # By link: points (n, 3) of the items that it carries, in its space


def loads_of(character: Character, side: str) -> Loads:
    """The items, such as a sword or a shield, on one forearm or in its hand."""
    skeleton, linkage = character.skeleton, linkage_of(character)
    links = np.full(len(skeleton.names), -1)
    ends = {character.bones[f"{joint}_{side}"]: INDEX[f"{joint}_{side}"] for joint in ("elbow", "wrist")}
    for bone, parent in enumerate(skeleton.parents):
        links[bone] = ends.get(bone, links[parent] if parent >= 0 else -1)
    found: dict[int, list[Floats]] = {}
    for part in character.parts:
        held = part.held or part.held_vertices
        if held is None or not np.any(held):
            continue
        owners = np.where(held, links[part.bones[np.arange(len(part.bones)), part.weights.argmax(axis=1)]], -1)
        points = part.posed(skeleton.skinning_matrices(skeleton.offsets, character.stance))
        for link in np.unique(owners[owners >= 0]).tolist():
            found.setdefault(link, []).append(points[owners == link] - linkage.stance[link])
    return {link: _outline(np.concatenate(points)) for link, points in found.items()}


def carrying_posture(cycle: Trace, character: Character, side: str, loads: Loads) -> Floats:
    """(joints, 3), radians: the least change to the arm's mean angles that best keeps its loads clear."""
    body, frames = physique_of(character), np.arange(_POSES) * (cycle.frame_count - 1) // _POSES
    poses = sketch_of(replace(cycle, angles=cycle.angles[frames], path=cycle.path[frames]), body).poses
    tried = np.array(list(product(*(steps for steps, _ in _CHANGES.values()))), float)
    bend = -np.degrees(poses[:, channel(f"elbow_{side}", X)].mean()) + tried[:, 0]
    tried = tried[(tried[:, 0] == 0) | ((bend > 5) & (bend < RANGES["elbow"]["flex"] - 30))]
    changes = np.zeros((len(tried), poses.shape[1]))
    for (joint, action), degrees in zip(_CHANGES, tried.T, strict=True):
        axis, sign = axis_of(f"{joint}_{side}", action)
        changes[:, channel(f"{joint}_{side}", axis)] = sign * np.radians(degrees)
    costs = np.linalg.norm(tried * [cost for _, cost in _CHANGES.values()], axis=1)
    below, inside = np.max([_shortfalls(body, pose + changes, side, loads) for pose in poses], axis=0)
    return np.asarray(changes[(costs + FLOOR_COST * below + BODY_COST * inside).argmin(), 3:].reshape(-1, 3))


def _outline(points: Floats) -> Floats:
    """The outermost points, and more on the way to them, for a blade has vertices only at its ends."""
    outermost = points[np.unique((points @ _WAYS.T).argmax(axis=0))]
    return np.concatenate([outermost * share for share in (1, 0.7, 0.4)])


def _shortfalls(body: Physique, poses: Floats, side: str, loads: Loads) -> Floats:
    """(2, poses), in heights: by how much the loads miss their clearance from the floor, and from the body."""
    placed = body.linkage.place(poses, FIRST_FINGER)

    def world(pose: Floats, link: int, points: Floats) -> Floats:
        return np.asarray(pose[..., link, None, :3] + rotations.rotate(pose[..., link, None, 3:7], points))

    points = np.concatenate([world(placed, link, own) for link, own in loads.items()], axis=1)
    nearest = np.full(len(poses), np.inf)
    for capsule in body.capsules[~np.isin(body.capsules["link"], LIMBS[f"arm_{side}"])]:
        start, end = world(placed[0], capsule["link"], np.array([capsule["start"], capsule["end"]]))
        along = np.clip((points - start) @ (end - start) / (np.sum((end - start) ** 2) + 1e-12), 0, 1)
        radius = capsule["start_radius"] + along * (capsule["end_radius"] - capsule["start_radius"])
        gaps = np.linalg.norm(points - start - along[..., None] * (end - start), axis=-1) - radius
        nearest = np.minimum(nearest, gaps.min(axis=1))
    gaps = np.array([points[..., Y].min(axis=1), nearest]) / body.height
    return np.asarray(np.maximum([[FLOOR_CLEARANCE], [BODY_CLEARANCE]] - gaps, 0))
