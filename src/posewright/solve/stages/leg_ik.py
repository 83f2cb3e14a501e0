"""Two-bone IK: bring each leg of the reference to its foot, so that the frame solver starts near its answer."""

import math
from typing import Annotated

from posewright.core.arrays import Floats2, Floats3
from posewright.core.jit import rare_kernel
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import (
    compose,
    cross,
    dot,
    hinge,
    plus,
    quaternion,
    store,
    times,
    turn,
    undo,
    vector,
)
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.ball_joints import AXES, rotation_at, set_rotation
from posewright.solve.stages.feet import ANKLE, HIP, KNEE, knee_for, legs_of, length_of
from posewright.solve.stages.swing import least_clearance
from posewright.solve.stages.tracks import TRACK

# Assumptions.
LEAST_FOLD = 0.9  # Of its length: the floor folds a leg no further than this before it pushes the foot aside.
ANKLE_TWIST = math.radians(12)  # Past this, the knee turns with the foot.


def reach_feet(plan: MotionPlan, feet: Records) -> None:
    """In the air a knee keeps its angle, and `place` goes where that puts it."""
    _reach(feet, plan.reference, legs_of(plan.body).bones, least_clearance(plan))


@rare_kernel
def _reach(feet: Annotated[Records, TRACK, 2], poses: Floats2, bones: Floats3, clearance: float) -> None:
    for frame in range(len(poses)):
        for side in range(0 if feet[0, frame].fixed else 2):
            step, pose, knee = feet[side, frame], poses[frame], KNEE[side]
            hip, thigh, upper = vector(step.hip), quaternion(step.thigh), vector(bones[side, 1])
            way = plus(vector(step.place), hip, -1.0)
            if not step.in_contact:
                length = length_of(step, pose[knee])[0]
                x, y, z = times(way, length / math.sqrt(dot(way, way)))
                way = x, max(y, step.floor + step.depth + min(step.clearance, clearance) - hip[1]), z
                # Under hips that are on the floor there is no room, so the foot goes out the way that the knee points.
                x, _, z = turn(thigh, upper)
                way = plus(way, (x, 0.0, z), 2 * max(LEAST_FOLD - math.sqrt(dot(way, way)) / length, 0.0))
                store(step.place, plus(hip, way, 1.0))
            length = math.sqrt(dot(way, way))
            pose[knee], way = knee_for(step, length), times(way, 1 / length)

            pelvis, bent = compose(thigh, undo(rotation_at(pose, HIP[side]))), rotation_at(pose, knee)
            line = turn(thigh, plus(upper, turn(bent, vector(bones[side, 2])), 1.0))
            (x, y, z), w = cross(line, way), math.sqrt(dot(line, line)) + dot(line, way) + 1e-12
            size = math.sqrt(x * x + y * y + z * z + w * w)
            aim, foot = (x / size, y / size, z / size, w / size), quaternion(step.turn)
            twist = dot(cross(turn(compose(aim, quaternion(step.posed_turn)), AXES[0]), turn(foot, AXES[0])), way)
            twist = (twist - ANKLE_TWIST * math.tanh(twist / ANKLE_TWIST)) * (1 + math.cos(pose[knee])) / 2
            thigh = compose(hinge(way, twist), compose(aim, thigh))
            set_rotation(pose, HIP[side], compose(undo(pelvis), thigh))
            set_rotation(pose, ANKLE[side], compose(undo(compose(thigh, bent)), foot))
