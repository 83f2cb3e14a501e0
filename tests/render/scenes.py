"""Simple things to draw."""

import numpy as np

from posewright.core import rotations
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.skeleton import Skeleton

RED, GREEN = (0.8, 0.0, 0.0), (0.0, 0.8, 0.0)


def figure(*parts):
    skeleton = Skeleton(("root",), np.array([-1]), np.zeros((1, 3)), rotations.IDENTITY[None])
    return Character("figure", skeleton, parts, {}, skeleton.rotations)


def gliding(character, frames=1, travel=(0, 0, 0), turn=rotations.IDENTITY, fps=30.0, **fields):
    """The rest pose, turned as a whole, moving steadily."""
    skeleton = character.skeleton
    offsets, turns = np.tile(skeleton.offsets, (frames, 1, 1)), np.tile(skeleton.rotations, (frames, 1, 1))
    offsets[:, 0] += np.linspace((0, 0, 0), travel, frames)
    turns[:, 0] = rotations.multiply(turn, turns[:, 0])
    return Clip("glide", skeleton, fps, offsets, turns, **fields)


def mostly(picture, channel):
    """Where one channel is well above the other two."""
    levels = np.asarray(picture).astype(int)
    return levels[..., channel] > np.delete(levels, channel, axis=-1).max(axis=-1) + 40
