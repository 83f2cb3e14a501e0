"""Sums over every vertex or face, which NumPy would make many large copies for."""

from posewright.core.arrays import Floats2, Ints2
from posewright.core.jit import kernel, rare_kernel


@rare_kernel
def path_offsets(path: Floats2, points: Floats2, offsets: Floats2) -> None:
    """Fill `offsets` (n, 3) with the way from the nearest place on a path to each of `points`."""
    for point in range(len(points)):
        least = 1e300
        for at in range(len(path) - 1):
            sx, sy, sz = path[at + 1, 0] - path[at, 0], path[at + 1, 1] - path[at, 1], path[at + 1, 2] - path[at, 2]
            x, y, z = points[point, 0] - path[at, 0], points[point, 1] - path[at, 1], points[point, 2] - path[at, 2]
            along = min(max((x * sx + y * sy + z * sz) / (sx * sx + sy * sy + sz * sz + 1e-18), 0.0), 1.0)
            x, y, z = x - along * sx, y - along * sy, z - along * sz
            if x * x + y * y + z * z < least:
                least = x * x + y * y + z * z
                offsets[point, 0], offsets[point, 1], offsets[point, 2] = x, y, z


@kernel
def cross_faces(points: Floats2, faces: Ints2, crosses: Floats2) -> None:
    """Fill `crosses` (triangles, 3) with each face's normal, at twice its area."""
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for k in range(3):
            u, v = (k + 1) % 3, (k + 2) % 3
            crosses[face, k] = (points[b, u] - points[a, u]) * (points[c, v] - points[a, v])
            crosses[face, k] -= (points[b, v] - points[a, v]) * (points[c, u] - points[a, u])
