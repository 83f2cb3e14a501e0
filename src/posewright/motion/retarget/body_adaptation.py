"""A motion that was made on one skin, suited to another: its arms, its hands, and how it lies on the floor.

Lengths are in legs, each body's own.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion, Rest, footfalls_of
from posewright.core.euler import euler_near, from_euler, from_vector
from posewright.core.hands import FIST, knuckle_angles
from posewright.core.humanoid import FINGERS, FIRST_FINGER, INDEX, JOINTS, SIDES, euler_order
from posewright.core.signals import blur, ease, nearness, runs
from posewright.core.vectors import unit
from posewright.motion.adjustments import with_arm_space
from posewright.motion.gait.carrying import loads_of
from posewright.motion.retarget.contacts import SKIN_TOUCH, tidy
from posewright.motion.retarget.take import FEET, PARTS, TRUNK, Take, hulls_of, lowest_skin
from posewright.solve.body.body_model import UP, BodyModel, body_model_of
from posewright.solve.body.joints import links_below
from posewright.solve.body.kinematic_tree import X, Y
from posewright.solve.body.skin import stance_pose
from posewright.solve.builders.dense import poses_of
from posewright.solve.plan import leg_length

# Assumptions.
ARM_MARGIN = np.radians(9)  # An arm that is brought in stays this clear, for the legs may be apart.
LYING_SECONDS = 0.15  # Before the back comes down, and after it has risen
SUNK = 0.06  # A foot that the source has deeper in the floor does not lift the hips further; its leg bends.
CLEAR = 0.6  # Of the source's height over the floor. A body in the air keeps this much, however large its head.
STUBBY = 1.6  # A hand without fingers is a fist if it is no longer than this many times its thickness.
AMONG_LOWEST, ALOFT = 0.05, 0.25  # A part keeps its height less as it is further above the lowest, and that the floor.
# By kind: the cost of a part's missing its height in the source, and of its sinking into the floor
_COSTS = {"foot": (1, 3), "knee": (1, 3), "hand": (0.05, 0), "elbow": (0.05, 0)} | dict.fromkeys(TRUNK, (2, 40))
_CHANGE_COSTS = np.array([0.02, 0.02, 0.02, 0.02])  # Of the hips' height, the trunk's slope, and each leg's
_REACHES = {"hand": 0.2, "elbow": 0.08}  # An arm that this body holds further from the floor is not brought down to it.


@dataclass(frozen=True, eq=False)
class SourceBody:
    character: Character
    heights: dict[str, Floats]  # By part: (frames,), of its lowest skin over the floor


def adapted(dense: DenseMotion, source: SourceBody, character: Character) -> DenseMotion:
    theirs, ours = body_model_of(source.character), body_model_of(character)
    hang = min(_hang(ours) + ARM_MARGIN, max(_hang(ours), _hang(theirs)))
    angles = with_arm_space(dense.angles, hang - _hang(theirs), _hang(theirs), hang)
    for side in (side for side in SIDES if _makes_a_fist(source.character, side)):
        for finger, flexion in zip(FINGERS, np.radians(FIST), strict=True):
            first = INDEX[f"{finger}1_{side}"]
            angles[:, first : first + 3] = knuckle_angles(finger, side, np.array(-flexion), np.array(0.0))
    stride = _swinging_share(ours) / _swinging_share(theirs)
    dense = _on_the_floor(replace(dense, angles=angles, path=dense.path * [stride, 1, stride]), source, character)
    return _with_contacts(_with_arms_raised(dense, character), character)


def _swinging_share(body: BodyModel) -> float:
    """Of a leg, above its ankle. A stride goes with that, and not with the height of a cartoon's boot."""
    return float(body.tree.stance[INDEX["hip_left"], Y] - body.tree.stance[INDEX["ankle_left"], Y]) / leg_length(body)


