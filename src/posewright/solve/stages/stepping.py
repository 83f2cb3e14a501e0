"""Where key poses step, the feet of their holds go through the same stages as a gait's, so that the reference walks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.signals import blur, ease, within
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.kernels.records import Records
from posewright.solve.plan import ACROSS, MotionPlan
from posewright.solve.stages.feet import ANKLE, TOE, legs_of, read_feet, time_feet
from posewright.solve.stages.full_body import EASING_SECONDS
from posewright.solve.stages.holds import Held

SETTLING_SECONDS = 0.085  # An assumption: the blur of what the legs' fit changes


def stepping_spans(plan: MotionPlan, held: Held) -> Iterator[tuple[slice, MotionPlan, Records]]:
    """Each span between key poses in which a foot steps: its frames, a plan for it with fixed ends, and its feet."""
    holds, to_ball = held.holds, legs_of(plan.body).bones[:, 3]
    for first, last in dict.fromkeys(holds[["first", "last"]][holds["walks"]].tolist()):
        span = slice(first, last + 1)
        own = replace(plan, reference=plan.reference[span].copy(), contacts=(), fixed=(True, True))
        feet = read_feet(own)
        for index in np.flatnonzero((holds["first"] == first) & (holds["side"] >= 0)):
            side, track = holds["side"][index], held.tracks[held.starts[index] : held.starts[index + 1]]
            foot, site = feet[side], held.ends["site"][index, 0]
            foot["turn"] = rotations.multiply(track["turn"], rotations.about(ACROSS, -own.reference[:, TOE[side]]))
            toes = track["place"] - rotations.rotate(track["turn"], site)
            foot["place"] = foot["path"] = toes - rotations.rotate(foot["turn"], to_ball[side] - site)
            foot["in_contact"], foot["on_path"] = track["in_contact"], holds["walks"][index]
            heights = track["place"][:, Y]
            foot["level"] = foot["floor"] = heights - track["clearance"] if holds["climbs"][index] else heights.min()
            foot["most_dorsiflexion"] = -plan.body.lower[ANKLE[side]]
        time_feet(own, feet)
        yield span, own, feet


def ease_in(plan: MotionPlan, span: slice, fitted: Floats) -> None:
    """Move a span of the reference toward fitted poses (frames, CHANNELS).

    Key poses have straight knees, which would snap if they met their feet exactly. Full-body IK does the rest.
    """
    poses, frames = plan.reference[span], np.arange(len(fitted))
    fade = ease(np.minimum(frames, frames[::-1]) / (EASING_SECONDS * plan.fps))[:, None]
    eased = poses + fade * blur(fitted - poses, SETTLING_SECONDS * plan.fps, keep_slope=True)
    poses[:] = within(eased, *plan.widened_ranges(span))
