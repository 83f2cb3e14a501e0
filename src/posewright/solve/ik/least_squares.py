"""One Gauss-Newton step from a list of residuals, within the bounds and on the right side of every obstacle."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.jit import inlined, subroutine
from posewright.solve.ik.equations import add_residual, arrange, eliminate, join
from posewright.solve.ik.problem import Problem
from posewright.solve.ik.residuals import CENTRE_OF_MASS
from posewright.solve.ik.simd import add_row, set_row
from posewright.solve.kernels.kinematics import point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, cross, dot, times, vector

ACTIVE_SET_ROUNDS = 8
NEGLIGIBLE = 1e-5


@subroutine
def cost_of(residuals: Records, count: int) -> float:
    """Squared weighted errors, growing only linearly when large, so that an impossible task cannot wreck the rest."""
    cost = 0.0
    for index in range(count):
        residual = residuals[index]
        error = max(-residual.error, 0.0) if residual.one_sided else abs(residual.error)
        if error * residual.weight > 0:
            pull = min(residual.weight**2 * error, residual.most or residual.weight)
            cost += pull * (2 * error - pull / residual.weight**2)
    return cost


@inlined
def _add_slopes(p: Problem, link: int, other: int, top: int, force: Vector, moment: Vector) -> None:
    """For the unknowns that move a link. Those that move the other too change nothing between them."""
    own, others, length = p.chains[link], p.chains[other], p.lengths[link]
    for back in range(length):
        place = np.uint64(length - 1 - back)
        k = np.uint64(own[place])
        if own[place] == others[place] or p.unknowns[k].link < top:
            break
        p.slopes[0, p.unknowns[k].column] += _power(p.screws, k, force, moment)


@inlined
def _power(twists: Floats, k: int | np.uint64, force: Vector, moment: Vector) -> float:
    turning, drift = (twists[k, 0], twists[k, 1], twists[k, 2]), (twists[k, 3], twists[k, 4], twists[k, 5])
    return dot(turning, moment) + dot(drift, force)


@inlined
def _tip(p: Problem, link: int) -> int:
    """The last unknown that moves a link, or -1."""
    return int(p.chains[link, p.lengths[link] - 1]) if link >= 0 else -1


@inlined
def _toggle(p: Problem, residual: Records, scale: float) -> None:
    """Put a residual into the normal equations, or take it out."""
    columns = np.int64(p.unknowns[residual.last].column) if residual.last >= 0 else 0
    set_row(p.slopes, 0, p.hessian, len(p.unknowns), columns, 1.0)
    link, other, top, p.slopes[0, 0] = residual.link, max(residual.other, -1), residual.top, -residual.error
    force, moment = vector(residual.force), vector(residual.moment)
    _add_slopes(p, link, other, top, force, moment)
    _add_slopes(p, other, link, top, times(force, -1.0), times(moment, -1.0))
    for each in range(len(p.masses) if link == CENTRE_OF_MASS else 0):
        at, share = point(p.placed, each, vector(p.mass_centres[each])), times(force, p.masses[each])
        _add_slopes(p, each, -1, top, share, cross(at, share))
    error = max(-residual.error if residual.one_sided else abs(residual.error), 1e-30)
    weight = scale * min(residual.weight**2, (residual.most or residual.weight) / error)
    add_residual(p.slopes, -weight if residual.active else weight, p.paths[residual.last], int(columns), p.hessian)
    residual.active = 1 - residual.active


@inlined
def _gap_after_step(p: Problem, residual: Records) -> float:
    force, moment, tip = vector(residual.force), vector(residual.moment), _tip(p, residual.link)
    still = tip if residual.top else _tip(p, residual.other)  # An arm that gives way alone does so to the world.
    while residual.top and still >= 0 and p.unknowns[still].link >= residual.top:
        still = p.unknowns[still].parent
    return float(residual.error + _power(p.twists, tip, force, moment) - _power(p.twists, still, force, moment))


@inlined
def find_step(p: Problem, count: int, scale: float, damping: float) -> float:
    """Set each unknown's step. Returns the largest. scale: of the residuals' cost.

    Bounds and one-sided residuals act only while the step presses on them, which takes a few rounds to find out.
    """
    unknowns, residuals, settled = p.unknowns, p.residuals, False
    for k in range(len(unknowns)):
        unknowns[k].above, unknowns[k].stiffness = unknowns[k].parent, unknowns[k].stiffness + damping
    for index in range(count):
        residual = residuals[index]
        residual.last, residual.active = join(unknowns, _tip(p, residual.link), _tip(p, residual.other)), 0
        for link in range(len(p.masses) if residual.link == CENTRE_OF_MASS else 0):
            residual.last = join(unknowns, residual.last, _tip(p, link))
    arrange(unknowns, p.paths, p.hessian)
    for done in range(ACTIVE_SET_ROUNDS):
        for index in range(count):
            residual, acts = residuals[index], True
            if residual.one_sided:
                gap = _gap_after_step(p, residual) if done else residual.error
                acts = gap < (-10 * NEGLIGIBLE if done and not residual.active else 0)
            if acts != residual.active:
                _toggle(p, residual, scale)
                settled = False
        if settled:
            break
        eliminate(unknowns, p.paths, p.hessian, p.factor)
        settled = True
        for k in range(len(unknowns)):
            unknown = unknowns[k]
            set_row(p.twists, k, p.twists, unknown.parent if unknown.parent >= 0 else len(unknowns), 0, 1.0)
            add_row(p.twists, k, p.screws, k, 0, unknown.step)
            under, over = unknown.low - unknown.step, unknown.step - unknown.high
            stop = -1 if under > 0 else 1 if over > 0 else 0
            if unknown.coupled and stop != unknown.stop and (stop == 0 or max(under, over) > NEGLIGIBLE):
                unknown.stop, settled = stop, False
    largest = 0.0
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        unknown.step = min(max(unknown.step, unknown.low), unknown.high)
        largest = max(largest, abs(unknown.step))
    return largest
