"""One Gauss-Newton step from a list of rows, within the joints' ranges and on the right side of every obstacle."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import subroutine
from posewright.solve.kernels.records import Records

AT_LIMIT = 1e8
ACTIVE_SET_ROUNDS = 8
NEGLIGIBLE = 1e-5

UNKNOWN = np.dtype(
    [
        ("channel", "u2"),
        ("low", "f8"),  # The least and greatest step that stay in range
        ("high", "f8"),
        ("stiffness", "f8"),
        ("pull", "f8"),  # Minus the cost's gradient
        ("step", "f8"),
        ("last_step", "f8"),
        ("best", "f8"),  # Its value in the cheapest pose so far
        ("stop", "i8"),  # -1 or 1 while it is held at an end of its range
        ("coupled", "i8"),  # Whether any row in the equations depends on it
        ("neighbour", "i8"),  # Scratch: a list of the unknowns that one is coupled to
    ],
    align=True,
)


@subroutine
def row_cost(rows: Records, count: int) -> float:
    """Squared weighted errors, growing only linearly past 1, so that one impossible wish cannot wreck the rest."""
    cost = 0.0
    for index in range(count):
        row = rows[index]
        error = row.weight * (max(-row.error, 0.0) if row.one_sided else abs(row.error))
        cost += error * error if error < 1 else 2 * error - 1
    return cost


@subroutine
def differentiate(rows: Records, count: int, scale: float, chains: Ints, screws: Floats, unknowns: Records) -> None:
    """Fill each row's slopes. chains[link] lists the unknowns that move a link, root first, ending in -1."""
    for index in range(count):
        row = rows[index]
        shared = 0
        if row.other >= 0:
            while chains[row.link, shared] >= 0 and chains[row.link, shared] == chains[row.other, shared]:
                shared += 1
        terms = 0
        for side in range(2 if row.other >= 0 else 1):
            link, position = (row.other if side else row.link), shared
            while chains[link, position] >= 0:
                unknown = chains[link, position]
                channel, slope = unknowns[unknown].channel, 0.0
                for axis in range(3):
                    slope += screws[channel, axis] * row.moment[axis] + screws[channel, 3 + axis] * row.force[axis]
                if row.top == 0 or channel >= 3 + 3 * row.top:
                    row.slopes[terms], row.unknowns[terms] = (-slope if side else slope), unknown
                    terms += 1
                position += 1
        row.terms, row.active = terms, 0
        row.weight *= scale * row.weight / max(row.weight * (-row.error if row.one_sided else abs(row.error)), 1.0)


@subroutine
def _toggle(rows: Records, index: int, unknowns: Records, hessian: Floats) -> None:
    """Put a row into the normal equations, or take it out."""
    row = rows[index]
    weight, row.active = (-row.weight if row.active else row.weight), 1 - row.active
    for a in range(row.terms):
        i, weighted = row.unknowns[a], weight * row.slopes[a]
        if not unknowns[i].coupled:
            unknowns[i].coupled = 1
            for j in range(i + 1):
                hessian[i, j] = 0.0
        unknowns[i].pull -= weighted * row.error
        for b in range(a + 1):
            j = row.unknowns[b]
            hessian[np.uint64(max(i, j)), np.uint64(min(i, j))] += weighted * row.slopes[b]


@subroutine
def _eliminate(unknowns: Records, hessian: Floats, factor: Floats) -> None:
    """Solve for the step. Leaves are eliminated first, so the zeros between limbs stay zeros and are skipped."""
    size = len(unknowns)
    for k in range(size):
        unknown = unknowns[k]
        factor[k, k], unknown.step = unknown.stiffness, unknown.pull
        if unknown.coupled:
            for i in range(k):
                factor[k, i] = hessian[k, i]
            factor[k, k] += hessian[k, k]
            if unknown.stop:
                factor[k, k] += AT_LIMIT
                unknown.step += AT_LIMIT * (unknown.low if unknown.stop < 0 else unknown.high)
    for k in range(size - 1, 0, -1):
        if unknowns[k].coupled:
            inverse, found = 1 / factor[k, k], 0
            for i in range(k):
                if factor[k, i] != 0:
                    unknowns[found].neighbour = i
                    found += 1
                    share = factor[k, i] * inverse
                    unknowns[i].step -= share * unknowns[k].step
                    for a in range(found):
                        j = np.uint64(unknowns[a].neighbour)
                        factor[i, j] -= share * factor[k, j]
    for k in range(size):
        step = unknowns[k].step
        if unknowns[k].coupled:
            for i in range(k):
                step -= factor[k, i] * unknowns[i].step
        unknowns[k].step = step / factor[k, k]


@subroutine
def find_step(rows: Records, count: int, unknowns: Records, hessian: Floats, factor: Floats) -> float:
    """Set each unknown's step. Returns the largest.

    Range limits and one-sided rows act only while the step presses on them, which takes a few rounds to find out.
    """
    for index in range(count):
        if not rows[index].one_sided or rows[index].error < 0:
            _toggle(rows, index, unknowns, hessian)
    for _ in range(ACTIVE_SET_ROUNDS):
        _eliminate(unknowns, hessian, factor)
        settled = True
        for k in range(len(unknowns)):
            unknown = unknowns[k]
            under, over = unknown.low - unknown.step, unknown.step - unknown.high
            stop = -1 if under > 0 else 1 if over > 0 else 0
            if unknown.coupled and stop != unknown.stop and (stop == 0 or max(under, over) > NEGLIGIBLE):
                unknown.stop, settled = stop, False
        for index in range(count):
            row = rows[index]
            if row.one_sided:
                error = row.error
                for a in range(row.terms):
                    error += row.slopes[a] * unknowns[row.unknowns[a]].step
                if error > 0 if row.active else error < -10 * NEGLIGIBLE:
                    _toggle(rows, index, unknowns, hessian)
                    settled = False
        if settled:
            break
    largest = 0.0
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        unknown.step = min(max(unknown.step, unknown.low), unknown.high)
        largest = max(largest, abs(unknown.step))
    return largest
