"""Shapes that are no humanoid: animals, posts, furniture and heaps. Each mirrors itself in x = 0, and is 1 tall."""

import numpy as np
from numpy.random import Generator

from training.rigging.shapes import Mesh, X, Y, Z, ball, joined, loft, rod


def other_shape(seed: int) -> Mesh:
    random = np.random.default_rng([seed, 2])
    half = (_animal, _animal, _turned, _heap)[random.integers(4)](random)
    mesh = joined([*half, *(each.mirrored() for each in half)])
    points = mesh.points - mesh.points[:, 1].min() * Y
    return Mesh(points / max(points[:, 1].max(), np.ptp(points) / 3), mesh.faces, mesh.weights)


def _animal(random: Generator) -> list[Mesh]:
    u = random.uniform
    size, high, leg, sprawl = u([0.1, 0.1, 0.25], [0.25, 0.25, 0.7]), u(0.25, 0.7), u(0.02, 0.07), u(0, 1) ** 3
    head, tail = [0, high + u(-0.1, 0.5), size[2] + u(0.05, 0.3)], [0, high * u(0.3, 1.5), -size[2] - u(0.1, 0.7)]
    meshes = [ball(high * Y, size, power=u(2, 4)), ball(np.array(head), u(0.08, 0.18, 3))]
    meshes += [rod([[0, high, way * size[2] / 2], end], u(0.03, 0.11, 2)) for way, end in ((1, head), (-1, tail))]
    for z in np.linspace(-0.7, 0.7, random.choice([2, 2, 3, 4])) * size[2]:
        top = np.array([0.6 * size[0], high, z])
        knee = top * [1, 0.5 + sprawl, 1] + sprawl * np.array([0.4, 0, z]) + u(-0.08, 0.08) * Z
        foot = top * [1, 0, 1] + sprawl * np.array([0.8, 0, 2 * z])
        meshes += [rod([top, knee], [1.5 * leg, leg]), rod([knee, foot], [leg, 0.7 * leg])]
    return meshes


def _turned(random: Generator) -> list[Mesh]:
    """A vase, a box or a post, perhaps with a bar across it."""
    u, rings = random.uniform, random.integers(2, 8)
    radii = np.outer(u(0.3, 1, rings) * np.exp(u(-3.3, -0.4)), [1, u(0.5, 1)])
    meshes = [loft(np.outer(np.linspace(0, 1, rings), Y), radii, (X, Z), power=random.choice([2, 10]))]
    if radii.max() < 0.07:
        high = u(0.5, 0.95) * Y
        meshes.append(rod([high, high + u(0.15, 0.5) * X], [radii.max()] * 2))
    return meshes


def _heap(random: Generator) -> list[Mesh]:
    u = random.uniform
    places = u([0, 0, -0.3], [0.4, 1, 0.3], (random.integers(2, 7), 2, 3))
    return [
        rod(ends, u(0.02, 0.1, 2)) if u() < 0.5 else ball(ends[0], u(0.05, 0.35, 3), power=u(2, 8)) for ends in places
    ]
