"""Make a robot's solved motion one that it could perform: balance it and, if that is allowed, slow it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.hinges import hinge_angles, resampled
from posewright.core.limits import MAX_FRAMES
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
FINISHING = np.radians(2)  # The most that a second balancing may add to the first one's change, on average
AIRBORNE_CM = 1.0
# A longer flight has to be higher. So a run's is slowed by only this power of the slowing, and a leap's is shortened.
IN_A_STRIDE, IN_A_LEAP, LEAP_SECONDS = 0.3, -1.0, 0.25


def performable(subject: Subject, kinematic: bool, feasible: bool) -> Subject:
    """Of a robot. kinematic: only take it out of itself. feasible: slow it where nothing else will do."""
    robot = subject.character.robot
    if robot is None or subject.clip.frame_count < 4:
        return subject
    subject = _balanced(subject, cleared_clip)
    if kinematic or not robot.true_size or subject.unseen_support:
        return subject
    best = _balanced(subject)
    if not feasible or _is_sound(faults := _faults(best), best.clip.fps):
        return best
    count, fps = subject.clip.frame_count, subject.clip.fps
    near = nearness(faults[0] | faults[1], AROUND_SECONDS * fps) > 0
    spans = [slice(first, last + 1) for first, last in runs(near | (subject.cycles and not subject.brief.keys))]
    # For each span, the cheapest slowing so far. All are tried at once, since they are too far apart to interact.
    costs, chosen = np.array([faults[:, span].any(axis=0).mean() for span in spans]), np.ones(len(spans))
    shown = chosen.copy()
    for step, slowing in enumerate(SLOWINGS, 1):
        # One vain try is forgiven, and any number while the span is far from sound.
        hopeful = (costs > step * PRICE) & ((chosen >= (1, 1, 1, *SLOWINGS)[step]) | (costs > FAILS / 100))
        if not hopeful.any() or count * slowing > MAX_FRAMES:
            break
        tried = np.where(hopeful, slowing, chosen)
        trial, pace = _slowed(subject, spans, tried)
        faulty = _faults(trial).max(axis=0)
        for index in np.flatnonzero(hopeful):
            own = (pace.sources >= spans[index].start) & (pace.sources < spans[index].stop)
            if (cost := float(faulty[own].mean()) + step * PRICE) < costs[index]:
                costs[index], chosen[index] = cost, slowing
        if (chosen == tried).all():
            best, shown = trial, tried
    best = best if (shown == chosen).all() else _slowed(subject, spans, chosen)[0]
    if _is_sound(faults := _faults(best), fps):
        return best
    # Steps that overshot were damped, and a fresh start from where they ended often finishes the work.
    again = _balanced(best)
    before, after = (hinge_angles(each.clip.skeleton, robot, each.clip.rotations) for each in (best, again))
    return again if _faults(again).sum() < faults.sum() and np.abs(after - before).mean() < FINISHING else best


def _balanced(subject: Subject, change: Callable[[Character, Clip, bool], Clip] = balanced_clip) -> Subject:
    clip = change(limited(subject.character, subject.limits), subject.clip, subject.cycles)
    return replace(
        subject, solution=replace(subject.solution, clip=carried_along(subject.character, subject.clip, clip))
    )


def _faults(subject: Subject) -> Bools:
    """(2, frames): those that are unsupported, and those that are overloaded."""
    assert subject.character.robot is not None
    return excesses(subject.character.robot, subject.loads) > MARGIN


def _is_sound(faults: Bools, fps: float) -> bool:
    longest = max((last + 1 - first for first, last in runs(faults[0] | faults[1])), default=0)
    return bool((100 * faults.mean(axis=1) <= (LIMIT, OVERLOADED.limit)).all() and SPAN.holds(longest / fps))


def _slowed(subject: Subject, spans: list[slice], slowings: Floats) -> tuple[Subject, Pace]:
    """And balanced."""
    clip, robot, stretch = subject.clip, subject.character.robot, np.ones(subject.clip.frame_count)
    assert robot is not None
    for span, slowing in zip(spans, slowings, strict=True):
        stretch[span] = slowing
    airborne = np.minimum(subject.support.gaps.min(axis=1), subject.support.holds) > AIRBORNE_CM
    powers = np.ones(clip.frame_count)
    for first, last in runs(airborne):
        powers[first : last + 1] = IN_A_STRIDE if last - first < LEAP_SECONDS * clip.fps else IN_A_LEAP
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
    return _balanced(replace(subject, intent=intent, solution=solution, slowed=slowed)), pace
