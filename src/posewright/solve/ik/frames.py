"""The frame solver: one bounded least-squares problem a frame, started from the frame before."""

from typing import Annotated

import numpy as np

from posewright.core.arrays import Floats, Floats1, Floats2, Ints
from posewright.core.jit import ZERO, kernel, subroutine
from posewright.solve.environment.queries import box_distance
from posewright.solve.ik.least_squares import cost_of, find_step
from posewright.solve.ik.obstacles import (
    BLOCK,
    FLOOR,
    TOLERATED_DEPTH,
    capsule_residuals,
    floor_residuals,
    solid_residuals,
)
from posewright.solve.ik.problem import MOST_TASKS, Problem, Tree
from posewright.solve.ik.residuals import CENTRE_OF_MASS
from posewright.solve.ik.tasks import RESIDUALS_A_TASK, TASK, task_residuals
from posewright.solve.kernels.kinematics import mass_centre, origin, place_links, place_rolls
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import store, times, vector

CONVERGED = 7e-3  # Radians or metres. The error left is of the order of its square...
CLOSELY = 7e-4  # ...but a key is held for long, and what rolling leaves unsolved adds up.
HELD_WEIGHT = 60.0
HOLDING = 50.0  # A task of this weight ties its arm to the world.
STUCK = 0.003  # Metres
LONGEST_STEP = 0.3
LONGEST_GUESS = 0.1
TOLERATED_RISE = 0.5  # In the cost. A good step along a curved constraint raises it a little, for one round.
MOMENTUM = 0.45  # How much of a correction's last change is expected again; about critical damping.


@subroutine
def _list_residuals(p: Problem, pose: Floats, tasks: Records, clearance: Floats, slack: Floats) -> int:
    tree, skin, jacobian, _, ground, capsules, pairs, ends, residuals, before, arms, _ = p
    links, hinges, rolls, every_link, main_links, first_follower, reaches = tree
    probes, patches, members, held_probes, held_patches, main_patches, extent = skin
    masses, mass_centres, placed, screws = jacobian.masses, jacobian.mass_centres, jacobian.placed, jacobian.screws
    floor, boxes, has_solids = ground.floor, ground.boxes, len(ground.grid.normals) > 0
    place_links(links, hinges, pose, main_links, placed, screws)
    place_rolls(links, rolls, pose, placed)
    centre, followers_matter = (0.0, 0.0, 0.0), ground.has_mesh or len(held_patches) > 0
    for link in range(first_follower):
        if reaches[link] > 0:
            followers_matter |= placed[link, 1] - floor < reaches[link]
            for box in range(len(boxes)):
                followers_matter |= box_distance(boxes[box], origin(placed, link))[0] < reaches[link]
    for index in range(len(tasks)):
        task = tasks[index]
        followers_matter |= max(task.link, task.anchor) >= first_follower
        for member in range(task.first, task.end if task.rest + task.friction > 0 else 0):
            followers_matter |= members[member] >= main_patches
        if task.link == CENTRE_OF_MASS:
            centre = mass_centre(placed, masses, mass_centres)
    if followers_matter:
        place_links(links, hinges, pose, every_link[first_follower:], placed, screws)

    found, count, own = residuals[: len(residuals) - RESIDUALS_A_TASK * len(tasks)], ZERO, ZERO
    own_patches = patches[: len(patches) if followers_matter else main_patches]
    for held in range(2 if len(held_patches) else 1):
        points, groups = (held_probes, held_patches) if held else (probes, own_patches)
        count = floor_residuals(points, groups, floor, clearance, placed, found, count)
        if has_solids:
            count = solid_residuals(points, groups, ground, extent, clearance, placed, found, count)
        own = own if held else count
    for index in range(own, count):  # An arm keeps what it carries off the floor; it bears no weight.
        residual = found[index]
        residual.other, residual.top, residual.weight = BLOCK, arms[residual.link], HELD_WEIGHT
    count = capsule_residuals(capsules, pairs, slack, placed, ends, found, count)
    return task_residuals(tasks, centre, probes, patches, members, placed, before, residuals, count)


