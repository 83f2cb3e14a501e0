"""The tracks of the two feet through a whole motion, with the legs above them. World metres and radians."""

import math
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core.arrays import Floats, Floats2, Floats3
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.jit import rare_kernel, subroutine
from posewright.core.signals import ease
from posewright.solve.body.body_model import UP, BodyModel
from posewright.solve.body.joints import KNEE_RESERVE
from posewright.solve.body.kinematic_tree import X, Z, channel
from posewright.solve.body.skin import points_of, stance_pose
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    Quaternion,
    Vector,
    compose,
    dot,
    hinge,
    plus,
    store,
    times,
    turn,
    undo,
    vector,
    wrapped,
)
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.ball_joints import AXES, rotation_at, store_rotation
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.tracks import LIFT_SECONDS, TRACK, end_to_end, time_tracks

# Assumptions.
DEEPEST_BEND = math.radians(165)  # Of a knee
ANKLE_BEND, ANKLE_LEEWAY = math.radians(38), math.radians(8)  # An ankle bends this far, or this far past its reference.

HIP, KNEE, ANKLE, TOE = (tuple(channel(f"{j}_{side}", X) for side in SIDES) for j in ("hip", "knee", "ankle", "toe"))


class Legs(NamedTuple):
    """A body's legs in the stance. Arrays have sides first."""

    bones: Floats  # (2, 4, 3): from the root to the hip, and on to the knee, the ankle and the ball of the foot
    soles: Floats  # (2, 3, 3, points): the shares of each point, from the ankle, that turn with shin, foot and toes
    off_ball: Floats  # (2, points): how far each is ahead of the ball or behind it, in lengths of the foot


@lru_cache(maxsize=16)
def legs_of(body: BodyModel) -> Legs:
    stance, bones, soles, off_ball = body.tree.stance, [], [], []
    for side in SIDES:
        foot = body.effectors[f"foot_{side}"]
        hip, knee, ankle, toe = (INDEX[f"{joint}_{side}"] for joint in ("hip", "knee", "ankle", "toe"))
        bones.append(np.diff([*stance[[0, hip, knee, ankle]], stance[toe] + foot.site], axis=0))
        patches = body.patches[body.members[body.starts[foot.region] : body.starts[foot.region + 1]]]
        probes = np.concatenate([body.probes[patch["first"] : patch["end"]] for patch in patches])
        points = points_of(probes, body.place(stance_pose(body.tree))) - stance[ankle]
        of_foot, of_toes = ((probes["weights"] * (probes["drivers"] == link)).sum(1)[:, None] for link in (ankle, toe))
        toes = of_toes * (points + stance[ankle] - stance[toe])
        soles.append(np.array([(1 - of_foot - of_toes) * points, (of_foot + of_toes) * points - toes, toes]))
        along = points[:, Z] + stance[ankle, Z] - stance[toe, Z]
        off_ball.append(np.abs(along - foot.site[Z] / 3) / (np.ptp(along) + 1e-9))
    each = np.arange(max(map(len, off_ball)))  # The foot that has fewer points repeats some.
    padded = np.array([sole.take(each, axis=1, mode="wrap").swapaxes(1, 2) for sole in soles], order="C")
    return Legs(np.array(bones), padded, np.array([own.take(each, mode="wrap") for own in off_ball]))


def read_feet(plan: MotionPlan) -> Records:
    """(sides, frames) of TRACK, as the plan's source has them on a level floor."""
    feet, spread = np.zeros((len(SIDES), len(plan.reference)), TRACK), math.ceil(0.99 * LIFT_SECONDS * plan.fps) - 1
    for contact in plan.contacts:
        if contact.part.startswith("foot"):
            side = SIDES.index(contact.part.removeprefix("foot_"))
            feet["in_contact"][side, max(contact.first - spread, 0) : contact.last + spread + 1] = True
    time_feet(plan, feet)
    place_legs(plan, feet)
    feet["path"], feet["turn"] = plan.foot_paths or (feet["posed"], feet["posed_turn"])
    feet["place"], feet["on_path"] = feet["path"], plan.foot_paths is not None
    feet["normal"] = feet["up"] = UP
    feet["rolls"] = feet["upright"] = 1
    feet["most_dorsiflexion"] = np.maximum(feet["dorsiflexion"] + ANKLE_LEEWAY, ANKLE_BEND)
    return feet


