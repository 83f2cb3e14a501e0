"""How an arm is held through a cycle, so that its hand and what it carries stay out of the body and off the floor.

The solver's capsules know nothing of items, and are slimmer than a hip or a helmet. Here the body is the convex hull of
each link's skin. One change serves the whole cycle, so the arm keeps its swing and does not bump along the thigh.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion
from posewright.core.humanoid import FIRST_FINGER, INDEX, SIDES
from posewright.core.ranges import RANGES, axis_of
from posewright.motion.gait.carrying import Loads, outermost
from posewright.solve.body.body_model import BodyModel, body_model_of
from posewright.solve.body.joints import LIMBS, links_below
from posewright.solve.body.kinematic_tree import CHANNELS, X, Y, channel
from posewright.solve.body.skin import stance_pose
from posewright.solve.builders.dense import plan_of

Changes = Mapping[tuple[str, str], tuple[Sequence[int], float]]  # By action: the degrees to try, and what each costs

# Assumptions. Lengths are shares of the body's height.
FLOOR_CLEARANCE = 0.04
BODY_CLEARANCE = 0.02  # Of an item. A hand may touch.
FLOOR_COST, BODY_COST = 2e4, 3e3  # Of falling short by a whole height, against a degree at the elbow
_HANGING: Changes = {("shoulder", "abduct"): (range(13), 7.0)}  # Only while a degree gains 0.4 cm
_CARRYING: Changes = {
    ("elbow", "flex"): (range(-75, 76, 15), 1.0),
    ("shoulder", "flex"): ((-20, 0, 20, 40), 1.5),
    ("shoulder", "abduct"): ((0, 10, 20, 30, 40, 50), 1.0),
    ("shoulder", "rotate-out"): ((-15, 0, 20, 40, 60), 1.0),
}
_POSES = 12  # Of a cycle, in which a posture is judged
_AT_ONCE = 200  # Postures
_SOLID = ("pelvis", "spine", "chest", "head", *(f"{joint}_{side}" for joint in ("hip", "knee") for side in SIDES))
_STEPS = np.array([way for way in product(range(-2, 3), repeat=3) if np.gcd.reduce(way) == 1], float)
_NORMALS = (_STEPS / np.linalg.norm(_STEPS, axis=1, keepdims=True)).T  # (3, 98), of a hull's faces


def hanging_posture(cycle: DenseMotion, character: Character, side: str) -> Floats:
    """(joints, 3), radians: how much further out an empty arm hangs, for its hand to pass the hip."""
    body, wrist = body_model_of(character), INDEX[f"wrist_{side}"]
    poses = _poses(cycle, body)
    placed = body.place(poses[0])
    skin = body.points(placed)[np.isin(body.probes["link"], list(links_below(f"wrist_{side}")))]
    if not len(skin):
        return np.zeros(cycle.angles.shape[1:])
    hand = outermost(_local(placed[wrist], skin))

    def penalty(tried: Floats) -> Floats:
        placed = body.tree.place(tried, FIRST_FINGER)
        return np.asarray(BODY_COST * _intrusion(body, placed, _world(placed[:, wrist], hand), 0.0))

    return _best(poses, *_postures(_HANGING, side), penalty)


def carrying_posture(cycle: DenseMotion, character: Character, side: str, loads: Loads) -> Floats:
    """(joints, 3), radians: the least change to the arm's mean angles that best keeps its loads clear."""
    body = body_model_of(character)
    poses, (changes, costs) = _poses(cycle, body), _postures(_CARRYING, side)
    elbow = channel(f"elbow_{side}", X)
    bend = -np.degrees(poses[:, elbow].mean() + changes[:, elbow])
    possible = (changes[:, elbow] == 0) | ((bend > 5) & (bend < RANGES["elbow"]["flex"] - 30))

    def penalty(tried: Floats) -> Floats:
        placed = body.tree.place(tried, FIRST_FINGER)
        points = np.concatenate([_world(placed[:, link], own) for link, own in loads.items()], axis=1)
        below = np.maximum(FLOOR_CLEARANCE - points[..., Y].min(axis=1) / body.height, 0)
        inside = _intrusion(body, placed, points, BODY_CLEARANCE) + _crowding(body, placed, side)
        return np.asarray(FLOOR_COST * below + BODY_COST * inside)

    return _best(poses, changes[possible], costs[possible], penalty)


def _poses(cycle: DenseMotion, body: BodyModel) -> Floats:
    frames = np.arange(_POSES) * (cycle.frame_count - 1) // _POSES
    return plan_of(replace(cycle, angles=cycle.angles[frames], path=cycle.path[frames]), body).reference


