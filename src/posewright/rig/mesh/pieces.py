"""Between regions, which name parts and their pieces, and the nodes of a surface."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Ints
from posewright.core.errors import PosewrightError, unknown
from posewright.rig.mesh.regions import Region
from posewright.rig.mesh.surface import Surface


class Pieces:
    """Parts that share a name count as one. A piece is what a part has of one island.

    Pieces are numbered as in `whole`, the file's surface, so that leaving scenery out of `surface` changes no number.
    """

    def __init__(self, surface: Surface, whole: Surface) -> None:
        self.surface, self.nodes = surface, _by_name(surface)  # Of each vertex
        self.islands: dict[str, Ints] = {}  # Of each piece; -1 for one that was left out
        now = np.full(whole.island_count, -1)
        now[whole.islands[surface.whole_nodes]] = surface.islands
        for name, nodes in _by_name(whole).items():
            islands, first = np.unique(whole.islands[nodes], return_index=True)
            islands = now[islands[np.argsort(first)]]
            self.islands[name] = np.where(np.isin(islands, surface.islands[self.nodes[name]]), islands, -1)

    def nodes_of(self, region: Region) -> Ints:
        """The node of each of a region's vertices."""
        if region.part not in self.nodes:
            raise PosewrightError(f"in the regions: {unknown(region.part, self.nodes, 'part')}")
        nodes, islands = self.nodes[region.part], self.islands[region.part]
        if any(not 0 <= piece < len(islands) for piece in region.pieces):
            raise PosewrightError(f'in the regions: the pieces of "{region.part}" run from 0 to {len(islands) - 1}')
        return nodes[np.isin(self.surface.islands[nodes], islands[list(region.pieces)])] if region.pieces else nodes

    def renumbered(self, region: Region) -> Region:
        """With its pieces numbered among those that stay."""
        numbers = np.cumsum(self.islands[region.part] >= 0) - 1
        return replace(region, pieces=tuple(numbers[list(region.pieces)].tolist()))

    def indices(self, regions: Sequence[Region], part: int) -> Ints:
        """(vertices,): which of some regions, that cover each piece once, each vertex of a part is in."""
        name, of_island = self.surface.part_names[part], np.zeros(self.surface.island_count + 1, np.int64)
        for index, region in enumerate(regions):
            if region.part == name:
                of_island[self.islands[name][list(region.pieces) or slice(None)]] = index
        return np.asarray(of_island[self.surface.islands[self.surface.part_nodes[part]]])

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
            for piece in np.flatnonzero(islands >= 0).tolist():
                alike.setdefault((rules[piece].bones, rules[piece].held, rules[piece].reason), []).append(piece)
            for (bones, held, reason), pieces in alike.items():
                regions.append(Region(name, bones, tuple(pieces) if len(pieces) < len(islands) else (), held, reason))
        return tuple(regions)


def _by_name(surface: Surface) -> dict[str, Ints]:
    named: dict[str, list[Ints]] = {}
    for name, nodes in zip(surface.part_names, surface.part_nodes, strict=True):
        named.setdefault(name, []).append(nodes)
    return {name: np.concatenate(nodes) for name, nodes in named.items()}
