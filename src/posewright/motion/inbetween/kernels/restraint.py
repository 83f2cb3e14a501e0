"""Soft limits on the angles of figures (frames, columns), which leave the first and last frames as they are."""

import math

from posewright.core.arrays import Floats, Floats2, Ints1
from posewright.core.jit import kernel, subroutine
from posewright.solve.kernels.easing import eased

# Assumptions, in radians and frames.
TOES_OUT, TOES_IN = 0.75, 0.5  # A foot that would be turned further from the hips pivots with them.
HEAD_FOLLOWS = 0.45  # The share of the trunk's sway that tilts the head
CARRYING_ON = 6  # For this long at an end, the head's own motion goes on.


@subroutine
def _sway(figures: Floats, frame: int, column: int) -> float:
    """From the plain way between the ends."""
    first, last = figures[0, column], figures[-1, column]
    return float(figures[frame, column] - first - eased(frame / (len(figures) - 1)) * (last - first))


@kernel
def limit_sway(figures: Floats2, columns: Ints1, most: float) -> None:
    for frame in range(1, len(figures) - 1):
        for column in columns:
            sway = _sway(figures, frame, column)
            figures[frame, column] += most * math.tanh(sway / most) - sway


@kernel
def steady_head(figures: Floats2, trunk: Ints1, neck: Ints1, most: float) -> None:
    """trunk, neck: their joints' columns about one axis. most: of the neck's own sway."""
    last = len(figures) - 1
    for frame in range(1, last):
        tilt, inside = 0.0, eased(min(frame, last - frame) / CARRYING_ON)
        for column in trunk:
            tilt += _sway(figures, frame, column)
        for column in neck:
            sway = _sway(figures, frame, column)
            steadied = (HEAD_FOLLOWS - 1) * tilt / len(neck) + most * math.tanh(sway / most)
            figures[frame, column] += inside * (steadied - sway)


@subroutine
def _excess(outwards: float) -> float:
    return float(outwards - outwards / (1 + (outwards / (TOES_OUT if outwards > 0 else TOES_IN)) ** 6) ** (1 / 6))


@kernel
def untwist(figures: Floats2, yaws: Ints1) -> None:
    """yaws: the columns of the hips' and of each foot's. An end's own excess is allowed."""
    last = len(figures) - 1
    for side in range(2):
        column, sign = yaws[1 + side], 1 - 2 * side
        first_excess = _excess(sign * (figures[0, column] - figures[0, yaws[0]]))
        last_excess = _excess(sign * (figures[last, column] - figures[last, yaws[0]]))
        for frame in range(1, last):
            excess = _excess(sign * (figures[frame, column] - figures[frame, yaws[0]]))
            given = first_excess + eased(frame / last) * (last_excess - first_excess)
            figures[frame, column] -= sign * (excess - min(max(excess, min(given, 0)), max(given, 0)))