@subroutine
def _place_all(tree: Tree, pose: Floats, placed: Floats, screws: Floats) -> None:
    place_links(tree.links, tree.hinges, pose, tree.every_link, placed, screws)
    place_rolls(tree.links, tree.rolls, pose, placed)


@subroutine
def _is_held(arm: int, arms: Ints, tasks: Records) -> bool:
    held = False
    for index in range(len(tasks)):
        task = tasks[index]
        held |= task.link >= 0 and arms[task.link] == arm and task.top == 0 and task.across + task.rest > HOLDING
    return held


@subroutine
def _leave_to_arms(residuals: Records, count: int, arms: Ints, tasks: Records) -> bool:
    """A free arm that meets an obstacle gives way by itself. Returns whether one is still inside."""
    stuck = False
    for index in range(count):
        residual = residuals[index]
        if not residual.one_sided or residual.top > 0:
            continue
        arm, other_arm = arms[residual.link], arms[residual.other] if residual.other >= 0 else 0
        if (arm > 0) != (other_arm > 0) and not _is_held(arm + other_arm, arms, tasks):
            if other_arm > 0:
                residual.link = residual.other
                store(residual.force, times(vector(residual.force), -1.0))
                store(residual.moment, times(vector(residual.moment), -1.0))
            residual.other, residual.top = (BLOCK if residual.other >= 0 else residual.other), arm + other_arm
            stuck |= residual.error < -STUCK
    return stuck


@subroutine
def _start_frame(unknowns: Records, pose: Floats, reference: Floats, history: Floats, seconds: float) -> None:
    """Set each unknown's bounds, and guess the pose. A range stretches to the reference, and a speed limit does not."""
    for channel in range(len(reference)):
        pose[channel] = reference[channel]
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        c = unknown.channel
        slowest, fastest = history[0, c] - unknown.speed * seconds, history[0, c] + unknown.speed * seconds
        unknown.least = min(max(min(unknown.lower, reference[c]), slowest), fastest)
        unknown.most = min(max(max(unknown.upper, reference[c]), slowest), fastest)
        guess = reference[c] + history[1, c] + min(max(history[1, c] - history[2, c], -LONGEST_GUESS), LONGEST_GUESS)
        pose[c], unknown.last_step = min(max(guess, unknown.least), unknown.most), 0.0


@subroutine
def _pull_to_reference(
    unknowns: Records, pose: Floats, reference: Floats, stiffness: Floats, history: Floats, smoothing: float
) -> float:
    """Start the normal equations with the reference pose, smoothness and the bounds. Returns their cost."""
    cost = 0.0
    for k in range(len(unknowns)):
        unknown = unknowns[k]
        c = unknown.channel
        expected = history[1, c] + MOMENTUM * (history[1, c] - history[2, c])
        off, weight = reference[c] + expected * smoothing / (1 + smoothing) - pose[c], stiffness[c] * (1 + smoothing)
        unknown.pull, unknown.stiffness = weight * off, weight
        unknown.low, unknown.high = unknown.least - pose[c], unknown.most - pose[c]
        cost += weight * off * off
    return cost


@subroutine
def _sunk(residuals: Records, count: int, clearance: Floats) -> float:
    """Metres by which the body is deeper in the floor than is tolerated."""
    depth = 0.0
    for index in range(count):
        residual = residuals[index]
        if residual.one_sided and residual.other == FLOOR:
            depth = max(depth, -residual.error - clearance[residual.link] - TOLERATED_DEPTH)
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


@subroutine
def _raise_depths(residuals: Records, count: int, weights: Floats, depths: Floats) -> None:
    for index in range(count):
        residual = residuals[index]
        depth = -residual.error * weights[0 if residual.other == BLOCK else 1 if residual.other == FLOOR else 2]
        depths[residual.link] = max(depths[residual.link], depth)
        if residual.other >= 0:
            depths[residual.other] = max(depths[residual.other], depth)


