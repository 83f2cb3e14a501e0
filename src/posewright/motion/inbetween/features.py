"""Poses as the generator sees them: rows of numbers that mean the same on any body.

A figure has the hips' place, the joints' angles, each foot's place and angles in the world, and the directions of
the limbs. Lengths are in legs. Shoulders are rotation vectors, since an arm often passes through gimbal lock.
"""

from dataclasses import dataclass, replace

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.motion.gait.curves import twin
from posewright.motion.inbetween.kernels.limbs import read_directions, read_feet, to_shoulder_vectors
from posewright.solve.body.kinematic_tree import HEADING, KinematicTree, X, Y, Z, channel

POSE = 3 + 3 * FIRST_FINGER  # The columns that a pose has too, with the hips in place of the root
FEET = POSE + np.arange(12).reshape(2, 6)  # By side: the ball's x, y and z, then the pitch, yaw and roll
PITCH, YAW, ROLL = 3, 4, 5  # Within a foot's columns
MOVING = POSE + FEET.size  # The columns that are generated
_LIMBS = np.array([INDEX["chest"], *(INDEX[f"{j}_{s}"] for s in SIDES for j in ("shoulder", "elbow", "hip", "knee"))])
COLUMNS = MOVING + 3 * len(_LIMBS)

XS, ZS = (np.array([axis, *FEET[:, axis]]) for axis in (X, Z))  # Places on the floor...
YS, YAWS = np.array([Y, *FEET[:, Y]]), np.array([HEADING, *FEET[:, YAW]])  # ...their heights, and their headings
_GROUND = np.array([ZS, XS]).T.ravel()
SHOULDERS = np.array([[channel(f"shoulder_{side}", axis) for axis in range(3)] for side in SIDES])

BALL_AHEAD = 0.14  # Of the ankle: the point of the sole that stands for a foot, however long the foot is
USUAL_HALF_WIDTH = 0.1  # Between the hip joints

_HIPS, _ANKLES = (np.array([INDEX[f"{joint}_{side}"] for side in SIDES]) for joint in ("hip", "ankle"))


@dataclass(frozen=True, eq=False)
class Build:
    """The little that the generator knows of a body."""

    tree: KinematicTree  # Without its rolls
    leg: float  # Metres from the floor to the hips
    half_width: float  # Legs, from the middle to a hip joint
    ball: Floats  # (3,), metres from the ankle, in the stance


def build_of(tree: KinematicTree, floor: float = 0.0) -> Build:
    hips, ankles = tree.stance[_HIPS], tree.stance[_ANKLES]
    leg = float(hips[:, Y].mean() - floor)
    ball = np.array([0, floor - ankles[:, Y].mean(), BALL_AHEAD * leg])
    return Build(replace(tree, rolls=tree.rolls[:0]), leg, float(np.ptp(hips[:, X])) / 2 / leg, ball)


def figures_of(poses: Floats, build: Build) -> Floats:
    """(frames, COLUMNS) of poses (frames, CHANNELS)."""
    placed = build.tree.place(poses, FIRST_FINGER)
    figures = np.empty((len(poses), COLUMNS))
    figures[:, :3] = (placed[:, _HIPS[0], :3] + placed[:, _HIPS[1], :3]) / (2 * build.leg)
    figures[:, 3:POSE] = poses[:, 3:POSE]
    shoulders, headings = np.ascontiguousarray(poses[:, SHOULDERS]), poses[:, HEADING].copy()
    feet, directions = np.empty((len(poses), 2, 6)), np.empty((len(poses), len(_LIMBS), 3))
    to_shoulder_vectors(shoulders)
    read_feet(placed, _ANKLES, build.ball, build.leg, headings, feet)
    read_directions(placed, _LIMBS, headings, directions)
    figures[:, SHOULDERS], figures[:, FEET], figures[:, MOVING:] = shoulders, feet, directions.reshape(len(poses), -1)
    return figures


def _mirror() -> tuple[Ints, Floats]:
    """Each column's twin, and the sign that it takes."""
    twins, signs = np.arange(COLUMNS), np.ones(COLUMNS)
    joints = np.array([INDEX[twin(joint)] for joint in JOINTS[:FIRST_FINGER]])
    twins[3:POSE], signs[3:POSE] = (3 + 3 * joints[:, None] + np.arange(3)).ravel(), np.tile([1, -1, -1], FIRST_FINGER)
    twins[FEET], signs[FEET[:, YAW:]], signs[XS] = FEET[::-1], -1, -1
    limbs = np.array([_LIMBS.tolist().index(joints[limb]) for limb in _LIMBS])
    twins[MOVING:], signs[MOVING + X :: 3] = (MOVING + 3 * limbs[:, None] + np.arange(3)).ravel(), -1
    return twins, signs


_TWINS, _SIGNS = _mirror()


def mirror_image(figures: Floats) -> Floats:
    """Figures (..., COLUMNS or MOVING) with left and right exchanged."""
    columns = figures.shape[-1]
    return np.asarray(figures[..., _TWINS[:columns]] * _SIGNS[:columns])


def ground_of(figures: Floats) -> np.ndarray:
    """(..., 3): the places of the hips and of each ball as z + ix, which turns by multiplication."""
    return figures.take(_GROUND, axis=-1).view(np.complex64 if figures.itemsize == 4 else np.complex128)


def moved(figures: Floats, turn: Floats | float, shift: np.ndarray | complex) -> Floats:
    """Figures (..., columns) turned about the origin, and then shifted along the floor. Both broadcast with (...)."""
    turn = np.asarray(turn)[..., None]
    ground, figures = ground_of(figures) * np.exp(1j * turn) + np.asarray(shift)[..., None], figures.copy()
    figures[..., ZS], figures[..., XS] = ground.real, ground.imag
    figures[..., YAWS] += turn
    return figures
