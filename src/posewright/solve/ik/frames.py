"""The frame solver: one bounded least-squares problem a frame, started from the frame before."""

from typing import NamedTuple

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import FIRST_FINGER, INDEX
from posewright.core.jit import lean_kernel, subroutine
from posewright.solve.environment.queries import Ground
from posewright.solve.ik.least_squares import differentiate, find_step, row_cost
from posewright.solve.ik.obstacles import BLOCK, FLOOR, capsule_rows, ground_rows, solid_rows
from posewright.solve.ik.tasks import goal_rows
from posewright.solve.kernels.kinematics import HINGES_A_LINK, place_links, place_rolls
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import store, times, vector

CONVERGED = 7e-3  # Radians or metres. The error left is of the order of its square...
CLOSELY = 7e-4  # ...but a key is held for long, and what rolling leaves unsolved adds up.
TOLERATED_DEPTH = 0.001  # Metres
HELD_WEIGHT = 60.0
HOLDING = 50.0  # A goal of this weight ties its arm to the world.
MIDDLE_FINGERS = (INDEX["middle1_left"], INDEX["middle1_right"])
STUCK = 0.003  # Metres
LONGEST_STEP = 0.3
LONGEST_GUESS = 0.1
TOLERATED_RISE = 0.5  # In the cost. A good step along a curved constraint raises it a little, for one round.
MOMENTUM = 0.45  # How much of a correction's last change is expected again; about critical damping.


class Problem(NamedTuple):
    """A body in its scenery, with the space to work in."""

    hinges: Records
    rolls: Records
    probes: Records
    patches: Records  # Fingers' last
    finger_patches: int
    held_probes: Records
    held_patches: Records
    wrists: Ints  # (2,), links
    hand_length: float
    members: Ints  # The patches of each region, one region after another
    capsules: Records
    pairs: Records
    ground: Ground
    blocks: Floats  # (blocks, 6), low and high corners
    yielding: Ints  # (links,): for a link of an arm, the arm's top; else 0
    chains: Ints
    lower: Floats  # (CHANNELS,)
    upper: Floats
    unknowns: Records
    rows: Records
    placed: Floats
    before: Floats
    screws: Floats
    ends: Floats
    hessian: Floats  # This and the next from `equation_space`
    factor: Floats


