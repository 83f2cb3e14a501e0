"""The cubes that a step's feet must be lifted over."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.motion.inbetween.obstacles import Terrain
from posewright.scene.boxes import Box
from posewright.scene.layout import Layout

HIGHEST = 1.1  # Legs, an assumption. A taller cube is a wall, and one that is off the floor is a bar.


def is_a_wall(cube: Box, leg: float) -> bool:
    """Too high to leap, and too low to duck under."""
    return cube.heights[0] < leg / 2 and cube.heights[1] >= HIGHEST * leg


def is_low(cube: Box, leg: float) -> bool:
    return cube.heights[1] < HIGHEST * leg


def obstacles_between(layout: Layout, start: complex, end: complex, leg: float) -> Terrain | None:
    middle, reach = (start + end) / 2, abs(end - start) / 2 + leg
    low = [cube for cube, _ in layout.cubes.near(middle) if is_low(cube, leg) and cube.way_out(middle)[0] < reach]
    if not low:
        return None

    def heights(places: np.ndarray, margin: float) -> Floats:
        tops = np.zeros(places.shape)
        for cube in low:
            centre, along, length, width = cube.footprint
            own = (places * leg - centre) / along
            over = (np.abs(own.real) < length + margin * leg) & (np.abs(own.imag) < width + margin * leg)
            tops = np.maximum(tops, over * cube.heights[1] / leg)
        return tops

    return heights
