"""Which extras are rigid things, held or worn, and which are clothing that only lacks a twin."""

from functools import cache

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.rig.landmarks.body import Body
from posewright.rig.landmarks.measurements import SIGNS, offsets_from
from posewright.rig.mesh.regions import Region
from posewright.rig.mesh.surface import components
from posewright.rig.skinning.chains import ARMS, HEAD, LEGS, LIMBS, TRUNK

TOUCHING = 0.012  # Of the body's height
FUSED_LENGTH = 0.13  # No finger reaches this far from the arm's capsules.
CLOSE_FITTING = 0.03  # Clothing lies within this of the body, nearly all over.


def rigid_items(body: Body, shares: Floats) -> dict[int, Region]:
    """By island. shares: (nodes, chains), before any allow-list."""
    from scipy.spatial import KDTree

    surface, items = body.surface, body.extras.items
    if not items.any():
        return {}
    stride = len(surface.points) // 20_000 + 1
    firsts = np.unique(surface.islands, return_index=True)[1]
    nodes = np.union1d(np.arange(0, len(surface.points), stride), firsts)
    points = np.vstack([surface.samples.points, surface.points[nodes]])
    islands = np.r_[surface.samples.islands, surface.islands[nodes]]
    strewn = np.arange(len(points)) < len(surface.samples.points)
    loose = items[islands]

    @cache
    def skin() -> KDTree:
        return KDTree(points[~loose & ~body.extras.capes[islands]], balanced_tree=False)

    groups = _groups(body, points[loose], islands[loose])
    chain_areas = surface.island_sums(shares)
    found: dict[int, Region] = {}
    for group in np.unique(groups[items]):
        members = np.flatnonzero(groups == group)
        own = groups[islands] == group
        even = points[own & strewn] if (own & strewn).sum() >= 10 else points[own]
        kinds = {body.extras.kinds[island] for island in members}
        fitted = np.quantile(skin().query(even[:200])[0], 0.9) < CLOSE_FITTING
        rule = _rule(body, points[own], even, int(chain_areas[members].sum(0).argmax()), kinds, bool(fitted))
        found |= dict.fromkeys(members.tolist(), rule) if rule else {}
    return found


def fused_items(body: Body, distances: Floats) -> dict[str, Bools]:
    """By wrist, the nodes of long things that are of one piece with the hand. distances: (nodes, chains)."""
    surface, found = body.surface, {}
    for chain in ARMS:
        wrist, reach = LIMBS[chain][-1], distances[:, chain]
        outside = (distances.argmin(1) == chain) & (reach > CLOSE_FITTING) & (reach < 1)
        outside &= ~(body.extras.items | body.extras.capes)[surface.islands]
        if not (outside & (reach > FUSED_LENGTH)).any():
            continue
        pieces = components(surface.edges[outside[surface.edges].all(1)], len(reach))
        palm = body.anatomy.path([wrist])
        at_hand = np.linalg.norm(surface.points - palm.mean(0), axis=1) < np.linalg.norm(palm[1] - palm[0])
        joined = np.zeros(len(reach), bool)
        joined[surface.edges[(at_hand & ~outside)[surface.edges].any(1)]] = True
        long, gripped = (np.bincount(pieces, outside & test) > 0 for test in (reach > FUSED_LENGTH, joined))
        found[wrist] = (long & gripped)[pieces]
    return found


def _groups(body: Body, points: Floats, islands: Ints) -> Ints:
    """(islands,): pieces that touch, or that make up a part named as one thing, share a number."""
    from scipy.spatial import KDTree

    surface = body.surface
    keys = np.c_[np.rint(points / (TOUCHING / 2)), islands]
    thinned = np.unique(keys, axis=0, return_index=True)[1]
    links = [islands[thinned][KDTree(points[thinned]).query_pairs(1.5 * TOUCHING, output_type="ndarray")]]
    kinds = np.array([kind or "" for kind in body.extras.kinds])
    links[0] = links[0][kinds[links[0][:, 0]] == kinds[links[0][:, 1]]]
    for nodes in surface.part_nodes:
        own = np.unique(surface.islands[nodes])
        if len(own) and body.extras.items[own].all() and np.ptp(surface.points[nodes, 0]) < 0.3:
            links.append(np.c_[own[:-1], own[1:]])
    return components(np.vstack(links), surface.island_count)


def _rule(body: Body, points: Floats, even: Floats, chain: int, kinds: set[str | None], fitted: bool) -> Region | None:
    """points: all over one item. even: some, spread by area. chain: the one that most of it is nearest."""
    anatomy = body.anatomy
    named = "item" in kinds
    if chain in LIMBS and not kinds & {"item", "pouch"}:
        offsets = offsets_from(anatomy.path(LIMBS[chain]), even)
        apart = np.linalg.norm(offsets, axis=1)
        thickest = max(anatomy.joints[joint].radius for joint in LIMBS[chain])
        wraps = fitted or np.linalg.norm(offsets.mean(0)) < apart.mean() / 2
        below_belt = even[:, 1].mean() < anatomy.place("hip_left")[1] - 0.06
        if np.quantile(apart, 0.9) < 1.5 * thickest + 0.015 and wraps and (chain in ARMS or below_belt):
            return None  # A glove, a greave or a sleeve
    grips = {}
    for side in SIGNS:
        wrist, tip = anatomy.joints[f"wrist_{side}"], anatomy.tips[f"wrist_{side}"]
        palm = np.array([wrist.place, (wrist.place + 2 * tip) / 3])
        grips[side] = float(np.linalg.norm(offsets_from(palm, points), axis=1).min()) - wrist.radius
    side = min(grips, key=grips.__getitem__)
    on_arm = chain == ARMS[side == "right"]
    size = float(np.linalg.norm(np.ptp(points, axis=0)))
    reach = 0.06 if named or on_arm else 0.0 if size > 0.25 and not fitted else -1.0
    hip = anatomy.joints[f"hip_{side}"]
    from_hip = np.linalg.norm(offsets_from(anatomy.path(["chest", f"hip_{side}", f"knee_{side}"]), points), axis=1)
    on_belt = not named and size < 0.2 and from_hip.min() < hip.radius + 0.02  # A hanging hand may brush a pouch.
    if grips[side] < reach and not on_belt and not kinds & {"pouch", "pack", "belt", "headgear", "hair"}:
        return Region("", (f"wrist_{side}",), held=True, reason=f"a separate thing at the {side} hand")
    if kinds & {"headgear", "hair", "belt"} or chain == HEAD:
        return None
    centre = (even.min(0) + even.max(0)) / 2
    round_trunk = np.linalg.norm(offsets_from(anatomy.path(["pelvis", "neck"]), centre[None])) < 0.04
    if not kinds & {"item", "pouch", "pack"} and (round_trunk or (fitted and (size > 0.25 or chain in ARMS))):
        return None  # A sash, a strap or a coat
    top, hips = points[:, 1].max(), anatomy.place("pelvis")[1]
    if chain in LEGS and top < hips - 0.03:
        bone = LIMBS[chain][int(centre[1] < anatomy.place(LIMBS[chain][1])[1])]
    elif chain in ARMS and centre[1] > anatomy.place("chest")[1]:
        bone = LIMBS[chain][0]
    else:
        bone = "pelvis" if centre[1] < anatomy.place("spine")[1] + 0.02 else "chest"
        if chain == TRUNK and fitted and not kinds & {"item", "pouch", "pack"} and bone == "chest":
            return None  # A badge or a button moves with the cloth under it.
    return Region("", (bone,), reason="a separate thing worn at the " + ("belt" if bone == "pelvis" else "body"))
