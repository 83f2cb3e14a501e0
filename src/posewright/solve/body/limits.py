"""A person's joint limits, as bounds on the solver's channels and on a robot's hinges."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.joint_limits import Limits, bound_of
from posewright.core.ranges import kind_of
from posewright.core.robot import Robot
from posewright.core.robot_limits import hinges_about
from posewright.solve.body.kinematic_tree import CHANNELS, Y, channel

Bounds = tuple[Floats, Floats]  # (channels,) each: the least and the greatest, infinite where there is none
_HAIR = 1e-6  # Radians. A channel whose range is empty would not be solved at all.


@lru_cache(maxsize=8)
def limited(character: Character, limits: Limits) -> Character:
    """The character for the solver to move. A clip that is solved on it plays on the one that was given."""
    if not limits:
        return character
    return replace(character, limits=limits, robot=character.robot and _limited_robot(character, limits))


def bounds_of(limits: Limits) -> Bounds:
    lower, upper = np.full(CHANNELS, -np.inf), np.full(CHANNELS, np.inf)
    for limit in limits:
        axis, sign, angle = bound_of(limit)
        side = upper if sign > 0 else lower
        side[channel(limit.joint, axis)] = angle
        if (kind_of(limit.joint), axis) == ("elbow", Y):  # A wrist's twist would carry the forearm's further.
            side[channel(limit.joint.replace("elbow", "wrist"), Y)] = 0
    return lower, upper


def replaced(ranges: Bounds, bounds: Bounds | None) -> Bounds:
    """The ranges, with each bound that there is in place of their own."""
    if bounds is None:
        return ranges
    lower, upper = (
        np.where(np.isfinite(bound), bound, np.clip(own, *bounds)) for own, bound in zip(ranges, bounds, strict=True)
    )
    return np.where((lower == upper) & (ranges[0] < ranges[1]), lower - _HAIR, lower), upper


def within_limits(poses: Floats, bounds: Bounds | None) -> Floats:
    """poses: (..., channels)."""
    return poses if bounds is None else np.clip(poses, *bounds)


def _limited_robot(character: Character, limits: Limits) -> Robot:
    """Each limit narrows the one of its joint's hinges that turns about the same axis, if there is one."""
    assert character.robot is not None
    ranges = character.robot.limits.copy()
    for limit in limits:
        axis, sign, angle = bound_of(limit)
        for hinge, way, stance in hinges_about(character, limit.joint, axis):
            ranges[hinge, int(sign * way > 0)] = np.clip(stance + way * angle, *ranges[hinge])
    ranges[:, 0] = np.minimum(ranges[:, 0], ranges[:, 1] - _HAIR)
    return replace(character.robot, limits=ranges)
