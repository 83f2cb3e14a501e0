"""One cycle of a gait on one character, as a DenseMotion."""

import math

import numpy as np

from posewright.core import fourier, rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion, Footfall
from posewright.core.errors import PosewrightError
from posewright.core.euler import euler_near, from_euler
from posewright.core.gait import Gait
from posewright.core.humanoid import INDEX, euler_order
from posewright.motion.adjustments import mirrored
from posewright.motion.gait.curves import angles_at
from posewright.motion.gait.hands import with_hands
from posewright.motion.gait.leg_adaptation import leg_of
from posewright.motion.gait.pace import pace_of
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.kinematic_tree import X, Y, Z
from posewright.solve.stages.feet import LIFT_SECONDS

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
) -> DenseMotion:
    """speed: metres a second. scale: of every joint's swing. radius: metres; a positive one turns to the left.

    mirror: left for right. The turn, and what the character carries, stay on their sides.
    """
    radius = -radius if mirror and radius is not None else radius
    body = body_model_of(character)
    pace, leg = pace_of(gait, body, character.name, fps, speed, scale), leg_of(body)
    phases = np.arange(pace.frames + 1) / pace.frames
    angles, sway = angles_at(pace.gait, phases), fourier.evaluate(pace.footwork.sway, phases)
    way = np.exp(1j * math.radians(gait.direction))  # On the floor, z + ix turns by multiplication.
    ground = sway[:, Z] + 1j * sway[:, X]
    if radius is None or math.isinf(radius):
        ground += way * phases * pace.stride / leg
    else:
        turn = _turn(gait, pace.stride, radius)
        lean = math.atan((pace.stride * fps / pace.frames) ** 2 / (9.81 * radius))
        lean = float(np.clip(lean, -STEEPEST_LEAN, STEEPEST_LEAN))
        _bank(angles, np.array([way.imag, 0, way.real]), lean)
        _steer_feet(angles, phases, turn, gait.stance)
        angles[:, 0, Y] += turn * phases
        sway[:, Y] *= math.cos(lean)
        spin = np.exp(1j * turn * phases)
        ground = spin * ground + way * (spin - 1) / 1j * radius / leg
    # A foot is still on the floor for the first half of the time that the solver takes to lift it.
    down, half = max(round(gait.stance * pace.frames - gait.travels * LIFT_SECONDS * fps / 2), 1), pace.frames // 2
    footfalls = Footfall("left", 0, down), Footfall("right", half, half + down)
    path = np.stack([ground.imag, sway[:, Y], ground.real], axis=1)
    dense = DenseMotion(gait.name, fps, angles, path, footfalls, cycle=True)
    return with_hands(mirrored(dense) if mirror else dense, character)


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
        angles[:, INDEX[f"hip_{side}"], Y] += turn * (aloft * aloft * (3 - 2 * aloft) - since + stance / 2)
