"""Where a limb lies against something else, the volume joins them and only the surface tells them apart."""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.vectors import unit
from posewright.rig.landmarks.body import Body
from posewright.rig.landmarks.measurements import offsets_from
from posewright.rig.mesh.surface import Surface, walk
from posewright.rig.mesh.voxels import FAR
from posewright.rig.skinning.chains import ARMS, LEGS, LIMBS

DOUBT = 0.035  # Of the body's height: a node no nearer than this to one chain than another could be either's.
FINGER_ALLOWANCE = 0.012  # Fingers lie outside the hand's capsule, so they seem farther from it than they are.


def part_contacts(body: Body, distances: Floats) -> None:
    """Give each doubtful node in `distances` (nodes, chains) to the side that is nearer along the surface."""
    surface, joints = body.surface, body.anatomy.joints
    for chain in (*ARMS, LEGS[0]):
        rivals = [other for other in range(distances.shape[1]) if other != chain] if chain in ARMS else [LEGS[1]]
        root = joints[LIMBS[chain][0]]
        lead = distances[:, rivals].min(1) - distances[:, chain]
        doubtful = np.abs(lead) < DOUBT
        if chain in ARMS:
            distal = np.linalg.norm(surface.points - root.place, axis=1) > 2 * root.radius + 0.03
            within, beside, jointed = _settled_islands(body, chain, lead)
            within, beside = (islands[surface.islands] & (distal | jointed) for islands in (within, beside))
            distances[np.ix_(within, rivals)] += FAR / 10
            distances[beside, chain] += FAR / 10
            doubtful &= distal & ~within & ~beside
        else:
            doubtful &= surface.points[:, 1] < root.place[1] - 0.1
        if not doubtful.any():
            continue
        means = np.bincount(surface.islands, lead) / np.bincount(surface.islands)
        by_island = means[surface.islands] > -FINGER_ALLOWANCE * (chain in ARMS)
        own = _fill(surface, doubtful, np.where(doubtful, by_island, lead > 0))
        distances[np.ix_(doubtful & own, rivals)] += FAR / 10
        distances[doubtful & ~own, chain] += FAR / 10


def sleeved_islands(body: Body, chain: int) -> Bools:
    """(islands,): those that reach round to the outer side of an arm, as its skin and sleeves do and ribs do not."""
    surface, (shoulder, elbow, wrist) = body.surface, (body.anatomy.joints[joint] for joint in LIMBS[chain])
    x, y, _ = unit(elbow.place - shoulder.place)
    outward = np.array([-y, x, 0]) * np.sign(shoulder.place[0])
    start = shoulder.place + 0.35 * (elbow.place - shoulder.place)
    offsets = offsets_from(np.array([start, elbow.place, wrist.place]), surface.points)
    outer = (offsets @ outward > 0.3 * elbow.radius) & (np.linalg.norm(offsets, axis=1) < 2 * elbow.radius + 0.01)
    outer &= (surface.points - start) @ (elbow.place - shoulder.place) > 0
    outer &= np.einsum("ij,ij->i", surface.normals, unit(offsets)) > 0.5
    areas = np.bincount(surface.islands, surface.areas * outer)
    return np.asarray(areas > np.minimum(0.25 * areas.max(), 0.1 * surface.island_areas))


def _settled_islands(body: Body, chain: int, lead: Floats) -> tuple[Bools, Bools, bool]:
    """The islands that are wholly of an arm, and those that are not of it at all, however deep they overlap.

    Last comes whether the arm is made apart from the trunk, so that this holds at the shoulder too.
    """
    surface, path = body.surface, body.anatomy.path(LIMBS[chain])
    thickest = max(body.anatomy.joints[joint].radius for joint in LIMBS[chain])
    hand = float(np.linalg.norm(path[-1] - path[-2]))
    apart = np.linalg.norm(offsets_from(path, surface.points), axis=1)
    in_hand = ((surface.points - path[-2]) @ (path[-1] - path[-2]) > 0) & (apart < 0.55 * hand)
    near = in_hand | (apart < 1.5 * thickest)
    close, handlike, ahead = (surface.island_sums(np.c_[near, in_hand, lead]) / surface.island_areas[:, None]).T
    sleeved, (low, high) = sleeved_islands(body, chain), surface.island_bounds
    within = (close > 0.85) & (sleeved | ((handlike > 0.6) & (ahead > -2 * DOUBT))) & ~body.extras.items
    central = (low[:, 0] < 0.01) & (high[:, 0] > -0.01) & ~body.extras.items
    return within, central & ~sleeved, bool(within.any() and not (central & sleeved & ~body.extras.capes).any())


def _fill(surface: Surface, doubtful: Bools, labels: Bools) -> Bools:
    """Each doubtful node takes the label of the nearest sure one on its island, if there is any."""
    edges = surface.edges[doubtful[surface.edges].any(1)]
    nodes, local = np.unique(edges, return_inverse=True)
    sure = np.flatnonzero(~doubtful[nodes])
    if not len(sure):
        return labels
    sources = walk(surface.points[nodes], local.reshape(-1, 2), sure)[1]
    filled = labels.copy()
    filled[nodes[sources >= 0]] = labels[nodes[sources[sources >= 0]]]
    return filled
