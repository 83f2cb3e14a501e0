"""The frames that are ready to be shown: a generated span, or a clip."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.euler import wrapped
from posewright.core.filters import fading
from posewright.scene.actor import Reel
from posewright.solve.body.kinematic_tree import HEADING
from posewright.solve.body.placing import carried, place_of, set_down

CHUNK = 20  # Frames of a clip that are made ready at once
JOINING_FRAMES = 10
SEAMLESS = 0.03  # Metres or radians


@dataclass(frozen=True, eq=False)
class Span:
    poses: Floats  # (frames, CHANNELS)
    bearing: Bools  # (frames, sides)


class ClipPlayer:
    """Plays a reel on from a pose that is at, or near to, its frame `start`."""

    def __init__(self, reel: Reel, history: Floats, loop: bool, start: int = 0) -> None:
        self._reel, self._loop, self._shown = reel, loop, min(start, len(reel.poses) - 2)
        self._poses = set_down(reel.poses, place_of(history[-1]), history[-1, HEADING], self._shown)
        self._joining: Floats | None = history[-2:]

    def move(self, shift: complex) -> None:
        """Along the floor, by z + ix. It must have given a span."""
        self._poses = carried(self._poses, 0, shift)

    def preview(self, frames: int) -> Span:
        """The next frames of a loop, which are still to be played afterwards."""
        twin, spans = copy(self), list[Span]()
        while sum(len(span.poses) for span in spans) < frames and (span := twin.next_span()):
            spans.append(span)
        poses, bearing = (np.concatenate([getattr(span, name) for span in spans]) for name in ("poses", "bearing"))
        return Span(poses[:frames], bearing[:frames])

    def next_span(self) -> Span | None:
        """None once it has ended."""
        if self._shown == len(self._poses) - 1:
            if not self._loop:
                return None
            last = self._poses[-2:]
            self._poses = set_down(self._reel.poses, place_of(last[1]), last[1, HEADING])
            self._shown, self._joining = 0, last
        frames = slice(self._shown, min(self._shown + CHUNK + 1, len(self._poses)))
        poses, self._shown = carried(self._poses[frames], 0, 0), frames.stop - 1
        if self._joining is not None:  # Whatever differs at the join fades.
            (before, last), self._joining = self._joining, None
            off = last - poses[0]
            off[3:] = wrapped(off[3:])
            # A pose that is the clip's own was reached at the clip's rate, and a correction would only drag the feet.
            rate = (last - before - (poses[1] - poses[0])) * (np.abs(off).max() > SEAMLESS)
            poses += fading(len(poses), JOINING_FRAMES).T @ np.array([off, rate])
        return Span(poses[1:], self._reel.bearing[frames][1:])
