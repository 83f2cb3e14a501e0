"""Values that travel: distance through cells, and groups and weights along edges."""

from posewright.core.arrays import Bools1, Bools2, Bytes1, Floats1, Floats2, Ints1, Ints2, Singles1
from posewright.core.jit import kernel, rare_kernel


@rare_kernel
def spread_distance(
    cost: Bytes1,
    steps: Ints1,
    lengths: Floats1,
    distance: Singles1,
    queue: Ints1,
    waiting: int,
    queued: Bools1,
    limit: float,
) -> None:
    """Shortest paths over a flat grid, from the first `waiting` cells of `queue`, whose `distance` is set.

    cost: what a step into each cell is multiplied by. 0 bars the cell, and the grid's border must be barred.
    steps, lengths: (neighbours,), each neighbour's offset in the grid and its distance.
    queue: a ring with room for every open cell.
    """
    head, tail = 0, waiting
    while head != tail:
        cell = queue[head]
        head = head + 1 if head + 1 < len(queue) else 0
        queued[cell] = False
        here = distance[cell]
        for k in range(len(steps)):
            beside = cell + steps[k]
            if cost[beside] == 0:
                continue
            there = here + lengths[k] * cost[beside]
            if there < min(distance[beside] - 0.05 * lengths[k], limit):  # Smaller gains are not worth passing on.
                distance[beside] = there
                if not queued[beside]:
                    queued[beside] = True
                    queue[tail] = beside
                    tail = tail + 1 if tail + 1 < len(queue) else 0


@kernel
def join_nodes(edges: Ints2, firsts: Ints1) -> None:
    """Merge the groups that `edges` link. firsts: (nodes,), the lowest node of each one's group, before and after."""
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        while firsts[a] != a:
            firsts[a] = firsts[firsts[a]]
            a = firsts[a]
        while firsts[b] != b:
            firsts[b] = firsts[firsts[b]]
            b = firsts[b]
        firsts[max(a, b)] = min(a, b)
    for node in range(len(firsts)):
        firsts[node] = firsts[firsts[node]]


@rare_kernel
def limit_slopes(values: Floats2, edges: Ints2, limits: Floats1, allowed: Bools2, touched: Ints1, sweeps: int) -> None:
    """Even out `values` (nodes, channels) until they differ along no edge by more than its limit.

    Each row keeps its sum, and no value moves into a channel that `allowed` (nodes, channels) denies its node.
    touched: (nodes,), zeros; it notes the last sweep that changed each node, so that settled edges are passed over.
    """
    for sweep in range(sweeps):
        settled = True
        for turn in range(len(edges)):
            edge = turn if sweep % 2 else len(edges) - 1 - turn
            a, b = edges[edge, 0], edges[edge, 1]
            if max(touched[a], touched[b]) < sweep - 1:
                continue
            gap, into_a, into_b = 0.0, 1.0, 1.0
            for k in range(values.shape[1]):
                gap = max(gap, abs(values[a, k] - values[b, k]))
                if values[b, k] > 0 and not allowed[a, k]:
                    into_a = 0.0
                if values[a, k] > 0 and not allowed[b, k]:
                    into_b = 0.0
            if gap <= 1.05 * limits[edge] or into_a + into_b == 0:
                continue
            settled, touched[a], touched[b] = False, sweep, sweep
            share = (1 - limits[edge] / gap) / (into_a + into_b)
            for k in range(values.shape[1]):
                change = share * (values[b, k] - values[a, k])
                values[a, k] += into_a * change
                values[b, k] -= into_b * change
        if settled:
            return
