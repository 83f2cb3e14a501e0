"""One cycle of a gait on one character, as a DenseMotion."""

import math
from dataclasses import replace

import numpy as np

from posewright.core import fourier, rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion, Footfall
from posewright.core.errors import PosewrightError
from posewright.core.euler import euler_near, from_euler
from posewright.core.gait import Gait
from posewright.core.humanoid import INDEX, euler_order
from posewright.core.jumps import GRAVITY
from posewright.core.signals import ease
from posewright.motion.adjustments import mirrored
from posewright.motion.gait.curves import angles_at
from posewright.motion.gait.hands import with_hands
from posewright.motion.gait.leg_adaptation import leg_of
from posewright.motion.gait.pace import Pace, pace_of
from posewright.motion.gait.steering import longest_stride, steered
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.kinematic_tree import X, Y, Z
from posewright.solve.stages.tracks import LIFT_SECONDS

# Assumptions.
SHARPEST_TURN = math.radians(90)  # In one stride
STEEPEST_LEAN = math.radians(20)


def gait_motion(
    gait: Gait,
    character: Character,
    fps: float = 30.0,
    speed: float | None = None,
    scale: float = 1.0,
    radius: float | None = None,
    mirror: bool = False,
    direction: float | None = None,
) -> DenseMotion:
    """speed: metres a second. scale: of every joint's swing. radius: metres; a positive one turns to the left.

    mirror: left for right. The turn, the direction and what the character carries stay on their sides.
    direction: of travel, in degrees to the left of the way that the body faces; by default the gait's own.
    """
    radius = -radius if mirror and radius is not None else radius
    body = body_model_of(character)
    bearing = _bearing(gait, direction, mirror)
    longest = longest_stride(gait, bearing) * (leg := leg_of(body))
    pace = pace_of(gait, body, character.name, fps, speed, scale, longest)
    dense, stride = _straight(gait, pace, leg, fps), pace.travel
    if bearing:
        dense = steered(dense, gait, character, bearing, stride / leg)
    if radius is not None and not math.isinf(radius):
        dense = _curved(dense, gait, stride, radius, leg)
    return with_hands(mirrored(dense) if mirror else dense, character)


def _bearing(gait: Gait, direction: float | None, mirror: bool) -> float:
    """Radians by which the gait is steered, before it is mirrored."""
    if direction is None:
        return 0.0
    if not gait.travels:
        raise PosewrightError(f'the gait "{gait.name}" does not travel, so it takes no direction')
    if gait.direction:
        way_out = "give the direction to one that goes straight ahead, such as gait:walk"
        raise PosewrightError(f'the gait "{gait.name}" has a direction of its own; {way_out}')
    return math.radians(math.remainder(-direction if mirror else direction, 360))


def _straight(gait: Gait, pace: Pace, leg: float, fps: float) -> DenseMotion:
    phases, way = np.arange(pace.frames + 1) / pace.frames, math.radians(gait.direction)
    path = fourier.evaluate(pace.footwork.sway, phases)
    path += np.outer(phases * pace.stride / leg, (math.sin(way), 0, math.cos(way)))
    # A foot is still on the floor for the first half of the time that the solver takes to lift it.
    down, half = max(round(gait.stance * pace.frames - gait.travels * LIFT_SECONDS * fps / 2), 1), pace.frames // 2
    footfalls = Footfall("left", 0, down), Footfall("right", half, half + down)
    return DenseMotion(gait.name, fps, angles_at(pace.gait, phases), path, footfalls, cycle=True)


def _curved(cycle: DenseMotion, gait: Gait, stride: float, radius: float, leg: float) -> DenseMotion:
    """A straight cycle, bent round a circle. Lengths are in metres."""
    angles, phases, turn = cycle.angles.copy(), np.linspace(0, 1, cycle.frame_count), _turn(gait, stride, radius)
    ground = cycle.path[:, Z] + 1j * cycle.path[:, X]  # On the floor, z + ix turns by multiplication.
    gone = ground[-1] - ground[0]
    way, spin = gone / abs(gone), np.exp(1j * turn * phases)
    lean = float(np.clip(math.atan((stride / cycle.seconds) ** 2 / (GRAVITY * radius)), -STEEPEST_LEAN, STEEPEST_LEAN))
    _bank(angles, np.array([way.imag, 0, way.real]), lean)
    _steer_feet(angles, phases, turn, gait.stance)
    angles[:, 0, Y] += turn * phases
    ground = spin * (ground - phases * gone) + way * (spin - 1) / 1j * radius / leg
    path = np.stack([ground.imag, cycle.path[:, Y] * math.cos(lean), ground.real], axis=1)
    return replace(cycle, angles=angles, path=path)


def _turn(gait: Gait, stride: float, radius: float) -> float:
    """Radians in one cycle."""
    if not gait.travels:
        raise PosewrightError(f'the gait "{gait.name}" does not travel, so it takes no radius')
    least = math.ceil(100 * stride / SHARPEST_TURN) / 100
    if not abs(radius) >= least:
        way_out = f"use a radius of at least {least:g} m, to the left or (negative) to the right, or a smaller scale"
        raise PosewrightError(f"a stride of {stride:.2f} m cannot follow a radius of {abs(radius):g} m; {way_out}")
    return stride / radius


def _bank(angles: Floats, way: Floats, lean: float) -> None:
    """Lean the whole body to the left of its way (3,), as far as balances the turn."""
    order = euler_order("pelvis")
    leant = rotations.multiply(rotations.about(way, -lean), from_euler(angles[:, 0], order))
    angles[:, 0] = euler_near(leant, order, angles[:, 0])


def _steer_feet(angles: Floats, phases: Floats, turn: float, stance: float) -> None:
    """A planted foot keeps its heading while the body turns over it, and catches up in the air."""
    for side, lag in (("left", 0.0), ("right", 0.5)):
        since = (phases - lag) % 1
        aloft = np.maximum(since - stance, 0) / (1 - stance)
        angles[:, INDEX[f"hip_{side}"], Y] += turn * (ease(aloft) - since + stance / 2)
