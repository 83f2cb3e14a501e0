"""The key light's shadow: sharp and dark where a body touches the floor, soft and faint where it is far above."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats, Singles2
from posewright.core.jit import kernel
from posewright.render.raster import Singles, project, rasterise
from posewright.render.shading import LIFT
from posewright.render.surfaces import Surfaces

_MARGIN = 28  # texels: room for the widest blur
_LARGEST_SIDE = 768  # texels
# From the softest to the sharpest: how dark, up to what height of the blocker (metres), and the blur added (texels).
_LAYERS = ((0.3, 0.4, 5), (0.33, 8.0, 3), (0.2, 0.8, 2), (0.6, 0.09, 1))


@dataclass(frozen=True, eq=False)
class Shadow:
    """Two maps over the floor, (z, x), of what lies between each texel and the key light."""

    place: tuple[float, float, float]  # The maps' corner x and z, and a texel's size, in metres
    tops: Singles  # The highest surface's height, plus `LIFT`
    shade: Singles  # The share of light that the floor loses


def cast_shadow(surfaces: Surfaces, posed: Floats, key: Floats, size: float, centre: Floats) -> Shadow:
    """posed: (vertices, 6), world. key: (3,), towards the light. size: a texel's, in metres. centre: (3,), in view."""
    along_light = np.array([[1, -key[0] / key[1], 0, 0], [0, -key[2] / key[1], 1, 0], [0, 0, 0, size]]) / size
    flat = np.empty((len(posed), 3))
    bounds = np.reshape(project(posed, along_light, flat), (2, 2))
    middle = centre[::2] / size
    low, high = np.clip(bounds, middle - _LARGEST_SIDE / 2, middle + _LARGEST_SIDE / 2)
    left, top = (int(edge) - _MARGIN for edge in np.floor(low))  # Whole texels, so that a still thing's shadow is still
    shape = (max(int(high[1]) - top, 0) + _MARGIN, max(int(high[0]) - left, 0) + _MARGIN)
    tops, bottoms, shade = (np.zeros(shape, np.float32) for _ in range(3))
    seen, spare = np.empty(shape, np.int32), np.zeros(shape[::-1], np.float32)
    mesh = (surfaces.casters, surfaces.paint, surfaces.materials, surfaces.texels)
    for heights, sign in ((tops, 1), (bottoms, -1)):
        flat[:, 2] = LIFT + sign * posed[:, 1]
        rasterise(flat, *mesh, left, top, heights, seen, sign * surfaces.closed)
    for darkness, reach, radius in _LAYERS:
        _add_layer(bottoms, darkness, reach, shade)
        for _ in range(2):
            _blur_and_transpose(shade, radius, spare)
            _blur_and_transpose(spare, radius, shade)
    return Shadow((left * size, top * size, size), tops, shade)


@kernel
def _add_layer(bottoms: Singles2, darkness: float, reach: float, shade: Singles2) -> None:
    for row in range(shade.shape[0]):
        for column in range(shade.shape[1]):
            closeness = max(0.0, min(1 - (LIFT - bottoms[row, column]) / reach, 1.0))
            shade[row, column] += darkness * closeness * closeness


@kernel
def _blur_and_transpose(source: Singles2, radius: int, blurred: Singles2) -> None:
    """A box blur along the first axis. The margin holds nothing, so the ends need no care."""
    for column in range(source.shape[1]):
        total = 0.0
        for row in range(radius, source.shape[0] - radius):
            total += source[row + radius, column]
            blurred[column, row] = total / (2 * radius + 1)
            total -= source[row - radius, column]
