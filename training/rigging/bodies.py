"""A generated body for each seed, and the file that someone might bring of it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from posewright.core.arrays import Floats
from posewright.core.part import Part
from training.rigging.builds import naked
from training.rigging.outfits import dress, equip
from training.rigging.shapes import Figure, Mesh, X, Y, Z, ball, joined, loft
from training.rigging.stances import stand


@dataclass(frozen=True, eq=False)
class Specimen:
    """In its file's space and units."""

    parts: list[Part]
    joints: dict[str, Floats]
    height: float
    traits: frozenset[str]


def figure(seed: int) -> Figure:
    """Dressed, posed and upright, 1 tall with all that it wears."""
    random = np.random.default_rng(seed)
    made = naked(random)
    dress(random, made)
    stand(random, made)
    equip(random, made)
    if random.random() < 0.2:
        made.traits.add("scan noise")
        made.meshes = [_scanned(random, mesh) for mesh in made.meshes]
    floor = made.points_on("ankle")[:, 1].min()
    top = max(mesh.points[:, 1].max() for mesh in made.meshes)
    made.transform(lambda points: (points - floor * Y) / (top - floor))
    return made


def specimen(seed: int) -> Specimen:
    """The same body, perhaps on a base, with specks, leaning, merged, along other axes and in other units."""
    made, random = figure(seed), np.random.default_rng([seed, 1])
    u, feet = random.uniform, made.middle("ankle") * [1, 0, 1]
    if random.random() < 0.1:
        made.traits.add("base")
        radius = np.linalg.norm((made.points_on("ankle") - feet)[:, ::2], axis=1).max() * u(1.05, 1.8)
        path, radii = [feet - u(0.01, 0.12) * Y, feet + u(0, 0.003) * Y], np.outer([u(1, 1.2), 1], [radius] * 2)
        made.meshes.append(loft(path, radii, (X, Z), sides=24, power=random.choice([2, 12])))
    elif random.random() < 0.1:
        made.traits.add("specks")
        places = feet + u([-0.2, -0.15, -0.2], [0.2, -0.015, 0.2], (random.integers(1, 4), 3))
        made.meshes += [ball(place, u(0.003, 0.008), sides=6) for place in places]
    turn = Rotation.identity()
    if random.random() < 0.12:
        made.traits.add("leaning")
        heading = u(0, 2 * np.pi)
        turn = Rotation.from_rotvec(u(4, 15) * np.array([np.cos(heading), 0, np.sin(heading)]), degrees=True)
    if random.random() < 0.4:
        turn = Rotation.from_euler("y", random.choice([90, 180, 270, u(0, 360)]), degrees=True) * turn
    if random.random() < 0.2:
        turn = Rotation.from_euler("x", 90, degrees=True) * turn
    height, shift = u(1.2, 2) * random.choice([1, 1, 100]), random.normal(0, 0.3, 3)
    made.transform(lambda points: height * (turn.apply(points) + shift))
    meshes = [joined(made.meshes)] if random.random() < 0.5 else made.meshes
    parts = [_part(f"mesh{index}", mesh) for index, mesh in enumerate(meshes)]
    return Specimen(parts, made.joints, height, frozenset(made.traits))


def _scanned(random: Generator, mesh: Mesh) -> Mesh:
    """With lumps, grain and holes."""
    lumps = np.sin(mesh.points @ random.normal(0, 40, (3, 4))).sum(1) * random.uniform(0, 0.0015)
    swell = lumps + random.normal(0, random.uniform(0.0003, 0.0015), len(lumps))
    rough = replace(mesh, points=mesh.points + swell[:, None] * mesh.normals())
    return rough.only(random.random(len(mesh.faces)) >= random.uniform(0, 0.02))


def _part(name: str, mesh: Mesh) -> Part:
    unbound = np.zeros((len(mesh.points), 4))
    return Part(name, mesh.points, mesh.normals(), mesh.faces, unbound.astype(np.int64), unbound)
