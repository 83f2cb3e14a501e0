"""Where a limb lies against something else, the volume joins them and only the surface tells them apart."""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.body import Body
from posewright.rig.chains import ARMS, LEGS, LIMBS
from posewright.rig.surface import Surface
from posewright.rig.volume import FAR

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
            doubtful &= np.linalg.norm(surface.points - root.place, axis=1) > 2 * root.radius + 0.03
        else:
            doubtful &= surface.points[:, 1] < root.place[1] - 0.1
        if not doubtful.any():
            continue
        means = np.bincount(surface.islands, lead) / np.bincount(surface.islands)
        by_island = means[surface.islands] > -FINGER_ALLOWANCE * (chain in ARMS)
        own = _fill(surface, doubtful, np.where(doubtful, by_island, lead > 0))
        distances[np.ix_(doubtful & own, rivals)] += FAR / 10
        distances[doubtful & ~own, chain] += FAR / 10


def _fill(surface: Surface, doubtful: Bools, labels: Bools) -> Bools:
    """Each doubtful node takes the label of the nearest sure one on its island, if there is any."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra

    edges = surface.edges[doubtful[surface.edges].any(1)]
    nodes, local = np.unique(edges, return_inverse=True)
    sure = np.flatnonzero(~doubtful[nodes])
    if not len(sure):
        return labels
    lengths = np.linalg.norm(surface.points[edges[:, 0]] - surface.points[edges[:, 1]], axis=1) + 1e-9
    first, second = local.reshape(-1, 2).T.astype(np.int32)
    graph = coo_array((lengths, (first, second)), shape=(len(nodes),) * 2).tocsr()
    sources = dijkstra(graph, directed=False, indices=sure, return_predecessors=True, min_only=True)[2]
    filled = labels.copy()
    filled[nodes[sources >= 0]] = labels[nodes[sources[sources >= 0]]]
    return filled
