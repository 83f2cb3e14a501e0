"""The key poses by which a body gets up from the floor or down on to it, where a step has the time."""

import numpy as np

from posewright.core.humanoid import JOINTS
from posewright.core.keyframes import Contact
from posewright.core.ranges import kind_of
from posewright.solve.body.kinematic_tree import HEADING, X, Y, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.keyframes.draft import FEET, HANDS, KNEES, TRUNK, Key, Request
from posewright.solve.keyframes.orientation import Posture

LEAST_SECONDS = 1.5  # A quicker step is a fall, or a leap.

# Assumptions: degrees about X, the parts that are locked, and those that reach for the floor.
_SQUAT = {"pelvis": 45, "spine": 25, "shoulder": -85, "hip": -130, "knee": 120, "ankle": -15}, FEET, ()
_SITTING = {"spine": 30, "shoulder": -80, "hip": -120, "knee": 125, "ankle": 15}, FEET, ()
_CROUCH = {"pelvis": 65, "spine": 25, "shoulder": -90, "hip": -130, "knee": 110, "ankle": -15}, FEET + HANDS, ()
_ALL_FOURS = {"shoulder": -85, "hip": -85, "knee": 90, "ankle": -10}, HANDS, KNEES
_PUSHING = {"shoulder": 25, "elbow": -125, "ankle": 30}, (), HANDS
_PLANK = {"shoulder": -75, "ankle": -15}, FEET + HANDS, ()
_HALF_KNEELING = {"pelvis": 10, "hip_left": -100, "hip": -10, "knee": 90, "ankle": -10}, FEET[:1], KNEES[1:]


def poses_between(before: Key, after: Key, seconds: float) -> list[Request]:
    """None unless one of the keys kneels, sits or lies on the floor, and the other stands."""
    rises = before.pose[Y] < after.pose[Y]
    lying, standing = (before, after) if rises else (after, before)
    if seconds < LEAST_SECONDS or standing.low or not {*standing.supports} <= {*FEET}:
        return []
    low = Posture(lying.posture.pitch or -np.pi / 2, 0 if lying.posture.on_its_side else lying.posture.roll)
    face_up, on_trunk, requests = low.pitch * np.cos(low.roll) < 0, {*lying.supports} & {*TRUNK}, []
    if lying.low and (lying.posture.lies or "pelvis" in lying.supports):
        ways = [*zip((low, Posture()), (_SITTING, _SQUAT) if face_up else (_ALL_FOURS, _CROUCH), strict=True)]
        if not on_trunk:
            ways[:1] = [(low, _PLANK)] * lying.posture.on_its_side
        elif not face_up and not lying.posture.on_its_side and seconds >= 1.5 * LEAST_SECONDS:
            ways.insert(0, (low, _PUSHING))
    else:
        ways = [(Posture(), _HALF_KNEELING)] * ({*KNEES} <= {*lying.supports} and not lying.low)
    for posture, (angles, locked, reaching) in ways:
        pose = np.zeros_like(standing.pose)
        pose[:3], pose[HEADING] = standing.pose[:3], lying.heading if posture.lies else standing.heading
        pose[[channel(joint, X) for joint in JOINTS]] = np.radians(
            [angles.get(joint, angles.get(kind_of(joint), 0)) for joint in JOINTS]
        )
        share_with_clavicles(pose)
        contacts = (*(Contact("ground-lock", each) for each in locked), *(Contact("reach", each) for each in reaching))
        contacts += (Contact("pin", "pelvis"),) * (not locked)
        requests.append(Request(pose, contacts, (), False, posture=posture))
    return requests[:: 1 if rises else -1]