@subroutine
def _list_rows(problem: Problem, pose: Floats, goals: Records, clearance: Floats, slack: Floats) -> int:
    p = problem
    place_links(p.hinges, pose, 0, FIRST_FINGER, p.placed, p.screws)
    place_rolls(p.hinges, p.rolls, pose, p.placed)
    fingers_matter = (
        len(p.blocks) + len(p.held_patches) + len(p.ground.grid.normals) > 0
        or min(p.placed[p.wrists[0], 1], p.placed[p.wrists[1], 1]) < p.ground.floor + p.hand_length
    )
    for index in range(len(goals)):
        goal = goals[index]
        fingers_matter |= (goal.link == p.wrists[0] or goal.link == p.wrists[1]) and goal.rest + goal.friction > 0
    patches = len(p.patches)
    if fingers_matter:
        place_links(p.hinges, pose, FIRST_FINGER, len(p.hinges) // HINGES_A_LINK, p.placed, p.screws)
    else:
        patches -= p.finger_patches
        for finger in MIDDLE_FINGERS:  # They carry capsules.
            place_links(p.hinges, pose, finger, finger + 2, p.placed, p.screws)
    count = solid_rows(p.probes, p.patches[:patches], p.ground.floor, p.blocks, clearance, p.placed, p.rows, 0)
    count = ground_rows(p.probes, p.patches[:patches], p.ground, clearance, p.placed, p.rows, count)
    own = count
    count = solid_rows(p.held_probes, p.held_patches, p.ground.floor, p.blocks, clearance, p.placed, p.rows, count)
    count = ground_rows(p.held_probes, p.held_patches, p.ground, clearance, p.placed, p.rows, count)
    for index in range(own, count):  # An arm keeps what it carries off the floor; it bears no weight.
        row = p.rows[index]
        row.other, row.top, row.weight = BLOCK, p.yielding[row.link], HELD_WEIGHT
    count = capsule_rows(p.capsules, p.pairs, slack, p.placed, p.ends, p.rows, count)
    return goal_rows(goals, p.probes, p.patches, p.members, p.placed, p.before, p.rows, count)


@subroutine
def _leave_to_limbs(rows: Records, count: int, yielding: Ints, goals: Records) -> bool:
    """A free arm that meets an obstacle gives way by itself. Returns whether one is still inside."""
    stuck, held = False, 0
    for index in range(len(goals)):
        goal = goals[index]
        if goal.top == 0 and goal.across + goal.rest > HOLDING:
            held |= 1 << yielding[goal.link]
    for index in range(count):
        row = rows[index]
        arm, other_arm = yielding[row.link], yielding[row.other] if row.other >= 0 else 0
        if row.one_sided and row.top == 0 and (arm > 0) != (other_arm > 0) and not held >> (arm + other_arm) & 1:
            if other_arm > 0:
                row.link = row.other
                store(row.force, times(vector(row.force), -1.0))
                store(row.moment, times(vector(row.moment), -1.0))
            row.other, row.top = (BLOCK if row.other >= 0 else row.other), arm + other_arm
            stuck |= row.error < -STUCK
    return stuck


@subroutine
def _pull_to_wanted(
    p: Problem, pose: Floats, want: Floats, stiffness: Floats, history: Floats, smoothing: float, damping: float
) -> float:
    """Start the normal equations with the wanted pose, smoothness and the ranges. Returns the cost of the first two."""
    cost = 0.0
    for k in range(len(p.unknowns)):
        unknown = p.unknowns[k]
        c = unknown.channel
        expected = history[1, c] + MOMENTUM * (history[1, c] - history[2, c])
        off, weight = want[c] + expected * smoothing / (1 + smoothing) - pose[c], stiffness[c] * (1 + smoothing)
        unknown.pull, unknown.stiffness = weight * off, weight + damping
        unknown.low, unknown.high = min(p.lower[c], want[c]) - pose[c], max(p.upper[c], want[c]) - pose[c]
        cost += weight * off * off
    return cost


@subroutine
def _sunk(rows: Records, count: int, clearance: Floats) -> float:
    """Metres by which the body is deeper in the floor than is tolerated."""
    depth = 0.0
    for index in range(count):
        row = rows[index]
        if row.one_sided and row.other == FLOOR:
            depth = max(depth, -row.error - clearance[row.link] - TOLERATED_DEPTH)
    return depth


@subroutine
def _take_step(unknowns: Records, pose: Floats, share: float) -> bool:
    """Returns whether the step turned back on the one before, which had then overshot."""
    agreement = 0.0
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        pose[unknown.channel] += share * unknown.step
        agreement += unknown.step * unknown.last_step
        unknown.last_step = unknown.step
    return agreement < 0


@subroutine
def _fall_back(unknowns: Records, pose: Floats, kept: float) -> None:
    """Go back toward the best pose so far, keeping a share of the way from it."""
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        pose[unknown.channel] = unknown.best + kept * (pose[unknown.channel] - unknown.best)


@lean_kernel
def solve_frames(
    problem: Problem,
    wanted: Floats,
    stiffness: Floats,
    goals: Records,
    clearance: Floats,
    slack: Floats,
    history: Floats,
    smoothing: float,
    softness: float,
    rounds: int,
    poses: Floats,
) -> int:
    """Fill `poses` (frames, CHANNELS) with the poses nearest to `wanted` that meet the goals and clear the obstacles.

    stiffness: (CHANNELS,), the cost of leaving the wanted pose.
    goals: (frames, goals). clearance and slack: (frames, links), metres.
    history: (3, CHANNELS): the last pose, and the last two corrections to the wanted pose. It is kept up to date.
    smoothing: the cost of changing a correction, as a multiple of the stiffness.
    softness: the first round's share of the residuals' weight; starting softly finds the nearer solution.
    With no rounds, it only lists the rows. Returns how many rows the last pose had.
    """
    p, unknowns, count = problem, problem.unknowns, 0
    for frame in range(len(wanted)):
        pose, want = poses[frame], wanted[frame]
        rubs = False
        for index in range(goals.shape[1]):
            rubs |= goals[frame, index].friction > 0
        if rubs:
            place_links(p.hinges, history[0], 0, len(p.hinges) // HINGES_A_LINK, p.before, p.screws[:0])
            place_rolls(p.hinges, p.rolls, history[0], p.before)
        for channel in range(len(want)):
            pose[channel] = want[channel]
        for k in range(len(unknowns)):
            c = unknowns[k].channel
            guess = want[c] + history[1, c] + min(max(history[1, c] - history[2, c], -LONGEST_GUESS), LONGEST_GUESS)
            pose[c] = min(max(guess, min(p.lower[c], want[c])), max(p.upper[c], want[c]))
            unknowns[k].last_step = 0.0

        scale, damping, least_cost, limbs_alone = softness, 0.0, np.inf, True
        for done in range(rounds + 1):
            count = _list_rows(p, pose, goals[frame], clearance[frame], slack[frame])
            if rounds == 0:
                break
            cost = _pull_to_wanted(p, pose, want, stiffness, history, smoothing, damping) + row_cost(p.rows, count)
            if cost <= least_cost or scale < 1:
                least_cost = cost if scale == 1 else np.inf
                for k in range(len(unknowns)):
                    unknowns[k].best = pose[unknowns[k].channel]
            elif done == rounds or cost > 1.3 * least_cost + TOLERATED_RISE:
                _fall_back(unknowns, pose, 0.0 if done == rounds else 0.3)
                damping = 3 * damping + 2
                continue
            if done == rounds:
                break
            stuck = limbs_alone and _leave_to_limbs(p.rows, count, p.yielding, goals[frame])
            differentiate(p.rows, count, scale, p.chains, p.screws, unknowns)
            largest = find_step(p.rows, count, unknowns, p.hessian, p.factor)
            overshot = _take_step(unknowns, pose, min(1.0, LONGEST_STEP / (largest + 1e-12)))
            settled = largest * min(1 + damping, 5.0) < (CLOSELY if rubs or softness < 1 else CONVERGED) and scale == 1
            if stuck and (settled or done >= rounds // 3):
                limbs_alone = False
            elif settled:
                break
            damping = 3 * damping + 0.5 if overshot and scale == 1 else damping / 2
            scale = min(1.0, 4.1 * scale)

        if rounds > 0 and (done == rounds or _sunk(p.rows, count, clearance[frame]) > 0):
            # Whatever else has to give, nothing is left in the floor.
            count = _list_rows(p, pose, goals[frame], clearance[frame], slack[frame])
            pose[1] += _sunk(p.rows, count, clearance[frame])
        for channel in range(len(want)):
            history[0, channel], history[2, channel] = pose[channel], history[1, channel]
            history[1, channel] = pose[channel] - want[channel]
            if done == rounds > 0:  # An unfinished solve is no trend to follow.
                history[2, channel] = history[1, channel]
    return count


@lean_kernel
def measure_intrusions(
    problem: Problem, poses: Floats, no_goals: Records, no_margin: Floats, weights: Floats, depths: Floats
) -> None:
    """Raise `depths` (poses, links) to how deep each link is in anything.

    weights: (3,), what a metre counts for in a prop, in the floor and in the body.
    """
    for frame in range(len(poses)):
        for index in range(_list_rows(problem, poses[frame], no_goals, no_margin, no_margin)):
            row = problem.rows[index]
            depth = -row.error * weights[0 if row.other == BLOCK else 1 if row.other == FLOOR else 2]
            for link in (row.link, row.other):
                if link >= 0:
                    depths[frame, link] = max(depths[frame, link], depth)
