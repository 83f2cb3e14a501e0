"""What a body is asked to do at every frame, from capture or from a gait."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.clip import Marker
from posewright.core.keyframes import Contact
from posewright.core.signals import runs

Side = Literal["left", "right"]


@dataclass(frozen=True)
class Footfall:
    """Frames in which one foot bears weight. The foot's wanted pitch says whether on its heel, sole or ball.

    In a cycle, `last` may lie past the dense motion's end, and then continues from its start.
    """

    side: Side
    first: int
    last: int  # Inclusive


@dataclass(frozen=True)
class Rest:
    """Frames in which another part is on the floor."""

    part: str  # hand_left, elbow_left, knee_left and their right twins; pelvis, chest, head
    first: int
    last: int  # Inclusive


@dataclass(frozen=True)
class Checkpoint:
    """Contacts with the floor that a document asks for at one frame. The solver says how near each came."""

    frame: int
    contacts: tuple[Contact, ...]


@dataclass(frozen=True, eq=False)
class Interpretation:
    """What was taken for granted in reading a clip's file, so that a gate can doubt it."""

    places: Mapping[str, Floats]  # By joint: (3,), where the bone that was taken for it lies at rest
    guessed_rest: Mapping[str, float]  # By joint of the back and neck: the degrees of its turn in a guessed rest pose
    authored: bool  # It is an animator's, so it keeps its file's floor and origin.


@dataclass(frozen=True, eq=False)
class DenseMotion:
    """Motion in humanoid space, for no character in particular. Frame i is at i / fps seconds.

    Lengths are in legs: one leg is the height of the hip joints above the floor in the reference stance. Clavicles
    that are left at zero follow the arms.
    """

    name: str
    fps: float
    angles: Floats  # (frames, joints, 3), radians, as `core.humanoid` defines them; unwrapped over time
    path: Floats  # (frames, 3), legs: the point midway between the hip joints. The floor is y = 0.
    footfalls: tuple[Footfall, ...] = ()
    cycle: bool = False  # The last frame is the first again, displaced along the floor and turned about Y.
    markers: tuple[Marker, ...] = ()
    rests: tuple[Rest, ...] = ()
    treadmill: bool = False  # Its source ran on the spot. `path` has the travel that its feet imply.
    checkpoints: tuple[Checkpoint, ...] = ()
    interpretation: Interpretation | None = None  # If it is from a clip's file

    @property
    def frame_count(self) -> int:
        return len(self.angles)

    @property
    def seconds(self) -> float:
        return (self.frame_count - 1) / self.fps

    def bearing(self, side: str) -> Bools:
        """(frames,): whether a foot bears weight."""
        return self._during([fall for fall in self.footfalls if fall.side == side])

    def resting(self, part: str) -> Bools:
        """(frames,): whether another part is on the floor."""
        return self._during([rest for rest in self.rests if rest.part == part])

    def _during(self, spans: list[Footfall] | list[Rest]) -> Bools:
        period = max(self.frame_count - self.cycle, 1)
        mask = np.zeros(period, bool)
        for span in spans:
            frames = np.arange(span.first, span.last + 1)
            mask[frames % period if self.cycle else frames[(frames >= 0) & (frames < period)]] = True
        return np.resize(mask, self.frame_count)


def footfalls_of(bearing: Bools) -> tuple[Footfall, ...]:
    """bearing: (frames, sides)."""
    return tuple(Footfall(side, *span) for k, side in enumerate(get_args(Side)) for span in runs(bearing[:, k]))


def cut(dense: DenseMotion, kept: range) -> DenseMotion:
    """Some of the frames of a motion that is no cycle, or all of any."""
    first, count, frames = kept.start, len(kept), slice(kept.start, kept.stop)
    start, seconds = first / dense.fps, (count - 1) / dense.fps
    markers = tuple(
        replace(marker, start=max(marker.start - start, 0), end=min(marker.end - start, seconds))
        for marker in dense.markers
        if count == dense.frame_count or (marker.end > start and marker.start < start + seconds)
    )
    if count == dense.frame_count:
        return replace(dense, markers=markers)
    parts = dict.fromkeys(rest.part for rest in dense.rests)
    return replace(
        dense,
        angles=dense.angles[frames],
        path=dense.path[frames],
        footfalls=tuple(Footfall(side, *span) for side in get_args(Side) for span in runs(dense.bearing(side)[frames])),
        markers=markers,
        rests=tuple(Rest(part, *span) for part in parts for span in runs(dense.resting(part)[frames])),
    )


def repeated(dense: DenseMotion, times: int) -> DenseMotion:
    """A cycle played several times, each carrying on from where the last one ended."""
    markers = tuple(
        replace(marker, start=marker.start + lap * dense.seconds, end=marker.end + lap * dense.seconds)
        for lap in range(times)
        for marker in dense.markers
    )
    laps = unrolled(dense, 0, (dense.frame_count - 1) * times)
    return replace(laps, cycle=True, markers=markers, checkpoints=dense.checkpoints)


def unrolled(dense: DenseMotion, first: int, last: int) -> DenseMotion:
    """Frames `first` to `last` of a cycle that goes on for ever, both ways."""
    lap, frame = np.divmod(np.arange(first, last + 1), dense.frame_count - 1)
    # Whole turns of any joint carry on, and so does the heading.
    gain = np.round((dense.angles[-1] - dense.angles[0]) / (2 * np.pi)) * 2 * np.pi
    gain[0, 1] = turn = dense.angles[-1, 0, 1] - dense.angles[0, 0, 1]
    ground = dense.path[:, 2] + 1j * dense.path[:, 0]  # On the floor, z + ix turns by multiplication.
    spin, spins = np.exp(1j * turn), np.exp(1j * turn * lap)
    strides = (spins - 1) / (spin - 1) if abs(spin - 1) > 1e-7 else lap
    places = ground[0] + strides * (ground[-1] - ground[0]) + spins * (ground[frame] - ground[0])
    parts = dict.fromkeys(rest.part for rest in dense.rests)
    return DenseMotion(
        dense.name,
        dense.fps,
        dense.angles[frame] + lap[:, None, None] * gain,
        np.stack([places.imag, dense.path[frame, 1], places.real], axis=1),
        tuple(Footfall(side, *span) for side in get_args(Side) for span in runs(dense.bearing(side)[frame])),
        rests=tuple(Rest(part, *span) for part in parts for span in runs(dense.resting(part)[frame])),
        treadmill=dense.treadmill,
    )
