"""Find where a motion cannot be performed, and balance it there, a window at a time."""

from dataclasses import replace

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.signals import blur, distances, nearness, runs
from posewright.solve.balance.contacts import Contacts
from posewright.solve.balance.mechanics import Plant
from posewright.solve.balance.solids import WORLD
from posewright.solve.balance.trajectory import OVERLAP, Trajectory, settled, shortfalls
from posewright.solve.kernels.records import Records

# Assumptions.
LOWEST_RATE = 25.0  # Frames a second. A faster motion is balanced on every nth frame, at no less than this.
REACH_SECONDS = 1.2  # A body falls in a third of this, so nothing that it does earlier or later helps.
LONGEST_FLIGHT = 1.0  # Seconds. A body that has no contact for longer is borne by something unseen.
BRIEF_SECONDS = 0.05  # What a frame lacks is averaged over this long, so that a single jolt starts nothing.
EASING_SECONDS = 0.4  # Before and after an overlap
SPRING = 0.35  # Radians by which a straight knee is bent, about a flight
FIRM_ROOT = 100.0  # Times its usual stiffness
AT_REST = 0.15  # Radians or legs a second
_WINDOW, _RUN_ON = 300, 15  # Frames that are solved at once, and those after them that are solved again
_RESTING = 3  # Frames that are added where a motion starts or ends at rest
_NONE = np.arange(0)


def balanced(plant: Plant, poses: Floats, fps: float, contacts: Contacts, kept: Ints = _NONE) -> Floats:
    """Poses (frames, channels) with the same timing and contacts. Far from any fault they are as they were given.

    kept: frames that stay as they are.
    """
    stride = max(int(fps / LOWEST_RATE), 1)
    if len(poses) <= 3 * stride:
        return poses
    moving = np.abs(poses[[1, -1]] - poses[[0, -2]]).max(axis=1) * fps > AT_REST
    before, after = _RESTING * ~(moving | np.isin([0, len(poses) - 1], kept))
    frames, rate = np.pad(np.arange(0, len(poses), stride), (before, after), "edge"), fps / stride
    pinned, still = (np.abs(frames[:, None] - kept) < stride).sum(axis=1) > 0, np.diff(frames, prepend=-1) == 0
    knots, solved, changed = poses[frames], poses[frames], np.zeros(len(frames), bool)
    for first in range(0, len(frames), _WINDOW):
        span = slice(max(first - 2, 0), first + _WINDOW + 2 * round(REACH_SECONDS * rate))
        fixed = pinned[span] | (np.arange(len(frames))[span] < first)
        changed[span] |= _balance(plant, knots[span], solved[span], contacts.at(frames[span]), rate, fixed, still[span])
        if span.stop >= len(frames):
            break
    own = slice(before, len(frames) - after)
    if stride == 1:
        return np.asarray(solved[own])
    from scipy.interpolate import CubicSpline  # Slow to import

    changed = np.interp(np.arange(len(poses)), frames[own], changed[own]) > 0
    changed[kept], result = False, poses.copy()
    result[changed] += CubicSpline(frames[own], (solved - knots)[own])(np.flatnonzero(changed))
    return held(plant, poses, result, changed, fps, contacts)


def held(plant: Plant, given: Floats, poses: Floats, free: Bools, fps: float, contacts: Contacts) -> Floats:
    """The nearest poses that have their contacts and no overlap, on the free frames. given: a range stretches to it."""
    poses = np.clip(poses, np.minimum(plant.lower, given), np.maximum(plant.upper, given))
    for first, last in runs(free):
        for start in range(first, last + 1, _WINDOW):
            frames = np.arange(max(start - 2, 0), min(start + _WINDOW + _RUN_ON, last + 3, len(poses)))
            fixed = (frames < start) | (frames > last)
            poses[frames] = settled(plant, contacts.at(frames), fps, fixed, poses[frames])
    return poses


