"""One phase while its frames are being planned."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from posewright.core.arrays import Floats
from posewright.solve.body.body_model import BodyModel
from posewright.solve.body.kinematic_tree import HEADING
from posewright.solve.kernels.records import Records
from posewright.solve.keyframes.draft import Key
from posewright.solve.keyframes.timing import Curve, smoothstep
from posewright.solve.plan import ContactInterval, Hold


@dataclass(eq=False)
class Span:
    body: BodyModel
    first: int  # The frame of the key before
    blocks: Floats  # As `PropLayout.blocks`
    before: Key
    after: Key
    curve: Curve
    seconds: float
    times: Floats  # (frames,), from just after 0 to 1
    progress: Floats  # (frames,), the curve's
    reference: Floats  # (frames, CHANNELS)
    margins: Floats  # (2, frames, links), as a `MotionPlan` has them
    detours: Floats  # (frames, CHANNELS), added to `reference` once the limbs have been timed

    free_limbs: Sequence[str] = ()  # Those that no support leads all the way
    contacts: list[ContactInterval] = field(default_factory=list)
    holds: list[Hold] = field(default_factory=list)
    hops: bool = False
    climbs: bool = False
    tasks: Records = None  # (frames, tracks) of TASK
    stiffness: Floats = field(init=False)  # (CHANNELS,)

    @property
    def turning(self) -> Floats:
        """(frames,): how far the body has come round, from 0 to 1. If it does not turn, that is its `progress`."""
        first, last = self.before.heading, self.after.heading
        turns = abs(last - first) > 0.2 and not (any(self.curve.rolls) or self.before.twist or self.after.twist)
        return np.asarray((self.reference[:, HEADING] - first) / (last - first)) if turns else self.progress

    def retimed(self, start: float, end: float) -> Floats:
        """For each frame, the time on the curve of a part that must do all its moving between two times."""
        share = np.minimum(np.maximum((self.times - start) / (end - start), 0), 1)
        if end - start > 0.8:
            return share
        # In a hurry, the gentlest pace serves better than the phase's own.
        return np.interp(smoothstep(share), self.curve.progress(_FINE) + 1e-9 * _FINE, _FINE)


_FINE = np.linspace(0, 1, 201)
