"""From a clip to a DenseMotion: map its skeleton, find its contacts, trim it and resample it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.clip import Clip
from posewright.core.dense_motion import DenseMotion, Footfall, Interpretation, Rest, Side
from posewright.core.errors import PosewrightError
from posewright.core.euler import to_vector, wrapped
from posewright.core.limits import MAX_MOTION_SECONDS
from posewright.core.looping import require_room
from posewright.core.signals import runs
from posewright.motion.retarget.angles import angles_of
from posewright.motion.retarget.contacts import RATE, find_ground, levelled
from posewright.motion.retarget.resampling import resampled, without_calibration_pose
from posewright.motion.retarget.source_skeleton import SourceSkeleton, source_skeleton_of

# Assumptions: a clip whose last frame is this near to its first is a cycle.
_CLOSED_ANGLE = np.radians(1.5)
_CLOSED_HEIGHT = 0.01  # Legs
_SIDES: tuple[Side, ...] = ("left", "right")


def dense_motion_of(
    clip: Clip, fps: float = 30.0, start: float = 0.0, end: float | None = None, has_floor: bool = False
) -> DenseMotion:
    """The clip from `start` to `end` seconds, beginning over the origin. It may be in any units, with any axis up.

    The floor and the contacts are found in the whole clip. has_floor: its file's zero is meant as the floor.
    """
    start, end = _span(clip, start, end)
    require_room((end - start) * fps, 1)
    clip = without_calibration_pose(clip)
    source_skeleton = source_skeleton_of(clip)
    survey_times = np.arange(np.ceil(clip.seconds * RATE - 1e-6) + 1) / RATE
    take = source_skeleton.take(resampled(clip, survey_times, RATE))
    ground = find_ground(take, source_skeleton.sole)

    cycle = end - start == clip.seconds > 2 / fps and _closes(clip, take.hips, source_skeleton.bones)
    steps = round((end - start) * fps) if cycle else int((end - start) * fps + 1e-6)
    times = np.linspace(start, end, steps + 1) if cycle else start + np.arange(steps + 1) / fps
    surveyed = slice(round(start * RATE), round(start * RATE) + len(times))
    if (
        fps == RATE
        and len(survey_times[surveyed]) == len(times)
        and np.abs(survey_times[surveyed] - times).max() < 1e-6
    ):
        take = take.frames(surveyed)
    else:
        take = source_skeleton.take(resampled(clip, times, fps))
    angles = angles_of(levelled(take, ground.levelling))
    path = take.hips - times[:, None] * ground.belt
    path -= [path[0, 0], ground.level, path[0, 2]]
    if cycle:
        _close(angles, path)

    def spans(mask: Bools) -> list[tuple[int, int]]:
        return runs(np.interp(times * RATE, np.arange(len(mask)), mask) > 0.7)

    return DenseMotion(
        name=clip.name,
        fps=fps,
        angles=angles,
        path=path,
        footfalls=tuple(Footfall(side, *span) for side in _SIDES for span in spans(ground.bearing[side])),
        cycle=cycle,
        markers=tuple(
            replace(marker, start=max(marker.start - start, 0), end=min(marker.end - start, steps / fps), line=None)
            for marker in clip.markers
            if marker.end > start and marker.start < end
        ),
        rests=tuple(Rest(part, *span) for part, mask in ground.resting.items() for span in spans(mask)),
        treadmill=bool(ground.belt.any()),
        interpretation=_interpretation(clip, source_skeleton, ground.level if has_floor else None),
    )


def _interpretation(clip: Clip, source_skeleton: SourceSkeleton, floor: float | None) -> Interpretation:
    rest, places = source_skeleton.rest, source_skeleton.rest.world()[0]
    turns = to_vector(rotations.multiply(rest.rotations, rotations.inverse(clip.skeleton.rotations)))
    back = [joint for joint in ("spine", "chest", "neck", "head") if source_skeleton.guessed]
    guessed = {joint: float(np.degrees(np.linalg.norm(turns[source_skeleton.bones[joint]]))) for joint in back}
    return Interpretation({joint: places[bone] for joint, bone in source_skeleton.bones.items()}, guessed, floor)


def _span(clip: Clip, start: float, end: float | None) -> tuple[float, float]:
    if clip.seconds > MAX_MOTION_SECONDS:
        raise PosewrightError(f"it lasts {clip.seconds:,.0f} s, over the limit of {MAX_MOTION_SECONDS:,.0f}; split it")
    if not (start == 0 or 0 < start < clip.seconds):
        raise PosewrightError(f"it lasts {clip.seconds:.2f} s, so it cannot start at {start:g} s")
    if end is not None and not end > start:
        raise PosewrightError(f"the end, {end:g} s, must come after the start, {start:g} s")
    return start, clip.seconds if end is None else min(end, clip.seconds)


def _closes(clip: Clip, hips: Floats, bones: Mapping[str, int]) -> bool:
    """Whether the clip ends in its first pose, wherever it has gone and whichever way it faces."""
    first, last = clip.rotations[[0, -1]][:, [bone for joint, bone in bones.items() if joint != "pelvis"]]
    alike = np.abs((first * last).sum(axis=1)).min() > np.cos(_CLOSED_ANGLE / 2)
    return bool(alike and abs(hips[-1, 1] - hips[0, 1]) < _CLOSED_HEIGHT)


def _close(angles: Floats, path: Floats) -> None:
    """Spread over a cycle the little by which its end misses its start."""
    pelvis = angles[:, 0]
    if abs(wrapped(pelvis[-1] - pelvis[0])[0]) > np.pi / 2:
        # A cartwheel has brought it round to the other angles of the same rotation. They change back in gimbal lock.
        since = int(np.abs(np.sin(pelvis[:, 2])).argmax())
        pelvis[since:] = np.pi + pelvis[since:] * (1, 1, -1)
    shares, miss = np.linspace(0, 1, len(angles)), wrapped(angles[-1] - angles[0])
    miss[0, 1] *= abs(miss[0, 1]) < _CLOSED_ANGLE  # A greater change of heading is meant.
    angles -= shares[:, None, None] * miss
    gone = path[-1] - path[0]
    path -= shares[:, None] * (gone if np.linalg.norm(gone) < _CLOSED_HEIGHT else gone * [0, 1, 0])
