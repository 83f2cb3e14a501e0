"""The normal equations: symmetric, sparse in the pattern of the body's tree, and kept as their lower triangle.

A set of unknowns is the bits of one integer. Work goes a block of columns at a time, so what lies just above the
diagonal is rubbish, and is never used.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from posewright.core.arrays import Floats
from posewright.core.jit import inlined, subroutine
from posewright.solve.ik.simd import LANES, add_lanes, set_lanes
from posewright.solve.kernels.records import Records

MOST_UNKNOWNS = 60
AT_LIMIT = 1e8


def equation_space(unknowns: int) -> Floats:
    """Working space for a `hessian` or a `factor`. The matrix is followed by a row of scratch and one of zeros."""
    assert unknowns <= MOST_UNKNOWNS
    return np.zeros((unknowns + 2, unknowns + -unknowns % LANES))


@subroutine
def _first(bits: int) -> tuple[int, int]:
    """The first unknown of a set, and the set without it."""
    return trailing_zeros(bits) & 63, bits & (bits - 1)


@subroutine
def _first_block(bits: int) -> tuple[int, int]:
    """The start of the first block of columns that holds any of a set, and the set without that block."""
    column = trailing_zeros(bits) & (64 - LANES)
    return column, bits & ~(((1 << LANES) - 1) << column)


@inlined
def clear(unknowns: Records, hessian: Floats) -> None:
    """Take all rows out."""
    zeros = len(unknowns) + 1
    for k in range(len(unknowns)):
        columns, unknowns[k].coupled = unknowns[k].coupled, 0
        while columns:
            column, columns = _first_block(columns)
            set_lanes(hessian, k, hessian, zeros, column, 1.0)


@inlined
def toggle(row: Records, unknowns: Records, hessian: Floats) -> None:
    """Put a row into the equations, or take it out. Its unknowns are in rising order."""
    weight, row.active = (-row.weight if row.active else row.weight), 1 - row.active
    scratch, columns, first = len(unknowns), 0, 0
    for a in range(row.terms):
        i, weighted = row.unknowns[a], weight * row.slopes[a]
        columns |= 1 << i
        unknowns[i].coupled |= columns
        unknowns[i].pull -= weighted * row.error
        hessian[scratch, i] = weighted
    while columns:
        column, columns = _first_block(columns)
        while row.unknowns[first] < column:
            first += 1
        for a in range(first, row.terms):
            add_lanes(hessian, row.unknowns[np.uint64(a)], hessian, scratch, column, row.slopes[np.uint64(a)])
        set_lanes(hessian, scratch, hessian, scratch + 1, column, 1.0)


@subroutine
def eliminate(unknowns: Records, hessian: Floats, factor: Floats) -> None:
    """Solve for the step. Leaves are eliminated first, so the zeros between limbs stay zeros and are never visited."""
    size = len(unknowns)
    for k in range(size):
        unknown = unknowns[k]
        unknown.filled, unknown.step, unknown.pivot = unknown.coupled & ~(1 << k), unknown.pull, unknown.stiffness
        if unknown.coupled:
            for column in range(0, k + 1, LANES):
                set_lanes(factor, k, hessian, k, column, 1.0)
            if unknown.stop:
                unknown.pivot += AT_LIMIT
                unknown.step += AT_LIMIT * (unknown.low if unknown.stop < 0 else unknown.high)
    for back in range(size):
        k = (size - 1 - back) & 63
        unknown = unknowns[k]
        unknown.pivot = inverse = 1 / (unknown.pivot + (factor[k, k] if unknown.coupled else 0.0))
        step, columns = unknown.step, unknown.filled
        neighbours = columns
        while neighbours:
            i, neighbours = _first(neighbours)
            unknowns[i].filled |= columns & ((1 << i) - 1)
            unknowns[i].step -= factor[k, i] * inverse * step
        while columns:
            neighbours = columns
            column, columns = _first_block(columns)
            while neighbours:
                i, neighbours = _first(neighbours)
                add_lanes(factor, i, factor, k, column, -inverse * factor[k, i])
    for k in range(size):
        step, neighbours = unknowns[k].step, unknowns[k].filled
        while neighbours:
            i, neighbours = _first(neighbours)
            step -= factor[k, i] * unknowns[i].step
        unknowns[k].step = step * unknowns[k].pivot