@lru_cache(maxsize=16)
def _hang(body: BodyModel) -> float:
    """Radians from the vertical, at which a straight arm clears the side of the body."""
    stance, skin, links = body.tree.stance, body.points(body.place(stance_pose(body.tree))), body.probes["link"]
    shoulder, elbow, wrist = stance[[INDEX[f"{joint}_left"] for joint in ("shoulder", "elbow", "wrist")]]
    forearm = skin[links == INDEX["elbow_left"]]
    thickness = np.ptp(forearm[:, X]) / 2 if len(forearm) else 0.0
    side = skin[np.isin(links, [INDEX[joint] for joint in ("pelvis", "spine", "chest", "hip_left")])] - shoulder
    side = side[(side[:, Y] < 0.8 * (elbow - shoulder)[Y]) & (side[:, Y] > (wrist - shoulder)[Y])]
    side = side[np.abs(side[:, 2]) < 0.3 * np.linalg.norm(wrist - shoulder)]
    apart = np.linalg.norm(side[:, :2], axis=1)
    return float(np.max(np.arctan2(side[:, X], -side[:, Y]) + np.arcsin(np.minimum(thickness / apart, 1)), initial=0))


@lru_cache(maxsize=16)
def _makes_a_fist(character: Character, side: str) -> bool:
    """Whether a hand without fingers was modelled closed, or holds something."""
    if any(f"{finger}1_{side}" in character.bones for finger in FINGERS[1:]):
        return False
    body = body_model_of(character)
    hand = body.points(body.place(stance_pose(body.tree)))[np.isin(body.probes["link"], links_below(f"wrist_{side}"))]
    sizes = np.ptp(hand, axis=0) if len(hand) else np.array([0, 1, 0])
    return INDEX[f"wrist_{side}"] in loads_of(character, side) or bool(sizes[Y] < STUBBY * sizes[::2].min())


def _on_the_floor(dense: DenseMotion, source: SourceBody, character: Character) -> DenseMotion:
    """Raise or lower the hips, and slope the trunk and the legs, until the low parts are as high as the source's are.

    Each frame is fitted by itself, so clips that meet in one pose still do.
    """
    wanted = np.maximum([source.heights[part] for part in PARTS], 0).T
    wanted[:, len(FEET) :] *= ease(wanted[:, len(FEET) :] / (3 * SKIN_TOUCH))  # What nearly touches is meant to.
    least = wanted.min(axis=1, keepdims=True)
    clear = CLEAR * least
    keeping, sinking = np.array([_COSTS[part.partition("_")[0]] for part in PARTS]).T
    keeping = keeping * np.exp((least - wanted) / AMONG_LOWEST - (least / ALOFT) ** 2)
    seated = 1 - ease(np.minimum(*(source.heights[part] for part in ("pelvis", "chest"))) / ALOFT)
    borne = 1 - 0.85 * np.outer(seated, [part in FEET for part in PARTS])  # A seated body's knees give way.
    keeping, sinking = keeping * borne, sinking * borne
    take = _take(dense, character)
    tops = [take.hips, *(take.places[f"hip_{side}"] for side in SIDES)]
    ends = [take.places[joint] for joint in ("neck", "ankle_left", "ankle_right")]
    axes = np.cross(unit(np.subtract(ends, tops)), UP) * np.array([1 + 0 * seated, seated, seated])[..., None]
    moved = [("chest", "head"), *((f"knee_{side}", f"foot_{side}") for side in SIDES)]
    buried = np.maximum(-np.array([source.heights[foot] for foot in FEET]).T - SUNK, 0) * (1 - seated[:, None])
    changes = np.zeros((dense.frame_count, len(_CHANGE_COSTS)))
    for _ in range(3):
        lowest = lowest_skin(_take(_changed(dense, changes, axes), character), hulls_of(character))
        slopes = np.zeros((*wanted.shape, len(_CHANGE_COSTS)))
        slopes[..., 0] = 1
        for column, (parts, axis, top) in enumerate(zip(moved, axes, tops, strict=True), 1):
            for part in parts:
                slopes[:, PARTS.index(part), column] = np.cross(axis, lowest[part] - top)[:, Y]
        unchanged = np.array([lowest[part][:, Y] for part in PARTS]).T - np.einsum("fpc,fc->fp", slopes, changes)
        unchanged[:, : len(FEET)] += buried
        for _ in range(6):
            sunk = sinking * (unchanged + np.einsum("fpc,fc->fp", slopes, changes) < clear)
            costs = np.einsum("fpc,fp,fpd->fcd", slopes, keeping + sunk, slopes) + np.diag(_CHANGE_COSTS)
            pulls = np.einsum("fpc,fp->fc", slopes, keeping * (wanted - unchanged) + sunk * (clear - unchanged))
            changes = np.linalg.solve(costs, pulls[..., None])[..., 0]
    return _changed(dense, blur(changes, dense.fps / 30, keep_slope=dense.frame_count > 1), axes)