def overlaps(plant: Plant, poses: Floats) -> Records:
    """Of GAP: wherever a machine is in itself or in a prop."""
    found = []
    for first in range(0, len(poses), _WINDOW):
        found.append(plant.solids.gaps(plant.body.tree.place(poses[first : first + _WINDOW]), -OVERLAP))
        found[-1]["frame"] += first
    return np.concatenate(found)


def cleared(plant: Plant, poses: Floats, fps: float, contacts: Contacts) -> Floats:
    """With a machine's overlaps undone. A link that is in a prop, other than a foot, is let go, with the seat."""
    found, faulty, caught = overlaps(plant, poses), contacts.moved.sum(axis=1) > 0, np.zeros_like(contacts.bears)
    (one, other), reach = plant.solids.links_of(found), EASING_SECONDS * fps
    for at, link in enumerate(contacts.links.tolist()):
        own = ((one == link) | (link in plant.seat)) & (other == WORLD) & ~np.isin(one, plant.feet)
        caught[found["frame"][own], at] = True
        caught[:, at] = nearness(caught[:, at], reach / 2) > 0
    faulty[found["frame"]] = True
    return held(plant, poses, poses, nearness(faulty, reach) > 0, fps, contacts.without(caught))


def _balance(
    plant: Plant,
    reference: Floats,
    poses: Floats,
    contacts: Contacts,
    fps: float,
    fixed: Bools,
    still: Bools,
) -> Bools:
    """Change one window of `poses` wherever that is needed. Returns the frames that were free to change."""
    explained = np.ones(len(poses), bool)
    for first, last in runs(contacts.bears.sum(axis=1) == 0):
        explained[first : last + 1] = last - first < LONGEST_FLIGHT * fps and last - first + 1 < len(poses)
    explained[[0, -1]] = False
    faulty = contacts.moved.any(axis=1) | (poses != reference).any(axis=1) & fixed
    if not (np.minimum(*distances(faulty)) < REACH_SECONDS * fps).all():
        faulty |= explained & (blur(shortfalls(plant, reference, contacts, fps), BRIEF_SECONDS * fps) > plant.tolerance)
    near = np.minimum(*distances(faulty)) < REACH_SECONDS * fps
    free = near & ~fixed
    for first, last in runs(near):
        span = slice(max(first - 2, 0), last + 3)
        if len(poses[span]) > 2:
            trajectory = Trajectory(plant, own := contacts.at(span), fps, ~free[span])
            sprung = _springing(plant, reference[span], own, fps) * free[span, None]
            solved = trajectory.balanced(reference[span], sprung, poses[span] + sprung, explained[span], still[span])
            solved = _within_leeway(plant, poses[span], solved)
            poses[span] = settled(_with_firm_root(plant), own, fps, ~free[span], solved)
    return free


def _with_firm_root(plant: Plant) -> Plant:
    """What little is left after balancing is for the limbs to mend. To move the root would undo the balance."""
    root = np.arange(len(plant.stiffness)) < 3 + plant.body.tree.links["end"][0]
    return replace(plant, stiffness=plant.stiffness * np.where(root, FIRM_ROOT, 1))


def _springing(plant: Plant, poses: Floats, contacts: Contacts, fps: float) -> Floats:
    """The change that keeps its knees bent about a flight. A straight one can neither push off nor take a landing."""
    knees = np.abs(plant.crouches).argmax(axis=1)
    rising = plant.crouches[range(len(knees)), knees] > 0
    bends = np.abs(poses[:, knees] - np.where(rising, plant.lower[knees], plant.upper[knees]))
    shares = nearness(contacts.bears.sum(axis=1) == 0, EASING_SECONDS * fps)
    return np.asarray(shares[:, None] * SPRING * np.exp(-bends / SPRING) @ plant.crouches)


def _within_leeway(plant: Plant, given: Floats, solved: Floats) -> Floats:
    if np.isinf(plant.leeway):
        return solved
    before, after = (plant.body.tree.place(each)[..., :3] for each in (given, solved))
    excess = max(float(np.linalg.norm(after - before, axis=2).max()) / plant.leeway, 1)
    return given + (solved - given) / excess**2
