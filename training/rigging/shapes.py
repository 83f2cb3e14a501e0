"""The meshes that generated bodies are made of. They stand on y = 0 and face +Z, at a height of about 1."""

from dataclasses import dataclass, field, replace

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints

SIGNS = {"left": 1, "right": -1}
LIMB_BONES = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
BONES = ("pelvis", "chest", "head", *(f"{bone}_{side}" for side in SIGNS for bone in LIMB_BONES))
MIRROR = np.array([-1.0, 1.0, 1.0])
X, Y, Z = np.eye(3)


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Floats  # (vertices, 3)
    faces: Ints  # (triangles, 3)
    weights: Floats  # (vertices, len(BONES))

    def on(self, *bones: str) -> Floats:
        """(vertices,): the weight on some bones. A limb's name without a side means both."""
        return self.weights[:, [name in bones or name.partition("_")[0] in bones for name in BONES]].sum(1)

    def normals(self) -> Floats:
        a, b, c = self.points[self.faces.T]
        crosses = np.repeat(np.cross(b - a, c - a), 3, axis=0)
        sums = np.stack([np.bincount(self.faces.ravel(), column, len(self.points)) for column in crosses.T], axis=1)
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-30)

    def only(self, faces: Bools) -> "Mesh":
        used, renumbered = np.unique(self.faces[faces], return_inverse=True)
        return Mesh(self.points[used], renumbered.reshape(-1, 3), self.weights[used])

    def mirrored(self) -> "Mesh":
        opposite = [0, 1, 2, *range(9, 15), *range(3, 9)]
        return Mesh(self.points * MIRROR, self.faces[:, ::-1], self.weights[:, opposite])


@dataclass(eq=False)
class Figure:
    """meshes: the first is the skin. joints: the answer, with fingertips, toe tips, the throat and the crown."""

    meshes: list[Mesh]
    joints: dict[str, Floats]
    build: str
    traits: set[str] = field(default_factory=set)

    def middle(self, joint: str) -> Floats:
        return (self.joints[f"{joint}_left"] + self.joints[f"{joint}_right"]) / 2

    def points_on(self, *bones: str) -> Floats:
        return np.concatenate([mesh.points[mesh.on(*bones) > 0.5] for mesh in self.meshes])

    def transform(self, move) -> None:
        """move: from points (n, 3) to points."""
        self.meshes = [replace(mesh, points=move(mesh.points)) for mesh in self.meshes]
        self.joints = dict(zip(self.joints, move(np.array(list(self.joints.values()))), strict=True))


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
    faces = np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)])
    return Mesh(np.concatenate([m.points for m in meshes]), faces, np.concatenate([m.weights for m in meshes]))


def loft(centres, radii, axes, bone="pelvis", sides=12, power=2.0, rings=0, capped=True) -> Mesh:
    """A tube through `centres` (n, 3), with `radii` (n, 2) along two `axes`, wholly on one bone.

    power: 2 makes its sections ellipses, and more makes them boxes. rings: how many to put between those given.
    """
    table = np.c_[np.array(centres, float), np.array(radii, float)]
    steps = np.linspace(0, len(table) - 1, (len(table) - 1) * (rings + 1) + 1)
    table = np.stack([np.interp(steps, np.arange(len(table)), column) for column in table.T], axis=1)
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    ring = np.c_[np.cos(angles), np.sin(angles)]
    ring /= ((np.abs(ring) ** power).sum(1) ** (1 / power))[:, None]
    points = (table[:, None, :3] + (ring * table[:, None, 3:]) @ np.array(axes)).reshape(-1, 3)
    a = np.arange(len(points)).reshape(-1, sides)
    b, ends = np.roll(a, -1, axis=1), np.full(sides, len(points))
    strips = [np.stack([a[:-1], b[:-1], b[1:]], -1), np.stack([a[:-1], b[1:], a[1:]], -1)]
    if capped:
        strips += [np.stack([ends, b[0], a[0]], -1), np.stack([ends + 1, a[-1], b[-1]], -1)]
        points = np.vstack([points, table[[0, -1], :3]])
    faces = np.concatenate([strip.reshape(-1, 3) for strip in strips])
    outward = np.cross(*axes) @ (table[-1, :3] - table[0, :3]) > 0
    return Mesh(points, faces if outward else faces[:, ::-1], np.eye(len(BONES))[[BONES.index(bone)] * len(points)])


def ball(centre, radii, bone="pelvis", power=2.0, sides=12) -> Mesh:
    """radii: (3,), or one for all."""
    x, y, z = np.broadcast_to(radii, 3)
    rise = -np.cos(np.linspace(0.15, np.pi - 0.15, 8))
    girth = (1 - np.abs(rise) ** power) ** (1 / power)
    return loft(centre + np.outer(rise * y, Y), np.outer(girth, [x, z]), (X, Z), bone, sides, power)


def rod(path, radii, bone="pelvis", flat=1.0, sides=8) -> Mesh:
    """A round tube along a roughly straight path (n, 3), with a radius (n,) at each point."""
    along = np.subtract(path[-1], path[0])
    first = np.cross(along, Z if abs(along[2]) < 0.8 * np.linalg.norm(along) else X)
    axes = [axis / np.linalg.norm(axis) for axis in (first, np.cross(along, first))]
    return loft(path, np.outer(radii, [1, flat]), axes, bone, sides)