def _postures(options: Changes, side: str) -> tuple[Floats, Floats]:
    """Every combination, as a change of pose (postures, CHANNELS), and its cost (postures,)."""
    tried = np.array(list(product(*(steps for steps, _ in options.values()))), float)
    changes = np.zeros((len(tried), CHANNELS))
    for (joint, action), degrees in zip(options, tried.T, strict=True):
        axis, sign = axis_of(f"{joint}_{side}", action)
        changes[:, channel(f"{joint}_{side}", axis)] = sign * np.radians(degrees)
    return changes, np.linalg.norm(tried * [cost for _, cost in options.values()], axis=1)


def _best(poses: Floats, changes: Floats, costs: Floats, penalty: Callable[[Floats], Floats]) -> Floats:
    """(joints, 3): the change whose cost, with the penalty of its worst pose, is least.

    Each has a lower bound. The pose that is worst for the leader raises those of its rivals, until it stays ahead.
    """
    bounds, judged = costs.copy(), np.zeros((len(poses), len(costs)), bool)
    while not judged[:, best := bounds.argmin()].all():
        penalties = penalty(poses + changes[best])
        bounds[best], judged[:, best], worst = costs[best] + penalties.max(), True, penalties.argmax()
        rivals = np.flatnonzero((bounds < bounds[best]) & ~judged[worst])
        if len(rivals := rivals[np.argsort(bounds[rivals], kind="stable")[:_AT_ONCE]]):
            bounds[rivals] = np.maximum(bounds[rivals], costs[rivals] + penalty(poses[worst] + changes[rivals]))
            judged[worst, rivals] = True
    return np.asarray(changes[best, 3:].reshape(-1, 3))


def _intrusion(body: BodyModel, placed: Floats, points: Floats, clearance: float) -> Floats:
    """(poses,), in heights: by how much some points (poses, n, 3) miss their clearance from the hulls."""
    room, shortfalls = clearance * body.height, np.zeros(points.shape[:2])
    for link, (low, high, faces) in _hulls(body).items():
        local = _local(placed[:, link], points)
        near = ((local > low - room) & (local < high + room)).all(axis=2)
        shortfalls[near] = np.maximum(shortfalls[near], room - (local[near] @ _NORMALS - faces).max(axis=1))
    return np.asarray(shortfalls.max(axis=1) / body.height)


def _crowding(body: BodyModel, placed: Floats, side: str) -> Floats:
    """(poses,), in heights: how far the arm's capsules are in the body's. The solver would undo such a posture."""
    links, arms = body.capsules["link"], np.concatenate([LIMBS[f"arm_{each}"] for each in SIDES])
    own, rest = np.isin(links, LIMBS[f"arm_{side}"]) & (links < FIRST_FINGER), ~np.isin(links, arms)
    ones, others = body.pairs["one"], body.pairs["other"]
    pairs = body.pairs[(own[ones] & rest[others]) | (rest[ones] & own[others])]
    flipped = own[pairs["other"]]
    arm, solid = (body.capsules[np.where(flip, pairs["other"], pairs["one"])] for flip in (flipped, ~flipped))
    shares = np.linspace(0, 1, 3)
    centres = arm["start"][:, None] + shares[:, None] * (arm["end"] - arm["start"])[:, None]
    offsets = _local(placed[:, solid["link"]], _world(placed[:, arm["link"]], centres)) - solid["start"][:, None]
    spans = (solid["end"] - solid["start"])[:, None]
    along = np.clip((offsets * spans).sum(axis=3) / ((spans**2).sum(axis=2) + 1e-12), 0, 1)
    reach = -pairs["allowed"][:, None]
    for capsules, share in ((arm, shares), (solid, along)):
        reach = reach + capsules["start_radius"][:, None] * (1 - share) + capsules["end_radius"][:, None] * share
    overlaps = reach - np.linalg.norm(offsets - along[..., None] * spans, axis=3)
    return np.asarray(overlaps.max(axis=(1, 2), initial=0) / body.height)


@lru_cache(maxsize=16)
def _hulls(body: BodyModel) -> dict[int, tuple[Floats, Floats, Floats]]:
    """By link, in its space: the low and high corners (3,) of its skin, and how far that reaches along each normal."""
    skin, hulls = body.points(body.place(stance_pose(body.tree))), {}
    for link in (INDEX[joint] for joint in _SOLID):
        if len(own := skin[body.probes["link"] == link] - body.tree.stance[link]):
            hulls[link] = own.min(axis=0), own.max(axis=0), (own @ _NORMALS).max(axis=0)
    return hulls


def _world(placement: Floats, points: Floats) -> Floats:
    """Points (..., n, 3) in the space of a link with these placements (..., PLACEMENT), in the world."""
    return np.asarray(points @ _matrix(placement).swapaxes(-1, -2) + placement[..., None, :3])


def _local(placement: Floats, points: Floats) -> Floats:
    return np.asarray((points - placement[..., None, :3]) @ _matrix(placement))


def _matrix(placement: Floats) -> Floats:
    return placement[..., 7:].reshape(*placement.shape[:-1], 3, 3)
