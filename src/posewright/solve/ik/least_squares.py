"""One Gauss-Newton step from a list of rows, within the joints' ranges and on the right side of every obstacle."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import inlined, subroutine
from posewright.solve.ik.equations import clear, eliminate, toggle
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import dot, vector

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
        ("coupled", "i8"),  # A bit for itself and each earlier unknown that shares a row with it. 0 if it is in none.
        ("filled", "i8"),  # The earlier ones, with those that elimination adds
        ("pivot", "f8"),  # Elimination's working space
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


@inlined
def _add_term(row: Records, unknown: int, sign: float, screws: Floats, unknowns: Records) -> None:
    channel, term = unknowns[np.uint64(unknown)].channel, np.uint64(row.terms)
    if row.top == 0 or channel >= 3 + 3 * row.top:
        axis = screws[channel, 0], screws[channel, 1], screws[channel, 2]
        drift = screws[channel, 3], screws[channel, 4], screws[channel, 5]
        row.slopes[term] = sign * (dot(axis, vector(row.moment)) + dot(drift, vector(row.force)))
        row.unknowns[term] = unknown
        row.terms += 1


@subroutine
def differentiate(rows: Records, count: int, scale: float, chains: Ints, screws: Floats, unknowns: Records) -> None:
    """Fill each row's slopes. chains[link] lists the unknowns that move a link, root first, ending in -1."""
    for index in range(count):
        row = rows[index]
        row.terms = row.active = 0
        link, other, along, against = np.uint64(row.link), row.other, 0, 0
        while other >= 0 and chains[other, against] >= 0:  # The two chains are merged, in order.
            own, others = chains[link, along], chains[other, against]
            if 0 <= own < others:
                _add_term(row, own, 1.0, screws, unknowns)
                along += 1
            elif own == others:  # What moves both links changes nothing between them.
                along, against = along + 1, against + 1
            else:
                _add_term(row, others, -1.0, screws, unknowns)
                against += 1
        while chains[link, np.uint64(along)] >= 0:
            _add_term(row, chains[link, np.uint64(along)], 1.0, screws, unknowns)
            along += 1
        row.weight *= scale * row.weight / max(row.weight * (-row.error if row.one_sided else abs(row.error)), 1.0)


@subroutine
def find_step(rows: Records, count: int, unknowns: Records, hessian: Floats, factor: Floats) -> float:
    """Set each unknown's step. Returns the largest.

    Range limits and one-sided rows act only while the step presses on them, which takes a few rounds to find out.
    """
    if min(len(hessian), len(factor)) <= len(unknowns):
        raise ValueError("hessian and factor must come from equation_space")
    for index in range(count):
        if not rows[index].one_sided or rows[index].error < 0:
            toggle(rows[index], unknowns, hessian)
    for _ in range(ACTIVE_SET_ROUNDS):
        eliminate(unknowns, hessian, factor)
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
                    toggle(row, unknowns, hessian)
                    settled = False
        if settled:
            break
    clear(unknowns, hessian)
    largest = 0.0
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        unknown.step = min(max(unknown.step, unknown.low), unknown.high)
        largest = max(largest, abs(unknown.step))
    return largest
