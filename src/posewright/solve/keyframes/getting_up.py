"""The key poses by which a body gets up from the floor or down on to it, where a step has the time."""

import numpy as np

from posewright.core.humanoid import JOINTS
from posewright.core.keyframes import Contact
from posewright.core.ranges import kind_of
from posewright.solve.body.kinematic_tree import HEADING, X, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.keyframes.draft import FEET, HANDS, KNEES, TRUNK, Key, Request
from posewright.solve.keyframes.orientation import Posture

LEAST_SECONDS = 1.5  # A quicker step is a fall, or a leap.

# Assumptions: degrees about X, the parts that are locked, and those that reach for the floor.
_SQUAT = {"pelvis": 45, "spine": 25, "shoulder": -85, "hip": -130, "knee": 120, "ankle": -15}, FEET, ()
_SITTING = {"spine": 30, "shoulder": -80, "hip": -120, "knee": 125, "ankle": 15}, FEET, ()
_CROUCH = {"pelvis": 65, "spine": 25, "shoulder": -90, "hip": -130, "knee": 110, "ankle": -15}, FEET + HANDS, ()
_ALL_FOURS = {"shoulder": -85, "hip": -85, "knee": 90, "ankle": -10}, HANDS, KNEES


def poses_between(before: Key, after: Key, seconds: float) -> list[Request]:
    """None unless one of the keys sits or lies on the floor, and the other stands."""
    lying, standing = (before, after) if before.low else (after, before)
    down = lying.low and (lying.posture.lies or "pelvis" in lying.supports)
    if seconds < LEAST_SECONDS or not down or standing.low or not {*standing.supports} <= {*FEET}:
        return []
    low = lying.posture if lying.posture.lies else Posture(-np.pi / 2)
    face_up, requests = not lying.posture.lies or lying.placed[0, 12] > 0, []  # By the pelvis's forward direction
    ways = zip((low, Posture()), (_SITTING, _SQUAT) if face_up else (_ALL_FOURS, _CROUCH), strict=True)
    for posture, (angles, locked, reaching) in [*ways][not {*lying.supports} & {*TRUNK} :]:
        pose = np.zeros_like(standing.pose)
        pose[:3], pose[HEADING] = standing.pose[:3], lying.heading if posture.lies else standing.heading
        pose[[channel(joint, X) for joint in JOINTS]] = np.radians([angles.get(kind_of(joint), 0) for joint in JOINTS])
        share_with_clavicles(pose)
        contacts = (*(Contact("ground-lock", each) for each in locked), *(Contact("reach", each) for each in reaching))
        requests.append(Request(pose, contacts, (), False, posture=posture))
    return requests[:: 1 if before.low else -1]
