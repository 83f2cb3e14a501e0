"""One Gauss-Newton step from a list of rows, within the joints' ranges and on the right side of every obstacle."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import subroutine
from posewright.solve.kernels.equations import clear, eliminate, toggle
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


@subroutine
def differentiate(rows: Records, count: int, scale: float, chains: Ints, screws: Floats, unknowns: Records) -> None:
    """Fill each row's slopes. chains[link] lists the unknowns that move a link, root first, ending in -1."""
    for index in range(count):
        row = rows[index]
        force, moment, terms = vector(row.force), vector(row.moment), 0
        link, other = np.uint64(row.link), np.uint64(max(row.other, 0))
        along = against = 0
        while True:  # The two chains are merged, in order. What moves both links changes nothing between them.
            own, others = chains[link, along], chains[other, against] if row.other >= 0 else -1
            if own < 0 and others < 0:
                break
            unknown = min(np.uint64(own), np.uint64(others))  # Unsigned, -1 comes last.
            sign = (own == np.int64(unknown)) - (others == np.int64(unknown))
            along, against = along + (sign >= 0), against + (sign <= 0)
            channel = unknowns[unknown].channel
            if sign and (row.top == 0 or channel >= 3 + 3 * row.top):
                screw = screws[channel]
                slope = dot(vector(screw), moment) + dot((screw[3], screw[4], screw[5]), force)
                row.slopes[terms], row.unknowns[terms] = sign * slope, unknown
                terms += 1
        row.terms, row.active = terms, 0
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
