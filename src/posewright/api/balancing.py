"""Make a robot's solved motion one that it could perform: balance it and, if that is allowed, slow it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.hinges import hinge_angles, resampled
from posewright.core.limits import MAX_FRAMES
from posewright.core.ranges import kind_of
from posewright.core.signals import blur, nearness, runs
from posewright.gates.motion.dynamics import FAILS, LIMIT, OVERLOADED, SPAN, excesses
from posewright.gates.subject import Subject
from posewright.motion.pacing import Pace, paced, paced_markers
from posewright.solve.body.limits import limited
from posewright.solve.robots.balancing import balanced_clip, cleared_clip
from posewright.solve.robots.items import carried_along

# Assumptions.
SLOWINGS = (1.2, 1.45, 1.75, 2.1)  # Tried in turn
AROUND_SECONDS, EASE_SECONDS = 0.6, 0.15  # A span is slowed this far beyond its faults, and eases in and out.
PRICE = 0.015  # The share of a span's frames that must be mended for it to be slowed once more
MARGIN = 0.95  # Of what the gate allows, since another tool measures a little differently
MOST_CHANGE, FINISHING = np.radians([10, 1])  # Of a hinge, on average; and the least that a second balancing adds
FLAT_OUT = 0.98  # Of a motor's speed. Balancing asks for less, so a leg that goes this fast has lagged behind its foot.
AIRBORNE_CM = 1.0
# A longer flight has to be higher. So a run's keeps its time, and a leap's is shortened by the slowing.
FLIGHT_SECONDS, FLIGHT_POWERS = (0.1, 0.25), (0.0, -1.0)
_LEG = "hip", "knee", "ankle"


def performable(subject: Subject, kinematic: bool, feasible: bool) -> Subject:
    """Of a robot. kinematic: only take it out of itself. feasible: slow it where nothing else will do."""
    robot = subject.character.robot
    if robot is None or subject.clip.frame_count < 4:
        return subject
    subject = _balanced(subject, cleared_clip)
    if kinematic or not robot.true_size or subject.unseen_support:
        return subject
    best = _balanced(subject)
    if not feasible or _is_sound(_faults(best), best.clip.fps):
        return best
    return _finished(*_slowed_as_needed(subject, best))


def _slowed_as_needed(subject: Subject, balanced: Subject) -> tuple[Subject, Subject]:
    """Before and after it is balanced. balanced: at its own pace."""
    best, faults, count = (subject, balanced), _weighed(_faults(balanced), subject.clip.fps), subject.clip.frame_count
    near = nearness(faults > 0, AROUND_SECONDS * subject.clip.fps) > 0
    spans = [slice(first, last + 1) for first, last in runs(near | (subject.cycles and not subject.brief.keys))]
    # For each span, the cheapest slowing so far. All are tried at once, since they are too far apart to interact.
    costs, chosen = np.array([faults[span].mean() for span in spans]), np.ones(len(spans))
    shown = chosen.copy()
    for step, slowing in enumerate(SLOWINGS, 1):
        # One vain try is forgiven, and any number while the span is far from sound.
        hopeful = (costs > step * PRICE) & ((chosen >= (1, 1, 1, *SLOWINGS)[step]) | (costs > FAILS / 100))
        if not hopeful.any() or count * slowing > MAX_FRAMES:
            break
        slow, pace = _slowed(subject, spans, tried := np.where(hopeful, slowing, chosen))
        faults = _weighed(_faults(trial := _balanced(slow)), slow.clip.fps)
        for index in np.flatnonzero(hopeful):
            own = (pace.sources >= spans[index].start) & (pace.sources < spans[index].stop)
            if (cost := float(faults[own].mean()) + step * PRICE) < costs[index]:
                costs[index], chosen[index] = cost, slowing
        if (chosen == tried).all():
            best, shown = (slow, trial), tried
    return best if (shown == chosen).all() else (slow := _slowed(subject, spans, chosen)[0], _balanced(slow))


def _finished(plain: Subject, balanced: Subject) -> Subject:
    """Steps that overshot were damped, and a fresh start from where they ended often finishes the work."""
    if _is_sound(faults := _faults(balanced), plain.clip.fps) or _change(plain, balanced) > MOST_CHANGE - FINISHING:
        return balanced
    again = _balanced(balanced)
    better = _weighed(_faults(again), plain.clip.fps).sum() < _weighed(faults, plain.clip.fps).sum()
    return again if better and _change(plain, again) < MOST_CHANGE else balanced


def _change(before: Subject, after: Subject) -> float:
    """Radians, on average over a robot's hinges."""
    robot = before.character.robot
    assert robot is not None
    one, other = (hinge_angles(each.clip.skeleton, robot, each.clip.rotations) for each in (before, after))
    return float(np.abs(other - one).mean())


