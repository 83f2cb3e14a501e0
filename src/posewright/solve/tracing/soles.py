"""Give each footfall one place: the sole is levelled, and rolls from heel to toes without slipping."""

from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.euler import from_euler, from_vector, to_euler, to_vector
from posewright.core.signals import blur, bridge, distances, ease, runs
from posewright.solve.linkage import X, Y, Z
from posewright.solve.supports import skim
from posewright.solve.tracing.sketch import Sketch

# Assumptions. A foot that is tilted or turned by less than these is meant to be flat and still.
FLAT_PITCH = np.radians(5)
FLAT_ROLL = np.radians(25)
STILL_YAW = np.radians(10)
TOE_BEND = np.radians(50)  # Past this, the foot rolls on over the tips of its toes.
RELEASE_SECONDS = 0.2  # A foot that leaves the floor goes back to its wanted angles in this time.
LIFT_SECONDS = 1 / 30  # It rises clear of the floor in this time, before it moves along.
PATCH_DEPTH = 0.0006  # Of a leg: skin this near to the lowest point shares the weight.

_FOOT_ORDER = "YZX"  # Yaw, roll, pitch: a foot on tiptoe is then in no gimbal lock.


@dataclass(frozen=True, eq=False)
class Foot:
    """One foot's plan. Every array has frames first, and is in world metres."""

    side: str
    bearing: Bools
    held: Bools  # While it bears weight, and while it rises clear of the floor or comes down to it
    turns: Floats  # (frames, 4)
    depth: Floats  # From the ankle down to the foot's lowest point
    ankles: Floats  # (frames, 3), where the ankle goes. Until the swings are planned, only where it is held.


def plant(sketch: Sketch, side: str, bearing: Bools) -> Foot:
    """Plan a foot's footfalls, and set its ankle's and toes' angles in the sketch."""
    rise = np.minimum(*distances(bearing)) / max(LIFT_SECONDS * sketch.fps, 1)
    held = rise < 0.99
    (_, ankles), (shins, wanted) = sketch.placed(f"knee_{side}", f"ankle_{side}")
    turns = _levelled(sketch, side, wanted, held)
    sketch.turn(f"ankle_{side}", rotations.multiply(rotations.inverse(shins), turns))
    depth, steps = _rolled(sketch, side, ankles)

    places = np.cumsum(steps, axis=0)
    for first, last in runs(held):
        span = slice(first, last + 1)
        places[span] += (ankles[span] - places[span]).mean(axis=0)
    places[:, Y] = depth + skim(sketch.body) * np.minimum(rise, 1)
    return Foot(side, bearing, held, turns, depth, places)


def _levelled(sketch: Sketch, side: str, wanted: Floats, held: Bools) -> Floats:
    """The foot's world rotations (frames, 4). Under a raised heel, the toes are laid on the floor."""
    angles = to_euler(wanted, _FOOT_ORDER)
    for first, last in runs(held):
        own = angles[first : last + 1]
        yaw = blur(np.unwrap(own[:, Y]), sketch.fps / 30)
        away = yaw - np.median(yaw)
        own[:, Y] = yaw - STILL_YAW * np.tanh(away / STILL_YAW)
    for axis, flat in ((X, FLAT_PITCH), (Z, FLAT_ROLL)):
        angles[:, axis] *= -np.expm1(-((angles[:, axis] / flat) ** 4))
    release = RELEASE_SECONDS * sketch.fps
    change = to_vector(rotations.multiply(from_euler(angles, _FOOT_ORDER), rotations.inverse(wanted)))

    toes = sketch.angles(f"toe_{side}")
    on_instep = ease((angles[:, X] - np.pi / 2) / 0.6)
    laid = np.zeros_like(toes)
    laid[:, X] = -np.clip(angles[:, X], 0, TOE_BEND) * (1 - on_instep)
    toes += bridge(laid - toes, held, release)
    return rotations.multiply(from_vector(bridge(change, held, release)), wanted)


def _rolled(sketch: Sketch, side: str, ankles: Floats) -> tuple[Floats, Floats]:
    """The foot's depth (frames,), and the steps (frames, 3) of its ankle that keep its lowest skin from slipping."""
    depth, steps = np.empty(len(ankles)), np.zeros_like(ankles)
    for span in sketch.spans(overlap=1):
        skin = sketch.skin(sketch.body.effectors[f"foot_{side}"], sketch.poses[span]) - ankles[span, None]
        depth[span] = -skin[..., Y].min(axis=1)
        heights = skin[..., Y] + depth[span, None]
        apart = np.maximum(heights[1:], heights[:-1])
        weights = np.exp((apart.min(axis=1, keepdims=True) - apart) / (PATCH_DEPTH * sketch.leg))
        weights /= weights.sum(axis=1, keepdims=True)
        steps[span][1:] = -(weights[:, None] @ np.diff(skin, axis=0))[:, 0]
    return depth, steps
