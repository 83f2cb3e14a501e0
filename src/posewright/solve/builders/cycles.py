"""Close a cycle exactly, and take a motion's travel out of it."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import blur
from posewright.solve.body.kinematic_tree import HEADING, X, Z

SWAY_SECONDS = 0.5  # Assumption: the hips' quicker movements are sway, which stays, and the slower ones are travel.


def _ground(poses: Floats) -> np.ndarray:
    """The root's places on the floor as z + ix, which turns about Y by multiplication."""
    return np.asarray(poses[..., Z] + 1j * poses[..., X])


def _put(poses: Floats, places: np.ndarray) -> None:
    poses[..., X], poses[..., Z] = places.imag, places.real


def closed(poses: Floats, reference: Floats) -> Floats:
    """One lap, whose last pose is its first again, moved on as the reference is. What lacks is spread evenly."""
    end = poses[0] + reference[-1] - reference[0]
    spin = np.exp(1j * (reference[-1, HEADING] - reference[0, HEADING]))
    _put(end, _ground(reference[-1]) + spin * (_ground(poses[0]) - _ground(reference[0])))
    return np.asarray(poses + np.linspace(0, 1, len(poses))[:, None] * (end - poses[-1]))


def cycle_in_place(poses: Floats) -> Floats:
    """Take out the steady travel, along a line or an arc, that leads from a cycle's first pose to its last."""
    poses, shares, places = poses.copy(), np.linspace(0, 1, len(poses)), _ground(poses)
    turn = poses[-1, HEADING] - poses[0, HEADING]
    turn = np.remainder(turn + np.pi, 2 * np.pi) - np.pi  # A whole turn is a pirouette, and stays.
    spins = np.exp(1j * turn * shares)
    along = (spins - 1) / (spins[-1] - 1) if abs(turn) > 1e-9 else shares
    left = (places - places[0] - along * (places[-1] - places[0])) / spins
    _put(poses, left - left.mean())
    poses[:, HEADING] -= turn * shares
    return poses


def in_place(poses: Floats, fps: float) -> Floats:
    """Keep the root about the origin. It still turns and sways."""
    poses = poses.copy()
    poses[:, [X, Z]] -= blur(poses[:, [X, Z]], SWAY_SECONDS * fps, keep_slope=True)
    return poses


def repeated_poses(poses: Floats, times: int) -> Floats:
    """A closed cycle's poses several times over, each lap carrying on from where the last one ended."""
    laps, places = [poses], _ground(poses)
    for _ in range(times - 1):
        end = laps[-1][-1]
        laps.append(poses[1:] + (end - poses[0]))
        _put(laps[-1], _ground(end) + np.exp(1j * (end[HEADING] - poses[0, HEADING])) * (places[1:] - places[0]))
    return np.concatenate(laps)
