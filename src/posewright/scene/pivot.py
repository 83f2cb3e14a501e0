"""Aligning a Pivot to a character's approach. Everything is in the scene's space: metres, Z up."""

import math
from dataclasses import dataclass

from posewright.scene.documents.components import Pivot
from posewright.scene.documents.transforms import AXES, Transform, Vector, cross, dot, moved

_STILL = 1e-6  # Metres a second, or metres: anything shorter has no direction.
_PARALLEL = 1e-3  # The sine of an angle. Lines that are nearer to parallel would meet kilometres away.


@dataclass(frozen=True)
class Approach:
    position: Vector  # The character's, where its probe starts
    velocity: Vector  # The desired one, in metres a second
    probe_end: Vector  # Where its probe ends


def align(pivot: Pivot, authored: Transform, approach: Approach, current: Transform | None = None) -> Transform:
    """The pivot node's world transform for an approach.

    authored: its world transform before any alignment. Axes and limits are taken from this alone, so it cannot drift.
    current: where it is now, which only an axis of `none` keeps.
    """
    current = current or authored
    turned, rotation, translation = authored, current.rotation_xyzw, current.translation
    if pivot.rotation_axis != "none":
        turned = authored @ Transform.about(AXES[pivot.rotation_axis], turn_angle(pivot, authored, approach.velocity))
        rotation = turned.rotation_xyzw
    if pivot.translation_axis != "none":
        carrier = turned if pivot.operation_order == "rotation_then_translation" else authored
        line = carrier.turn(AXES[pivot.translation_axis])
        translation = moved(authored.translation, line, slide_offset(pivot, authored.translation, line, approach))
    return Transform(translation, rotation)


def turn_angle(pivot: Pivot, authored: Transform, velocity: Vector) -> float:
    """Radians about the rotation axis, from the authored placement."""
    axis = authored.turn(AXES[pivot.rotation_axis])
    start, goal = _across(authored.turn(_unit(pivot.motion_direction)), axis), _across(velocity, axis)
    if min(math.hypot(*start), math.hypot(*goal)) < _STILL:
        return 0.0
    angle = math.atan2(dot(axis, cross(start, goal)), dot(start, goal))
    if pivot.rotation_constraint == "unconstrained":
        return angle
    mirrored = pivot.cone_side == "mirrored" or (pivot.cone_side == "both" and abs(angle) > math.pi / 2 + 1e-9)
    centre, half = math.pi if mirrored else 0.0, math.radians(pivot.cone_half_angle_degrees)
    return centre + _clamped(math.remainder(angle - centre, math.tau), -half, half)


def slide_offset(pivot: Pivot, origin: Vector, line: Vector, approach: Approach) -> float:
    """Metres along a unit line through the authored origin."""
    start = moved(approach.position, origin, -1.0)
    if pivot.translation_constraint == "unconstrained":
        ahead = _nearest_to_line(start, approach.velocity, line)
        return dot(moved(start, approach.velocity, max(ahead, 0.0)), line)
    probe = moved(approach.probe_end, approach.position, -1.0)
    share = _clamped(_nearest_to_line(start, probe, line), 0.0, 1.0)
    # The distance to the probe is convex along the line, so the best point within the offsets is the best one, clamped.
    return _clamped(dot(moved(start, probe, share), line), pivot.line_min_offset, pivot.line_max_offset)


def _nearest_to_line(start: Vector, step: Vector, line: Vector) -> float:
    """How many steps from `start` come closest to a unit line through zero. None do if they are parallel to it."""
    sideways = _across(step, line)
    if math.hypot(*sideways) < max(_PARALLEL * math.hypot(*step), _STILL):
        return 0.0
    return -dot(start, sideways) / dot(sideways, sideways)


def _across(vector: Vector, axis: Vector) -> Vector:
    return moved(vector, axis, -dot(vector, axis))


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return (vector[0] / length, vector[1] / length, vector[2] / length)


def _clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
