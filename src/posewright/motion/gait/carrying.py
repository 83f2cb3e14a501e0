"""What an arm carries."""

from itertools import product

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.humanoid import INDEX
from posewright.solve.body.kinematic_tree import Y, kinematic_tree_of

_SPACING = 0.06  # Of the skeleton's height, between the points that stand for an item
_WAYS = np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)])

Loads = dict[int, Floats]  # By link: points (n, 3) of the items that it carries, in its space


def loads_of(character: Character, side: str) -> Loads:
    """The items, such as a sword or a shield, on one forearm or in its hand."""
    skeleton, tree = character.skeleton, kinematic_tree_of(character)
    links = np.full(len(skeleton.names), -1)
    ends = {character.bones[f"{joint}_{side}"]: INDEX[f"{joint}_{side}"] for joint in ("elbow", "wrist")}
    for bone, parent in enumerate(skeleton.parents):
        links[bone] = ends.get(bone, links[parent] if parent >= 0 else -1)
    found: dict[int, list[Floats]] = {}
    for part in character.parts:
        held = part.held or part.held_vertices
        if held is None or not np.any(held):
            continue
        owners = np.where(held, links[part.bones[np.arange(len(part.bones)), part.weights.argmax(axis=1)]], -1)
        points = part.posed(skeleton.skinning_matrices(skeleton.offsets, character.stance))
        for link in np.unique(owners[owners >= 0]).tolist():
            found.setdefault(link, []).append(_outline(points[owners == link] - tree.stance[link]))
    spacing = _SPACING * np.ptp(tree.stance[:, Y])
    return {link: _thinned(np.concatenate(points), spacing) for link, points in found.items()}


def outermost(points: Floats) -> Floats:
    """Up to 26 of some points (n, 3), which reach furthest in as many directions."""
    return np.asarray(points[np.unique((points @ _WAYS.T).argmax(axis=0))])


def _outline(points: Floats) -> Floats:
    """The outermost points, and more on the way to them, for a blade has vertices only at its ends."""
    return np.concatenate([outermost(points) * share for share in (1, 0.8, 0.6, 0.4)])


def _thinned(points: Floats, spacing: float) -> Floats:
    """In each cell of a grid, the point that is furthest from the link's joint."""
    points = points[np.argsort(-np.linalg.norm(points, axis=1), kind="stable")]
    return np.asarray(points[np.unique(points // spacing, axis=0, return_index=True)[1]])
