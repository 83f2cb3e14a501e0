"""A character's skin, restated on the solver's links."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.character import Character
from posewright.core.humanoid import JOINTS
from posewright.core.part import Part
from posewright.solve.body.kinematic_tree import CHANNELS, KinematicTree
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import INFLUENCES, PROBE, probe_points

SAMPLES = 12_000
MOST_VERTICES = 60_000  # A denser skin is thinned evenly; its vertices are then still a few millimetres apart.


@dataclass(frozen=True, eq=False)
class Surface:
    """Positions are world metres in the reference stance."""

    vertices: Records  # (vertices,) of PROBE
    positions: Floats  # (vertices, 3)
    samples: Floats  # (SAMPLES, 3), spread evenly by area, so that large triangles count for what they are
    sample_links: Ints  # (SAMPLES,)
    carried: Records  # (vertices,) of PROBE: what it carries, which the rest leaves out

    def samples_of(self, links: Ints | list[int]) -> Floats:
        return self.samples[np.isin(self.sample_links, links)]

    def positions_of(self, links: Ints | list[int]) -> Floats:
        return self.positions[np.isin(self.vertices["link"], links)]


def stance_pose(tree: KinematicTree) -> Floats:
    pose = np.zeros(CHANNELS)
    pose[:3] = tree.stance[0]
    return pose


def points_of(probes: Records, placed: Floats) -> Floats:
    """World positions (probes, 3) under one pose's placements, or (frames, probes, 3) under each frame's."""
    points = np.empty((*placed.shape[:-2], len(probes), 3))
    probe_points(probes, *((placed, points) if placed.ndim == 3 else (placed[None], points[None])))
    return points


def measure_surface(character: Character, tree: KinematicTree) -> Surface:
    parts = character.surface
    starts = np.cumsum([0] + [len(part.positions) for part in parts])
    faces = np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=False)])
    rest = np.concatenate([part.positions for part in parts])
    bones, weights = np.concatenate([part.bones for part in parts]), np.concatenate([part.weights for part in parts])
    carried = np.concatenate([carried_vertices(part) for part in parts])

    vertices = _on_links(character, tree, rest, bones, weights)
    positions = points_of(vertices, tree.place(stance_pose(tree)[None])[0])
    samples, corners = _spread(positions, rest, faces[~carried[faces].any(1)])
    own, held = (np.flatnonzero(mask)[:: 1 + mask.sum() // MOST_VERTICES] for mask in (~carried, carried))
    return Surface(vertices[own], positions[own], samples, vertices["link"][corners], vertices[held])


def carried_vertices(part: Part) -> Bools:
    return np.full(len(part.positions), part.held) if part.held_vertices is None else part.held_vertices | part.held


def _on_links(character: Character, tree: KinematicTree, rest: Floats, bones: Ints, weights: Floats) -> Records:
    order = np.argsort(-weights, axis=1)
    bones, weights = np.take_along_axis(bones, order, 1), np.take_along_axis(weights, order, 1)
    link_of = np.concatenate([np.arange(len(JOINTS)), tree.rolls["link"]])
    drivers = np.maximum(tree.bones["driver"], 0)[bones]
    links = link_of[drivers]
    matrices = character.skeleton.skinning_matrices(character.skeleton.offsets, character.stance)

    vertices = np.zeros(len(rest), PROBE)
    vertices["count"], vertices["drivers"], vertices["weights"] = (weights > 1e-6).sum(1), drivers, weights
    for k in range(INFLUENCES):
        matrix = matrices[bones[:, k]]
        in_stance = np.einsum("vij,vj->vi", matrix[:, :, :3], rest) + matrix[:, :, 3]
        vertices["points"][:, 3 * k : 3 * k + 3] = in_stance - tree.stance[links[:, k]]
    by_link = ((links[:, :, None] == links[:, None, :]) * weights[:, None, :]).sum(2)
    # Half and half is a common weighting. The upper link then has it, whatever the order of the file's bones.
    vertices["link"] = links[np.arange(len(rest)), (by_link - 1e-4 * links).argmax(1)]
    return vertices


def _spread(positions: Floats, rest: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Points spread over the triangles by area, and the corner that each is nearest to.

    The areas are those at rest. Otherwise the least change to a skin's weights would deal all the points anew.
    """
    a, b, c = rest[faces].swapaxes(0, 1)
    areas = np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1))
    chosen = faces[np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) * areas[-1] / SAMPLES)]
    shares = np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES)
    return np.einsum("sk,ski->si", shares, positions[chosen]), chosen[np.arange(SAMPLES), shares.argmax(1)]
