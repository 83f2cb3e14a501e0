"""Reading a blurred grid at a pattern of places round each of many points."""

from posewright.core.arrays import Bytes1, Floats2, Ints1, Singles2
from posewright.core.jit import kernel


@kernel
def read_pattern(grid: Bytes1, shape: Ints1, points: Floats2, pattern: Floats2, first: int, out: Singles2) -> None:
    """Fill `out` (points, columns) from column `first` on, with the flat `grid` interpolated from 0 to 1.

    points (n, 3), pattern (m, 3): in cells. Beyond the grid, all is 0.
    """
    layer, row = shape[1] * shape[2], shape[2]
    for point in range(len(points)):
        for at in range(len(pattern)):
            x, y = points[point, 0] + pattern[at, 0], points[point, 1] + pattern[at, 1]
            z, value = points[point, 2] + pattern[at, 2], 0.0
            if 0 <= x < shape[0] - 1 and 0 <= y < shape[1] - 1 and 0 <= z < shape[2] - 1:
                i, j, k = int(x), int(y), int(z)
                x, y, z, cell = x - i, y - j, z - k, i * layer + j * row + k
                for near, share in ((cell, 1 - x), (cell + layer, x)):
                    below = (1 - z) * grid[near] + z * grid[near + 1]
                    above = (1 - z) * grid[near + row] + z * grid[near + row + 1]
                    value += share * ((1 - y) * below + y * above)
            out[point, first + at] = value / 255
