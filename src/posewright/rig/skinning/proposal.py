"""The allow-list, proposed from names and shape: which bones may move each island."""

from functools import cache

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.landmarks.body import Body
from posewright.rig.mesh.regions import Region
from posewright.rig.skinning.carried import rigid_items
from posewright.rig.skinning.chains import ARMS, CHAINS, HEAD, LEGS, LIMBS, TRUNK
from posewright.rig.skinning.contacts import sleeved_islands

# Shares of area
MOSTLY = 0.7
CLOTHES_LIMB = 0.15  # An island that has this much of a limb, or is this much limb, covers it.


def propose(body: Body, shares: Floats, skirts: Bools) -> list[Region]:
    """A rule for each island, its part left blank. shares: (nodes, chains), before any allow-list."""
    surface, extras = body.surface, body.extras
    areas = surface.island_sums(shares) + 1e-18 * (np.arange(len(CHAINS)) == TRUNK)
    if (bare := areas.sum(1) < 1e-15).any():  # Stray vertices have no area.
        np.add.at(areas, surface.islands[bare[surface.islands]], 1e-15 * shares[bare[surface.islands]])
    own = areas / areas.sum(1, keepdims=True)
    on_body = ~(extras.items | extras.capes)
    covers = (own > CLOTHES_LIMB) | (areas > CLOTHES_LIMB * areas[on_body].sum(0))
    skirted = np.bincount(surface.islands, skirts) > 0
    low, high = surface.island_bounds

    allowed = own > 0
    for chain, limb in LIMBS.items():
        root = body.anatomy.joints[limb[0]]
        at_root = np.linalg.norm(surface.points - root.place, axis=1) < 1.5 * root.radius + 0.02
        reaches_root = np.bincount(surface.islands, at_root) > 0
        wholly = own[:, chain] > MOSTLY
        # A limb made apart from the trunk, as a doll's is, turns in its socket and does not pull the trunk's skin.
        spanning = on_body & ~wholly & ~skirted & (areas[:, chain] > CLOTHES_LIMB * areas[on_body, chain].sum())
        if chain in ARMS:
            beside = ~sleeved_islands(body, chain) & (low[:, 0] < 0) & (high[:, 0] > 0)
            spanning = on_body & ~wholly & ~beside & (areas[:, chain] > CLOTHES_LIMB * areas[on_body, chain].sum())
            covers[beside, chain] = False
        whole_limb = wholly & reaches_root & (areas[:, chain] > 0.5 * areas[on_body, chain].sum())
        jointed = not spanning.any() or bool(whole_limb.any() and not (spanning & (own[:, chain] > 0.2)).any())
        allowed[:, chain] &= covers[:, chain] | (reaches_root & (not jointed)) | (skirted & (chain in LEGS))
        allowed[wholly & ~skirted & (jointed | ~reaches_root)] = np.arange(len(CHAINS)) == chain
    # A collar touches the head, but must not turn with it.
    allowed[:, HEAD] &= (own[:, HEAD] > 0.3) | (areas[:, HEAD] > CLOTHES_LIMB * areas[on_body, HEAD].sum())
    allowed[skirted[:, None] & np.isin(np.arange(len(CHAINS)), (TRUNK, *LEGS))] = True
    allowed[np.arange(len(own)), own.argmax(1)] = True

    rules = [_by_chains(tuple(row)) for row in allowed.tolist()]
    head = body.anatomy.place("head")[1]
    for island in np.flatnonzero((own[:, HEAD] > 0.3) | extras.capes | [kind is not None for kind in extras.kinds]):
        kind, limbs = extras.kinds[island], covers[island, [*ARMS, *LEGS]].any()
        if extras.capes[island]:
            rules[island] = _behind(
                bool(max(-low[island, 0], high[island, 0]) > 0.3), bool(high[island, 1] > head + 0.05)
            )
        elif (own[island, HEAD] > 0.85 and not limbs) or (kind == "headgear" and high[island, 1] > head):
            rules[island] = Region("", ("head",), reason="it is the head, or is worn on it")
        elif kind == "hair" or (own[island, HEAD] > 0.5 and not limbs):
            rules[island] = Region("", ("trunk", "head"), reason="it hangs from the head")
        elif kind == "belt" and low[island, 1] > body.anatomy.place("knee_left")[1] and own[island, ARMS].sum() < 0.5:
            rules[island] = Region("", ("trunk",), reason="a belt rides the trunk however the legs swing")
    items = rigid_items(body, shares)
    return [items.get(index, rule) for index, rule in enumerate(rules)]


def _behind(wide: bool, hooded: bool) -> Region:
    if wide:
        return Region("", ("chest",), reason="it stands out from the back")
    return Region("", ("trunk", "head") if hooded else ("trunk",), reason="it hangs from the back, clear of the limbs")


@cache
def _by_chains(allowed: tuple[bool, ...]) -> Region:
    chains = tuple(chain for chain, yes in zip(CHAINS, allowed, strict=True) if yes)
    if all(allowed[chain] for chain in (TRUNK, *LIMBS)):
        return Region("", reason="it spans the figure")
    return Region("", chains, reason="it covers only these")
