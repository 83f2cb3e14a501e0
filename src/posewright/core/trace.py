"""What a body is asked to do at every frame: the dense kind of `Intent`, from capture or from a gait."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.clip import Marker
from posewright.core.signals import runs

Side = Literal["left", "right"]


@dataclass(frozen=True)
class Footfall:
    """Frames in which one foot bears weight. The foot's wanted pitch says whether on its heel, sole or ball.

    In a cycle, `last` may lie past the trace's end, and then continues from its start.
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


@dataclass(frozen=True, eq=False)
class Trace:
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


def repeated(trace: Trace, times: int) -> Trace:
    """A cycle played several times, each carrying on from where the last one ended."""
    period = trace.frame_count - 1
    lap, frame = np.divmod(np.arange(period * times + 1), period)
    # Whole turns of any joint carry on, and so does the heading.
    gain = np.round((trace.angles[-1] - trace.angles[0]) / (2 * np.pi)) * 2 * np.pi
    gain[0, 1] = turn = trace.angles[-1, 0, 1] - trace.angles[0, 0, 1]
    ground = trace.path[:, 2] + 1j * trace.path[:, 0]  # On the floor, z + ix turns by multiplication.
    spins = np.exp(1j * turn * np.arange(times + 1))
    starts = ground[0] + (np.cumsum(spins) - spins) * (ground[-1] - ground[0])
    places = starts[lap] + spins[lap] * (ground[frame] - ground[0])
    sides: tuple[Side, ...] = ("left", "right")
    parts = dict.fromkeys(rest.part for rest in trace.rests)
    return replace(
        trace,
        angles=trace.angles[frame] + lap[:, None, None] * gain,
        path=np.stack([places.imag, trace.path[frame, 1], places.real], axis=1),
        footfalls=tuple(Footfall(side, *span) for side in sides for span in runs(trace.bearing(side)[frame])),
        rests=tuple(Rest(part, *span) for part in parts for span in runs(trace.resting(part)[frame])),
        markers=tuple(
            replace(marker, start=marker.start + k * trace.seconds, end=marker.end + k * trace.seconds)
            for k in range(times)
            for marker in trace.markers
        ),
    )
