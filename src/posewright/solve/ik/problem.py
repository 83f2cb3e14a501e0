"""A body in its environment, as the kernels take it, with the space to work in."""

from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core.arrays import Floats1, Floats2, Floats3, Ints1, Ints2
from posewright.solve.body.articulated import ArticulatedBody
from posewright.solve.body.capsules import CAPSULE, PAIR
from posewright.solve.environment.queries import Ground
from posewright.solve.ik.equations import UNKNOWN
from posewright.solve.ik.residuals import RESIDUAL
from posewright.solve.ik.simd import matrix
from posewright.solve.ik.tasks import RESIDUALS_A_TASK
from posewright.solve.kernels.kinematics import HINGE, LINK, PLACEMENT, ROLL
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import PATCH, PROBE

MOST_TASKS = 200  # In a frame
MOST_CLEARANCE = 0.03  # Metres. Skin that cannot be this near to an obstacle is not looked at.


class Tree(NamedTuple):
    """Followers are the last links, which have no solved hinge: a human's fingers. They are placed only if need be."""

    links: Annotated[Records, LINK, 1]
    hinges: Annotated[Records, HINGE, 1]  # With their unknowns
    rolls: Annotated[Records, ROLL, 1]
    every_link: Ints1
    main_links: Ints1  # All but the followers that no capsule or mass needs
    first_follower: int
    reaches: Floats1  # (links,): how far from a link's origin its followers' skin can be, or 0


class Skin(NamedTuple):
    probes: Annotated[Records, PROBE, 1]
    patches: Annotated[Records, PATCH, 1]
    members: Ints1
    held_probes: Annotated[Records, PROBE, 1]
    held_patches: Annotated[Records, PATCH, 1]
    main_patches: int  # How many of the patches lie before the followers'
    extent: float  # How far from the root any of it can be


class Jacobian(NamedTuple):
    """What a residual's row is made from."""

    masses: Floats1
    mass_centres: Floats2
    placed: Floats2
    screws: Floats2  # For each unknown: its axis, and that axis's moment about the origin
    chains: Ints2  # (links + 1, longest + 1): the unknowns that move each link, root first, then -1. Last, the world's.
    lengths: Ints1  # Of those
    slopes: Floats2  # Space for one row


class Equations(NamedTuple):
    unknowns: Annotated[Records, UNKNOWN, 1]
    tips: Ints1  # (links + 2,): the last unknown that moves each link, or -1, as for FLOOR and BLOCK at the end
    twists: Floats2  # How the step turns and shifts what comes after each unknown. Its last row stays zero.
    paths: Ints2  # (unknowns, 1 + unknowns): each one's parent in the elimination tree, and then its row's unknowns
    hessian: Floats2  # Its last row stays zero.
    factor: Floats2


class Problem(NamedTuple):
    """It is in parts, and the kernels unpack each at once, because Numba copies a whole tuple to read one field."""

    tree: Tree
    skin: Skin
    jacobian: Jacobian
    equations: Equations
    ground: Ground
    capsules: Annotated[Records, CAPSULE, 1]
    pairs: Annotated[Records, PAIR, 1]
    ends: Floats3  # Space for the capsules' places
    residuals: Annotated[Records, RESIDUAL, 1]
    before: Floats2  # The placements a frame ago
    arms: Ints1  # (links,): for a link of an arm, the arm's top; else 0
    floats: bool  # Whether the root's height is solved


class _Structure(NamedTuple):
    """What the body alone decides."""

    tree: Tree
    skin: Skin
    unknowns: Records
    chains: Ints2
    arms: Ints1


def problem_of(body: ArticulatedBody, ground: Ground, capsules: Records, pairs: Records) -> Problem:
    """capsules, pairs: the body's, with any in the world."""
    tree, skin, unknowns, chains, arms = _structure(body)
    size, placed = len(unknowns), np.zeros((len(tree.links) + len(tree.rolls), PLACEMENT))
    patches, screws, slides = len(body.patches) + len(body.held_patches), matrix(size, 6), (body.lower < body.upper)[:3]
    screws[: slides.sum(), 3:6] = np.eye(3)[slides]
    # Each patch may touch the floor, a mesh and a box on every side.
    count = patches * (2 + min(len(ground.boxes), 6)) + len(pairs) + RESIDUALS_A_TASK * MOST_TASKS
    lengths, tips, paths = (chains >= 0).sum(axis=1), np.append(chains.max(axis=1), -1), np.full((size, size + 1), size)
    hessian, factor = matrix(size + 1, size + 1), matrix(size, size + 1)
    return Problem(
        tree,
        skin,
        Jacobian(body.masses, body.mass_centres, placed, screws, chains, lengths, matrix(1, size + 1)),
        Equations(unknowns.copy(), tips, matrix(size + 1, 6), paths, hessian, factor),
        ground,
        capsules,
        pairs,
        ends=np.empty((len(capsules), 3, 3)),
        residuals=np.empty(count, RESIDUAL),
        before=np.zeros_like(placed),
        arms=arms,
        floats=bool(slides[1]),
    )


@lru_cache(maxsize=16)
def _structure(body: ArticulatedBody) -> _Structure:
    links, hinges, chains = body.tree.links, body.tree.hinges.copy(), body.tree.chains
    counts = (links["end"] - links["first"]).astype(int)
    channels, owners = np.r_[:3, hinges["channel"].astype(int)], np.r_[0, 0, 0, np.arange(len(links)).repeat(counts)]
    solved = (body.lower < body.upper)[channels]
    if not solved.any():
        raise ValueError("the body has no channel with a range, so there is nothing to solve")
    hinges["unknown"] = np.where(solved, solved.cumsum() - 1, -1)[3:]
    unknowns = np.zeros(solved.sum(), UNKNOWN)
    unknowns["channel"], unknowns["link"] = channels[solved], owners[solved]
    unknowns["speed"] = np.inf if body.speeds is None else body.speeds[channels[solved]]
    moving = [np.flatnonzero(np.isin(unknowns["link"], chain)) for chain in [*chains, np.arange(0)]]
    table = np.full((len(moving), max(map(len, moving)) + 1), -1)
    for row, own in zip(table, moving, strict=True):
        row[: len(own)], unknowns["parent"][own] = own, np.r_[-1, own][:-1]

    first_follower, arms = int(unknowns["link"][-1]) + 1, np.zeros(len(links), int)
    for arm in body.arms:
        arms[arm] = arm[0]
    needed = [*range(max(first_follower, len(body.masses))), *body.capsules["link"], *body.tree.rolls["link"]]
    lengths = np.linalg.norm(links["offset"], axis=1)
    from_root = np.array([lengths[chain].sum() for chain in chains])
    skin = np.concatenate([body.patches, body.held_patches])
    furthest = from_root[skin["link"]] + np.linalg.norm(skin["centre"], axis=1) + skin["radius"] + MOST_CLEARANCE
    bearers = np.array([chain[chain < first_follower][-1] for chain in chains])[skin["link"]]
    reaches = np.zeros(len(links))
    np.maximum.at(reaches, bearers, (furthest - from_root[bearers]) * (skin["link"] >= first_follower))
    main_links = np.unique(np.concatenate([chains[link] for link in needed]))
    main_patches, extent = int((body.patches["link"] < first_follower).sum()), float(furthest.max(initial=0))
    return _Structure(
        Tree(links, hinges, body.tree.rolls, np.arange(len(links)), main_links, first_follower, reaches),
        Skin(body.probes, body.patches, body.members, body.held_probes, body.held_patches, main_patches, extent),
        unknowns,
        table,
        arms,
    )
