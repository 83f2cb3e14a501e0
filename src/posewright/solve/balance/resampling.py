"""Keep a machine's feet still between the frames that were balanced.

A spline through the hinges' angles overshoots where a foot lands or lifts, and so scrubs it along the ground. There,
each corner of the sole follows a curve of its own that never overshoots, and the leg is solved to it.
"""

from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import distances, ramp
from posewright.solve.balance.contacts import STILL, size_of
from posewright.solve.balance.mechanics import Linkage, Mechanics, Plant, carried, cross

# Assumptions.
LOOSE = 0.05  # The weight of a corner that moves, where one that is still has 1
DAMPING = 0.01  # Legs that cost as much as a radian of change, so that a knee that is nearly straight does not leap
_STEPS, _FRAMES_AT_ONCE = 3, 1024


def with_still_feet(plant: Plant, knots: Floats, fps: float, poses: Floats, frames: Floats) -> Floats:
    """knots: (knots, channels), at `fps`. poses: (frames, channels), on a spline through them at `frames` (frames,)."""
    from scipy.interpolate import PchipInterpolator  # Slow to import

    corners, times = np.array([_corners(plant, side) for side in range(len(plant.feet))]), np.arange(len(knots))
    feet = np.stack([plant.body.tree.track(knots, foot) for foot in plant.feet], axis=1)
    paths = PchipInterpolator(times, points := carried(feet[:, :, None], corners))
    still = np.linalg.norm(np.diff(points, axis=0), axis=3).reshape(len(knots) - 1, -1) * fps < STILL * size_of(plant)
    apart = [np.minimum(*distances(np.r_[own, False] | np.r_[False, own])).clip(max=2) for own in still.T]
    shares = 1 - ramp(np.column_stack([np.interp(frames, times, own) for own in apart]), 1, 2)
    shares = shares.reshape(len(frames), *corners.shape[:2], 1)
    legs = np.isin(np.arange(len(plant.stiffness)), _leg_channels(plant))
    linkage = Linkage(replace(plant, stiffness=np.where(legs, 1, np.inf)), np.array(plant.feet))
    spans = (slice(first, first + _FRAMES_AT_ONCE) for first in range(0, len(frames), _FRAMES_AT_ONCE))
    return np.concatenate([_reached(linkage, poses[at], corners, paths(frames[at]), shares[at]) for at in spans])


def _reached(linkage: Linkage, poses: Floats, corners: Floats, places: Floats, shares: Floats) -> Floats:
    """With each corner (feet, 4, 3) a share (frames, feet, 4, 1) of the way to its place (frames, feet, 4, 3)."""
    plant, feet, poses = linkage.plant, list(linkage.plant.feet), poses.copy()
    channels, moves, weights = linkage.channels[3:], linkage.moves[3:, feet].T, np.maximum(shares, LOOSE) / plant.leg
    lower, upper = plant.lower[channels], plant.upper[channels]
    for step in range(_STEPS):
        now, angles = Mechanics(linkage, poses), poses[:, channels]
        at = carried(now.placed[:, feet, None], corners)
        places = places if step else at + shares * (places - at)
        screws = now.screws[:, None, None, 3:]
        slopes = screws[..., 3:] + cross(screws[..., :3], (at - now.centre[:, None])[..., None, :])
        slopes = (slopes * moves[:, None, :, None] * weights[..., None]).transpose(0, 3, 1, 2, 4)
        slopes = slopes.reshape(len(poses), len(channels), -1)
        pull = slopes @ (weights * (places - at)).reshape(len(poses), -1, 1)
        stopped = np.where(pull[..., 0] > 0, angles >= upper, angles <= lower)
        curvature = slopes @ slopes.swapaxes(1, 2) + np.eye(len(channels)) * (DAMPING**2 + stopped[..., None])
        poses[:, channels] = np.clip(angles + np.linalg.solve(curvature, pull)[..., 0], lower, upper)
    return poses


def _leg_channels(plant: Plant) -> list[int]:
    tree = plant.body.tree
    links = tree.links[list(sum((*plant.thighs, *plant.shins), ()))]
    return [channel for link in links for channel in tree.hinges["channel"][link["first"] : link["end"]].tolist()]


def _corners(plant: Plant, side: int) -> Floats:
    """(4, 3): of a sole, in its foot's space."""
    probes, up = plant.body.probes, plant.soles[side]
    skin = probes["points"][probes["link"] == plant.feet[side], :3]
    ahead = cross(np.array([1.0, 0, 0]), up)
    ways = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]]) @ np.array([ahead, cross(up, ahead)]) - 3 * up
    return np.asarray(skin[(skin @ ways.T).argmax(axis=0)])
