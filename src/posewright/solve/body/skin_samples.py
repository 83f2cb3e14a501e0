"""Choose the few vertices that stand for the whole skin when it meets a floor or a prop."""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import FIRST_FINGER, JOINTS, SIDES
from posewright.solve.body.kinematic_tree import KinematicTree, X, Y, Z, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.body.skin import points_of, stance_pose
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import PATCH, PROBE

# As shares of the body's height:
HULL_TOLERANCE = 0.001  # How far the skin may stand out beyond its probes
SPACING = 0.03  # Between further probes, which keep a prop's edge from slipping in between
PATCH_MARGIN = 0.005  # For poses unlike the trial ones
PATCH_SIZE = 14

# Bent joints bring other vertices to the outside, so the choice is made in these poses as well as in the stance.
# Degrees on the right side.
_TRIAL_POSES = (
    {("hip", X): -65, ("knee", X): 75, ("elbow", X): -80, ("toe", X): -35, ("ankle", X): -15, ("wrist", X): 70}
    | {("elbow", Y): 80, ("wrist", Y): 70, ("shoulder", X): -90, ("spine", X): -25, ("neck", X): -40},
    {("hip", X): -120, ("knee", X): 130, ("elbow", X): -135, ("toe", X): -75, ("ankle", X): 45, ("elbow", Y): 80}
    | {("shoulder", Z): -150, ("spine", X): 45, ("chest", X): 25, ("neck", X): 40}
    | {(f"{finger}{knuckle}", X): -80 for finger in ("index", "middle", "ring", "pinky") for knuckle in (1, 2, 3)},
    {("spine", X): -30, ("spine", Y): 30, ("spine", Z): 35, ("chest", X): -20, ("hip", X): 20, ("shoulder", X): -170},
)


def choose_probes(
    vertices: Records, tree: KinematicTree, height: float, spacings: tuple[float, ...] = (SPACING,)
) -> list[tuple[Records, Records]]:
    """For each spacing: probes, and the patches that they are grouped in. Both are in the order of their links."""
    poses = np.tile(stance_pose(tree), (1 + len(_TRIAL_POSES), 1))
    for pose, angles in zip(poses[1:], _TRIAL_POSES, strict=True):
        for (kind, axis), degrees in angles.items():
            for joint in [kind] if kind in JOINTS else [f"{kind}_{side}" for side in SIDES]:
                pose[channel(joint, axis)] = np.radians(-degrees if axis != X and "left" in joint else degrees)
    share_with_clavicles(poses)
    placed = tree.place(poses)
    world = points_of(vertices, placed)

    sets: list[tuple[list[int], list[object]]] = [([], []) for _ in spacings]
    for link in np.unique(vertices["link"]):
        own = np.flatnonzero(vertices["link"] == link)
        local = (world[:, own] - placed[:, link, None, :3]) @ placed[:, link, 7:].reshape(-1, 3, 3)
        picks = _outermost(local, HULL_TOLERANCE * height, _FEW if link >= FIRST_FINGER else _MANY)
        for spacing, (chosen, patches) in zip(spacings, sets, strict=True):
            if link < FIRST_FINGER or spacing < SPACING:
                cells = np.floor(local[0] / (spacing * height)).astype(int) @ np.array([1, 1 << 16, 1 << 32])
                distinct, firsts = np.unique(cells, return_index=True)
                picks = np.concatenate([picks, firsts[~np.isin(distinct, cells[picks])]])
            for group in _neighbourhoods(local[0], picks, round(PATCH_SIZE * SPACING / spacing)):
                sphere = _bounding_sphere(local[:, group].reshape(-1, 3), PATCH_MARGIN * height)
                patches.append((link, len(chosen), len(chosen) + len(group), *sphere))
                chosen.extend(own[group])
    return [(vertices[np.array(chosen, int)], np.array(patches, PATCH)) for chosen, patches in sets]


def rigid_probes(points: Floats, links: Ints) -> tuple[Records, Records]:
    """The same for a skin whose points (points, 3) each lie in one link's space. A link has one patch."""
    chosen: list[int] = []
    patches = []
    for link in np.unique(links):
        own = np.flatnonzero(links == link)
        own = own[_outermost(points[None, own], HULL_TOLERANCE / 2, _FEW)]
        patches.append((link, len(chosen), len(chosen) + len(own), *_bounding_sphere(points[own], 0.0)))
        chosen.extend(own)
    probes = np.zeros(len(chosen), PROBE)
    probes["link"] = probes["drivers"][:, 0] = links[chosen]
    probes["count"], probes["weights"][:, 0], probes["points"][:, :3] = 1, 1, points[chosen]
    return probes, np.array(patches, PATCH)


def _bounding_sphere(points: Floats, margin: float) -> tuple[Floats, float]:
    centre = (points.min(0) + points.max(0)) / 2
    return centre, np.linalg.norm(points - centre, axis=1).max() + margin


def _directions(count: int) -> Floats:
    """(3, count + 6): the axes, and directions spread evenly over the sphere."""
    rise = 1 - (2 * np.arange(count) + 1) / count
    turn = np.pi * (3 - np.sqrt(5)) * np.arange(count)
    spiral = np.stack([np.sqrt(1 - rise**2) * np.cos(turn), rise, np.sqrt(1 - rise**2) * np.sin(turn)])
    return np.concatenate([np.eye(3), -np.eye(3), spiral], axis=1)


_FEW, _MANY = _directions(90), _directions(260)


def _outermost(local: Floats, tolerance: float, directions: Floats) -> Ints:
    """Few of the points (poses, points, 3), chosen greedily, that reach as far as all of them in every direction."""
    # Directions are stretched with the shape, or a long limb would be seen almost only at its ends.
    stretched = directions / (local[0].std(0) + tolerance)[:, None]
    reach = np.concatenate(list(local @ (stretched / np.linalg.norm(stretched, axis=0))), axis=1)
    furthest, best = reach.argmax(0), reach.max(0)
    short = np.full(len(best), np.inf)
    picks = []
    while short[worst := int(short.argmax())] > tolerance:
        picks.append(furthest[worst])
        np.minimum(short, best - reach[picks[-1]], out=short)
    return np.array(picks)


def _neighbourhoods(points: Floats, group: Ints, most: int) -> Iterator[Ints]:
    if len(group) <= most:
        yield group
        return
    ordered = group[np.argsort(points[group, np.ptp(points[group], axis=0).argmax()])]
    yield from _neighbourhoods(points, ordered[: len(group) // 2], most)
    yield from _neighbourhoods(points, ordered[len(group) // 2 :], most)
