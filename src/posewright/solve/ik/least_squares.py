"""One Gauss-Newton step from a list of residuals, within the bounds and on the right side of every obstacle."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.jit import inlined, subroutine
from posewright.solve.ik.equations import add_residual, arrange, eliminate, join
from posewright.solve.ik.problem import Equations, Jacobian
from posewright.solve.ik.residuals import CENTRE_OF_MASS
from posewright.solve.ik.simd import add_row, address
from posewright.solve.kernels.kinematics import point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import Vector, cross, vector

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
def _power(twists: Floats, k: int | np.uint64, force: Vector, moment: Vector) -> float:
    turning = twists[k, 0] * moment[0] + twists[k, 1] * moment[1] + twists[k, 2] * moment[2]
    return float(turning + twists[k, 3] * force[0] + twists[k, 4] * force[1] + twists[k, 5] * force[2])


@inlined
def _toggle(
    jacobian: Jacobian, unknowns: Records, paths: Ints, hessian: Floats, residual: Records, scale: float
) -> None:
    """Put a residual into the normal equations, or take it out."""
    masses, mass_centres, placed, screws, chains, lengths, slopes = jacobian
    zeros = address(hessian, len(unknowns))
    columns = unknowns[residual.last].column if residual.last >= 0 else np.uint64(0)
    add_row(np.intp(slopes.ctypes.data), zeros, zeros, columns, 0.0)
    slopes[0, 0], whole = -residual.error, residual.link == CENTRE_OF_MASS
    for part in range(len(masses) if whole else 2):  # Each link with a mass, or the residual's own two
        link, other, share = residual.link, max(residual.other, -1), 1.0
        force, moment = vector(residual.force), vector(residual.moment)
        if whole:
            link, other, share = part, -1, masses[part]
            moment = cross(point(placed, part, vector(mass_centres[part])), force)
        elif part:
            link, other, share = other, link, -1.0
        own, others, length = chains[link], chains[other], lengths[link]
        for back in range(length):  # Unknowns that move both links change nothing between them.
            place = np.uint64(length - 1 - back)
            k = np.uint64(own[place])
            if own[place] == others[place] or unknowns[k].link < residual.top:
                break
            slopes[0, unknowns[k].column] += share * _power(screws, k, force, moment)
    error = max(-residual.error if residual.one_sided else abs(residual.error), 1e-30)
    weight = scale * min(residual.weight**2, (residual.most or residual.weight) / error)
    add_residual(slopes, -weight if residual.active else weight, paths[residual.last], np.int64(columns), hessian)
    residual.active = 1 - residual.active


@inlined
def _gap_after_step(unknowns: Records, tips: Ints, twists: Floats, residual: Records) -> float:
    force, moment, tip = vector(residual.force), vector(residual.moment), tips[residual.link]
    still = tip if residual.top else tips[residual.other]  # An arm that gives way alone does so to the world.
    while residual.top and still >= 0 and unknowns[still].link >= residual.top:
        still = unknowns[still].parent
    return float(residual.error + _power(twists, tip, force, moment) - _power(twists, still, force, moment))


@inlined
def find_step(
    jacobian: Jacobian, equations: Equations, residuals: Records, count: int, scale: float, damping: float
) -> float:
    """Set each unknown's step. Returns the largest. scale: of the residuals' cost.

    Bounds and one-sided residuals act only while the step presses on them, which takes a few rounds to find out.
    """
    unknowns, tips, twists, paths, hessian, factor = equations
    masses, screws, settled = jacobian.masses, jacobian.screws, False
    for k in range(len(unknowns)):
        unknowns[k].above, unknowns[k].stiffness = unknowns[k].parent, unknowns[k].stiffness + damping
    for index in range(count):
        residual = residuals[index]
        residual.last, residual.active = join(unknowns, tips[residual.link], tips[residual.other]), 0
        for link in range(len(masses) if residual.link == CENTRE_OF_MASS else 0):
            residual.last = join(unknowns, residual.last, tips[link])
    arrange(unknowns, paths, hessian)
    for done in range(ACTIVE_SET_ROUNDS):
        for index in range(count):
            residual, acts = residuals[index], True
            if residual.one_sided:
                gap = _gap_after_step(unknowns, tips, twists, residual) if done else residual.error
                acts = gap < (-10 * NEGLIGIBLE if done and not residual.active else 0)
            if acts != residual.active:
                _toggle(jacobian, unknowns, paths, hessian, residual, scale)
                settled = False
        if settled:
            break
        eliminate(unknowns, paths, hessian, factor)
        settled = True
        for k in range(len(unknowns)):
            unknown = unknowns[k]
            inherited = address(twists, unknown.parent if unknown.parent >= 0 else len(unknowns))
            add_row(address(twists, k), inherited, address(screws, k), np.uint64(0), unknown.step)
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