def _with_arms_raised(dense: DenseMotion, character: Character) -> DenseMotion:
    """Swing each arm up out of the floor. From deep within, the solver would find another way out in each frame."""
    dense = replace(dense, angles=dense.angles.copy())
    for _ in range(3):
        lowest = lowest_skin(take := _take(dense, character), hulls_of(character))
        for side in SIDES:
            shoulder, turn = dense.angles[:, INDEX[f"shoulder_{side}"]], np.zeros((dense.frame_count, 3))
            for part in (f"elbow_{side}", f"hand_{side}"):
                axis = np.cross(lowest[part] - take.places[f"shoulder_{side}"], UP)
                own = axis * np.maximum(-lowest[part][:, Y, None], 0) / ((axis**2).sum(axis=1, keepdims=True) + 0.02)
                turn = np.where((own**2).sum(axis=1, keepdims=True) > (turn**2).sum(axis=1, keepdims=True), own, turn)
            turn = blur(turn, dense.fps / 30, keep_slope=dense.frame_count > 1)
            swing = from_vector(rotations.rotate(rotations.inverse(take.turns["chest"]), turn))
            shoulder[:] = euler_near(rotations.multiply(swing, from_euler(shoulder, "XYZ")), "XYZ", shoulder)
    return dense


def _take(dense: DenseMotion, character: Character) -> Take:
    body = body_model_of(character)
    placed = body.tree.place(poses_of(dense.angles, dense.path, body.tree, leg_length(body)), FIRST_FINGER)
    joints = list(enumerate(JOINTS[:FIRST_FINGER]))
    places = {joint: placed[:, link, :3] / leg_length(body) for link, joint in joints}
    return Take(dense.fps, places, {joint: placed[:, link, 3:7] for link, joint in joints})


def _changed(dense: DenseMotion, changes: Floats, axes: Floats) -> DenseMotion:
    """changes: (frames, 4), as `_CHANGE_COSTS`. axes: (3, frames, 3), in the world, that the slopes turn about."""
    angles, turns = dense.angles.copy(), from_vector(axes * changes.T[1:, :, None])
    pelvis = from_euler(angles[:, 0], euler_order("pelvis"))
    sloped = rotations.multiply(turns[0], pelvis)
    angles[:, 0] = euler_near(sloped, euler_order("pelvis"), angles[:, 0])
    for side, turn in zip(SIDES, turns[1:], strict=True):
        hip = angles[:, INDEX[f"hip_{side}"]]
        thigh = rotations.multiply(turn, rotations.multiply(pelvis, from_euler(hip, "XYZ")))
        hip[:] = euler_near(rotations.multiply(rotations.inverse(sloped), thigh), "XYZ", hip)
    return replace(dense, angles=angles, path=dense.path + changes[:, :1] * UP)


def _with_contacts(dense: DenseMotion, character: Character) -> DenseMotion:
    """What this body has on the floor, which need not be all that the source had. One that lies plants no foot."""
    rests, lowest = [], lowest_skin(_take(dense, character), hulls_of(character))
    for part in (part for part in PARTS if part not in FEET):
        reach, heights = _REACHES.get(part.partition("_")[0]), lowest[part][:, Y]
        down = heights < SKIN_TOUCH if reach is None else dense.resting(part) & (heights < reach)
        rests += [Rest(part, *span) for span in runs(tidy(down, 4, 3))]
    dense = replace(dense, rests=tuple(rests))
    upright = nearness(dense.resting("chest"), LYING_SECONDS * dense.fps) == 0
    return replace(dense, footfalls=footfalls_of(np.column_stack([dense.bearing(side) & upright for side in SIDES])))