def _balanced(subject: Subject, change: Callable[[Character, Clip, bool], Clip] = balanced_clip) -> Subject:
    clip = change(limited(subject.character, subject.limits), subject.clip, subject.cycles)
    return replace(
        subject, solution=replace(subject.solution, clip=carried_along(subject.character, subject.clip, clip))
    )


def _faults(subject: Subject) -> Bools:
    """(2, frames): those that are unsupported, and those in which a motor lacks the torque, or a leg's the speed."""
    robot, clip = subject.character.robot, subject.clip
    assert robot is not None
    faults = excesses(robot, subject.loads) > MARGIN
    legs = np.concatenate([own for joint, own in robot.joints.items() if kind_of(joint) in _LEG]).astype(int) - 1
    steps = np.diff(hinge_angles(clip.skeleton, robot, clip.rotations)[:, legs], axis=0)
    faults[1, 1:] |= (np.abs(steps) * clip.fps > FLAT_OUT * robot.speeds[legs]).any(axis=1)
    return faults


def _weighed(faults: Bools, fps: float) -> Floats:
    """(frames,), as the gate minds them: it allows fewer that are overloaded, and no long span of either kind."""
    weights = np.maximum(faults[0], LIMIT / OVERLOADED.limit * faults[1])
    for first, last in runs(weights > 0):
        weights[first : last + 1] *= max((last + 1 - first) / fps / SPAN.limit, 1)
    return np.asarray(weights)


def _is_sound(faults: Bools, fps: float) -> bool:
    longest = max((last + 1 - first for first, last in runs(faults[0] | faults[1])), default=0)
    return bool((100 * faults.mean(axis=1) <= (LIMIT, OVERLOADED.limit)).all() and SPAN.holds(longest / fps))


def _slowed(subject: Subject, spans: list[slice], slowings: Floats) -> tuple[Subject, Pace]:
    clip, robot, stretch = subject.clip, subject.character.robot, np.ones(subject.clip.frame_count)
    assert robot is not None
    for span, slowing in zip(spans, slowings, strict=True):
        stretch[span] = slowing
    airborne = np.minimum(subject.support.gaps.min(axis=1), subject.support.holds) > AIRBORNE_CM
    powers = np.ones(clip.frame_count)
    for first, last in runs(airborne):
        powers[first : last + 1] = np.interp((last + 1 - first) / clip.fps, FLIGHT_SECONDS, FLIGHT_POWERS)
    stretch = blur(stretch, EASE_SECONDS * clip.fps) ** blur(powers, 0.02 * clip.fps)
    pace = Pace((stretch[1:] + stretch[:-1]) / 2, subject.solution.key_frames)
    slow = replace(resampled(clip, robot, pace.sources), markers=paced_markers(clip.markers, pace, clip.fps))
    nearest = pace.sources.round()
    stepped = replace(resampled(clip, robot, nearest), items=tuple(item.at(nearest.astype(int)) for item in clip.items))
    slow = carried_along(subject.character, stepped, slow)
    solution = replace(
        subject.solution, clip=slow, angles=pace.of(angles) if len(angles := subject.solution.angles) else angles
    )
    solution = replace(solution, key_frames=pace.frames_of(solution.key_frames))
    times = pace.frames_of(np.array([(span.start, span.stop - 1) for span in spans])) / clip.fps
    slowed = tuple(
        (start, end, (end - start) * clip.fps / (span.stop - 1 - span.start))
        for (start, end), span, slowing in zip(times.tolist(), spans, slowings, strict=True)
        if slowing > 1
    )
    intent = subject.intent and paced(subject.intent, pace)
    return replace(subject, intent=intent, solution=solution, slowed=slowed, sources=pace.sources), pace