@kernel
def solve_frames(
    p: Problem,
    references: Floats2,
    weights: Floats1,
    tasks: Annotated[Records, TASK, 2],
    clearance: Floats2,
    slack: Floats2,
    history: Floats2,
    seconds: float,
    smoothing: float,
    softness: float,
    rounds: int,
    results: Floats2,
) -> int:
    """Fill `results` with poses, as `FrameSolver.frames` says. Returns the last pose's count of residuals.

    weights: the stiffness. seconds: of a frame. rounds: the most for a frame.
    softness: the first round's share of the residuals' weight; starting softly finds the nearer solution.

    With no rounds it measures the references, as `FrameSolver.depths` says: `weights` (3,) are then those of a prop,
    the floor and the body, and `results` are depths. A kernel for that alone would compile the residuals again.
    """
    tree, jacobian, equations, before, arms, floats = p.tree, p.jacobian, p.equations, p.before, p.arms, p.floats
    unknowns, residuals, screws, count = equations.unknowns, p.residuals, jacobian.screws, ZERO
    if tasks.shape[1] > MOST_TASKS:
        raise ValueError("a frame has more than MOST_TASKS tasks")
    for frame in range(len(references)):
        reference, own_tasks, own_clearance = references[frame], tasks[frame], clearance[frame]
        pose, rubs = results[frame] if rounds else reference, False
        for index in range(len(own_tasks)):
            rubs |= own_tasks[index].friction > 0
        if rubs:
            _place_all(tree, history[0], before, screws)
        if rounds:
            _start_frame(unknowns, pose, reference, history, seconds)

        scale, damping, least_cost, arms_alone, unfinished, lifts = softness, 0.0, np.inf, True, False, False
        for done in range(rounds + 2):
            count = _list_residuals(p, pose, own_tasks, own_clearance, slack[frame])
            if lifts or not rounds:
                break
            cost = _pull_to_reference(unknowns, pose, reference, weights, history, smoothing) + cost_of(
                residuals, count
            )
            unfinished = done == rounds
            if cost <= least_cost or scale < 1:
                least_cost = cost if scale == 1 else np.inf
                for k in range(len(unknowns)):
                    unknowns[k].best = pose[unknowns[k].channel]
            elif unfinished or cost > 1.3 * least_cost + TOLERATED_RISE:
                _fall_back(unknowns, pose, 0.0 if unfinished else 0.3)
                damping = 3 * damping + 2
                if not unfinished:
                    continue
            if not unfinished:
                stuck = arms_alone and _leave_to_arms(residuals, count, arms, own_tasks)
                largest = find_step(jacobian, equations, residuals, count, scale, damping)
                overshot = _take_step(unknowns, pose, min(1.0, LONGEST_STEP / (largest + 1e-12)))
                enough = CLOSELY if rubs or softness < 1 else CONVERGED
                settled = largest * min(1 + damping, 5.0) < enough and scale == 1
                arms_alone &= not (stuck and (settled or done >= rounds // 3))
                damping = 3 * damping + 0.5 if overshot and scale == 1 else damping / 2
                scale = min(1.0, 4.1 * scale)
                if stuck or not settled:
                    continue
            lifts = floats and (unfinished or _sunk(residuals, count, own_clearance) > 0)
            if not lifts:
                break

        if not rounds:
            _raise_depths(residuals, count, weights, results[frame])
            continue
        if lifts:  # Whatever else has to give, nothing is left in the floor.
            pose[1] += _sunk(residuals, count, own_clearance)
        for channel in range(len(reference)):
            history[0, channel], history[2, channel] = pose[channel], history[1, channel]
            history[1, channel] = pose[channel] - reference[channel]
            if unfinished:  # That is no trend to follow.
                history[2, channel] = history[1, channel]
    return count
