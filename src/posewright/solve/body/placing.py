"""Poses turned and shifted along the floor. Places on it are z + ix, in metres, which turn by multiplication."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.solve.body.kinematic_tree import HEADING, X, Z


def place_of(pose: Floats) -> complex:
    return complex(pose[Z], pose[X])


def carried(poses: Floats, turn: float, shift: complex) -> Floats:
    """Poses (frames, CHANNELS) turned about the origin, and then shifted."""
    ground, poses = (poses[:, Z] + 1j * poses[:, X]) * np.exp(1j * turn) + shift, poses.copy()
    poses[:, Z], poses[:, X] = ground.real, ground.imag
    poses[:, HEADING] += turn
    return poses


def set_down(poses: Floats, place: complex, heading: float, frame: int = 0) -> Floats:
    """The same poses, moved so that one of them is at a place and has a heading."""
    turn = heading - poses[frame, HEADING]
    return carried(poses, turn, place - place_of(poses[frame]) * np.exp(1j * turn))