def time_feet(plan: MotionPlan, feet: Records) -> None:
    """Fill in how far each frame is from contacts and from fixed frames."""
    feet["fixed"][:, 0], feet["fixed"][:, -1] = plan.fixed
    feet["progress"] = ease(np.linspace(0, 1, feet.shape[1])) if all(plan.fixed) else 0
    time_tracks(*end_to_end(feet), LIFT_SECONDS * plan.fps, EASING_SECONDS * plan.fps)


def place_legs(plan: MotionPlan, feet: Records) -> None:
    """Bring the legs up to date with the plan's reference."""
    _place(feet, plan.reference, legs_of(plan.body).bones)


@subroutine
def length_of(step: Records, knee: float) -> tuple[float, float]:
    """A leg's length, and its change with the knee's angle. Past straight, both go on as if it could stretch."""
    bend = min(max(knee - step.straight, KNEE_RESERVE), DEEPEST_BEND)
    length = math.sqrt(step.mean + step.swing * math.cos(bend))
    growth = -step.swing * math.sin(bend) / (2 * length)
    return length + growth * (knee - step.straight - bend), growth


@subroutine
def knee_for(step: Records, length: float) -> float:
    """The angle at which a leg is nearest to a length."""
    cosine = min(max((length * length - step.mean) / step.swing, math.cos(DEEPEST_BEND)), math.cos(KNEE_RESERVE))
    return float(step.straight + math.acos(cosine))


@subroutine
def dorsiflexion_of(foot: Quaternion, to_hip: Vector, bend: float) -> float:
    """How far a shin leans over its foot, if it is as long as its thigh."""
    _, up, ahead = turn(undo(foot), to_hip)
    return math.atan2(ahead, abs(up)) + bend / 2


@rare_kernel
def _place(feet: Annotated[Records, TRACK, 2], poses: Floats2, bones: Floats3) -> None:
    for frame in range(len(poses)):
        pose = poses[frame]
        pelvis = compose(hinge(AXES[1], pose[4]), compose(hinge(AXES[2], pose[5]), hinge(AXES[0], pose[3])))
        for side in range(2):
            step, upper, lower = feet[side, frame], vector(bones[side, 1]), vector(bones[side, 2])
            thigh, knee = compose(pelvis, rotation_at(pose, HIP[side])), rotation_at(pose, KNEE[side])
            foot = compose(compose(thigh, knee), rotation_at(pose, ANKLE[side]))
            store(step.hip, plus(vector(pose), turn(pelvis, vector(bones[side, 0])), 1.0))
            store_rotation(step.thigh, thigh)
            store_rotation(step.shin, compose(thigh, knee))
            store_rotation(step.posed_turn, foot)
            shin = turn(knee, lower)
            along, across = upper[1] * shin[1] + upper[2] * shin[2], upper[2] * shin[1] - upper[1] * shin[2]
            step.mean = dot(upper, upper) + dot(shin, shin) + 2 * upper[0] * shin[0]
            step.swing = 2 * math.sqrt(along * along + across * across)
            step.straight = wrapped(pose[KNEE[side]] + math.atan2(across, along))
            to_hip = times(turn(thigh, plus(upper, shin, 1.0)), -1.0)
            step.dorsiflexion = dorsiflexion_of(foot, to_hip, pose[KNEE[side]] - step.straight)
            store(step.posed, plus(vector(step.hip), to_hip, -1.0))
