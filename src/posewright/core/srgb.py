"""Between sRGB, in which colours are picked and pictures stored, and linear light. IEC 61966-2-1."""

import numpy as np

from posewright.core.arrays import Floats


def to_linear(levels: Floats) -> Floats:
    """Any shape, 0 to 1. What lies outside is brought to the nearer end."""
    levels = levels.clip(0, 1)
    return np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def from_linear(light: Floats) -> Floats:
    """Any shape, 0 to 1. What lies outside is brought to the nearer end."""
    light = light.clip(0, 1)
    return np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
