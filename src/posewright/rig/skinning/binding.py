"""Weights for a measured body, under an allow-list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.errors import PosewrightError
from posewright.rig.landmarks.body import Body
from posewright.rig.mesh.pieces import Pieces
from posewright.rig.mesh.regions import Region
from posewright.rig.skinning.carried import fused_items
from posewright.rig.skinning.chains import CHAINS, chain_shares, smooth_shares
from posewright.rig.skinning.fingers import Hand
from posewright.rig.skinning.proposal import propose
from posewright.rig.skinning.skirts import drape, find_skirts
from posewright.rig.skinning.weights import bone_divisions, chain_of, restrict, strongest


@dataclass(frozen=True, eq=False)
class Binding:
    regions: tuple[Region, ...]
    bones: Ints  # (nodes, 4), heaviest first
    weights: Floats  # (nodes, 4)
    held: Bools  # (nodes,)
    unrestricted: Ints  # (nodes,), the bone that would be heaviest without the allow-list


def bind(
    body: Body,
    distances: Floats,
    hands: Mapping[str, Hand],
    bones: list[str],
    pieces: Pieces,
    given: Sequence[Region],
) -> Binding:
    """distances: (nodes, chains). given: the user's regions, which override the proposed ones."""
    free, skirts = chain_shares(body, distances), find_skirts(body)
    regions = pieces.regions(propose(body, free, skirts), given)
    allowed, held = _allow_list(regions, pieces, bones)
    for wrist, nodes in fused_items(body, distances).items():
        nodes = nodes & allowed[:, bones.index(wrist)]
        allowed[nodes], held[nodes] = np.array(bones) == wrist, True

    chains = np.array([chain_of(bone) for bone in bones])
    open_chains = np.stack([allowed[:, chains == chain].any(1) for chain in range(len(CHAINS))], axis=1)
    shares = chain_shares(body, distances, open_chains)
    cloth = drape(body, shares, skirts, open_chains)
    shares = smooth_shares(body, shares, open_chains)

    table = bone_divisions(body, hands, bones, (free > 0) | (shares > 0), cloth)
    unrestricted = (table * free.astype(np.float32)[:, chains]).argmax(1)
    table *= shares.astype(np.float32)[:, chains]
    restrict(body, table, allowed, bones)
    return Binding(regions, *strongest(table), held, unrestricted)


def _allow_list(regions: Sequence[Region], pieces: Pieces, bones: list[str]) -> tuple[Bools, Bools]:
    """The bones allowed each node (nodes, bones), and the held nodes. A seam obeys both its regions, if it can."""
    count = len(pieces.surface.points)
    allowed, held = np.ones((count, len(bones)), bool), np.zeros(count, bool)
    for region in regions:
        if not region.bones:
            continue
        own = np.isin(bones, list(region.joints))
        if not own.any():
            raise PosewrightError(
                f'in the regions: "{region.name}" is bound to {region.bones[0]}, a finger that this mesh does not '
                "have; bind it to the wrist"
            )
        nodes = pieces.nodes_of(region)
        both = allowed[nodes] & own
        allowed[nodes] = np.where(both.any(1, keepdims=True), both, own)
        held[nodes] |= region.held
    return allowed, held
