"""One bounded Gauss-Newton step from a list of rows."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import subroutine
from posewright.solve.kernels.records import Records

YIELD_ERROR = 0.01  # A row that is further off than this pulls no harder, so one impossible wish cannot wreck the rest.
AT_LIMIT = 1e8
LIMIT_ROUNDS = 6

UNKNOWN = np.dtype(
    [
        ("channel", "i8"),
        ("low", "f8"),  # The least and greatest step that stay in range
        ("high", "f8"),
        ("stiffness", "f8"),
        ("pull", "f8"),  # Minus the cost's gradient
        ("step", "f8"),
        ("last_step", "f8"),
        ("stop", "i8"),  # -1 or 1 while it is held at an end of its range
        ("coupled", "i8"),  # Whether any row depends on it
        ("slope", "f8"),  # Scratch: one row's derivative...
        ("index", "i8"),  # ...and the unknown that it is for
    ]
)


@subroutine
def gather(
    rows: Records, count: int, scale: float, chains: Ints, screws: Floats, unknowns: Records, hessian: Floats
) -> None:
    """Add rows to the normal equations. chains[link] lists the unknowns that move a link, root first, ending in -1."""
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
                unknowns[terms].slope, unknowns[terms].index = (-slope if side else slope), unknown
                if not unknowns[unknown].coupled:
                    unknowns[unknown].coupled = 1
                    for column in range(unknown + 1):
                        hessian[unknown, column] = 0.0
                terms += 1
                position += 1
        weight = scale * row.weight * row.weight
        if row.force[0] != 0 or row.force[1] != 0 or row.force[2] != 0:
            weight *= YIELD_ERROR / max(abs(row.error), YIELD_ERROR)
        for a in range(terms):
            i, weighted = unknowns[a].index, weight * unknowns[a].slope
            unknowns[i].pull -= weighted * row.error
            for b in range(a + 1):
                j = unknowns[b].index
                hessian[max(i, j), min(i, j)] += weighted * unknowns[b].slope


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
            inverse = 1 / factor[k, k]
            for i in range(k):
                if factor[k, i] != 0:
                    share = factor[k, i] * inverse
                    unknowns[i].step -= share * unknowns[k].step
                    for j in range(i + 1):
                        factor[i, j] -= share * factor[k, j]
    for k in range(size):
        step = unknowns[k].step
        if unknowns[k].coupled:
            for i in range(k):
                step -= factor[k, i] * unknowns[i].step
        unknowns[k].step = step / factor[k, k]


@subroutine
def find_step(unknowns: Records, hessian: Floats, factor: Floats) -> float:
    """Set each unknown's step, within its range. Returns the largest."""
    for _ in range(LIMIT_ROUNDS):
        _eliminate(unknowns, hessian, factor)
        settled = True
        for k in range(len(unknowns)):
            unknown = unknowns[k]
            stop = -1 if unknown.step < unknown.low else 1 if unknown.step > unknown.high else 0
            if unknown.coupled and stop != unknown.stop and (stop == 0 or _excess(unknowns, k) > 1e-5):
                unknown.stop, settled = stop, False
        if settled:
            break
    largest = 0.0
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        unknown.step = min(max(unknown.step, unknown.low), unknown.high)
        largest = max(largest, abs(unknown.step))
    return largest


@subroutine
def _excess(unknowns: Records, k: int) -> float:
    return float(max(unknowns[k].low - unknowns[k].step, unknowns[k].step - unknowns[k].high))
