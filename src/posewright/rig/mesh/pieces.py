"""Between regions, which name parts and their pieces, and the nodes of a surface."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Bools, Ints
from posewright.core.errors import PosewrightError, unknown
from posewright.rig.mesh.regions import Region
from posewright.rig.mesh.surface import Surface


class Pieces:
    """Parts that share a name count as one. A piece is what a part has of one island."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        named: dict[str, list[Ints]] = {}
        for name, nodes in zip(surface.part_names, surface.part_nodes, strict=True):
            named.setdefault(name, []).append(nodes)
        self.nodes = {name: np.concatenate(nodes) for name, nodes in named.items()}  # Of each vertex
        self.islands: dict[str, Ints] = {}  # Of each piece
        for name, nodes in self.nodes.items():
            islands, first = np.unique(surface.islands[nodes], return_index=True)
            self.islands[name] = islands[np.argsort(first)]

    def nodes_of(self, region: Region) -> Ints:
        """The node of each of a region's vertices."""
        if region.part not in self.nodes:
            raise PosewrightError(f"in the regions: {unknown(region.part, self.nodes, 'part')}")
        nodes, islands = self.nodes[region.part], self.islands[region.part]
        if any(not 0 <= piece < len(islands) for piece in region.pieces):
            raise PosewrightError(f'in the regions: the pieces of "{region.part}" run from 0 to {len(islands) - 1}')
        return nodes[np.isin(self.surface.islands[nodes], islands[list(region.pieces)])] if region.pieces else nodes

    def held_islands(self, regions: Sequence[Region]) -> Bools:
        """(islands,): those that lie wholly in held regions."""
        free = np.ones(len(self.surface.points), bool)
        for region in regions:
            free[self.nodes_of(region)] = not region.held
        return np.asarray(np.bincount(self.surface.islands, free) == 0)

    def regions(self, proposals: Sequence[Region], given: Sequence[Region]) -> tuple[Region, ...]:
        """Regions that cover each piece once: the last one given for it, or else its island's in `proposals`."""
        regions = []
        for name, islands in self.islands.items():
            rules = [proposals[island] for island in islands]
            for region in (region for region in given if region.part == name):
                rule = replace(region, pieces=(), reason=region.reason or "the regions file says so")
                for piece in region.pieces or range(len(rules)):
                    rules[piece] = rule
            alike: dict[tuple[tuple[str, ...], bool, str], list[int]] = {}
            for piece, rule in enumerate(rules):
                alike.setdefault((rule.bones, rule.held, rule.reason), []).append(piece)
            for (bones, held, reason), pieces in alike.items():
                regions.append(Region(name, bones, tuple(pieces) if len(alike) > 1 else (), held, reason))
        return tuple(regions)
