"""Tracks: what the stages know, in each frame, of a part that comes to a surface and leaves it. World metres, radians.

A kernel takes several tracks laid end to end, with the index at which each starts and the last one ends.
"""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Ints, Ints1
from posewright.core.jit import kernel, subroutine
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import plus, store, times, vector

LIFT_SECONDS = 1 / 30  # An assumption: a part rises clear of its surface in this time, before it moves along.

TRACK = np.dtype(
    [
        ("in_contact", "?"),  # It bears weight, or is rising from its surface or coming down to it.
        ("fixed", "?"),  # The reference has it where it belongs.
        ("on_path", "?"),  # In the air it keeps to `path`. Otherwise it hangs from its hip, as the reference has it.
        ("since", "f8"),  # Frames since it was in contact or fixed, and until it next is; or infinite
        ("until", "f8"),
        ("progress", "f8"),  # From 0 at its first frame to 1 at its last
        ("rise", "f8"),  # 0 while it bears weight, growing to 1 as it rises clear
        ("given", "f8", 2),  # How far a fixed first frame still rules this one, and a fixed last frame
        ("posed_turn", "f8", 4),  # As the reference has it
        ("path", "f8", 3),  # Of its site, such as an ankle, before its contacts are locked
        ("place", "f8", 3),  # Where the site is to be
        ("turn", "f8", 4),  # And how the part is to be turned
        ("up", "f8", 3),  # The way that it leaves its surface. The next three are measured along that.
        ("depth", "f8"),  # From the site down to its lowest skin
        ("floor", "f8"),  # The height that it must clear in the air...
        ("clearance", "f8"),  # ...and by how much
        ("change", "f8", 3),  # Working space
        # The rest are only for a foot. This and the next seven are as the reference has its leg now.
        ("hip", "f8", 3),
        ("thigh", "f8", 4),
        ("shin", "f8", 4),
        ("posed", "f8", 3),  # The ankle
        ("dorsiflexion", "f8"),
        ("mean", "f8"),  # The leg's length squared is mean + swing * cos(the knee's angle - straight).
        ("swing", "f8"),
        ("straight", "f8"),
        ("most_dorsiflexion", "f8"),
        ("normal", "f8", 3),  # Of the plane that it stands on, which is blended through its swings
        ("level", "f8"),  # Of that plane, along its normal
        ("rolls", "f8"),  # 1 where that bears its ball, and 0 where the ball overhangs, so that the heel stays down
        ("upright", "f8"),  # 0 while the trunk is on the ground, when no knee bends to clear that
        ("pitch", "f8"),  # From its plane, positive with the heel up
        ("knee", "f8"),  # Its angle before the pelvis is fitted...
        ("knees", "f8", 2),  # ...the least and most that it may become...
        ("heels", "f8", 2),  # ...the same of the foot's further pitch over its ball...
        ("lever", "f8", 3),  # ...and how a radian of that moves the ankle
    ],
    align=True,
)


def end_to_end(tracks: Records) -> tuple[Records, Ints]:
    """A view of tracks of one length (tracks, frames), as the kernels take them."""
    return tracks.reshape(-1), np.arange(0, tracks.size + 1, tracks.shape[1])


@kernel
def time_tracks(tracks: Annotated[Records, TRACK, 1], starts: Ints1, lifting: float, settling: float) -> None:
    """Fill in how far each frame is from contacts and from fixed frames. lifting, settling: in frames."""
    for index in range(len(starts) - 1):
        track = tracks[starts[index] : starts[index + 1]]
        last = len(track) - 1
        since = until = landed = leaves = math.inf
        for frame in range(last + 1):
            step = track[frame]
            step.since = since = 0.0 if step.in_contact or step.fixed else since + 1
            landed = landed + 1 if step.in_contact else 0.0
            step.rise = 1 - landed / (2 * lifting)  # It lands softly: a straight leg cannot follow a sudden drop.
            fading = min(settling, max(last, 1))
            step.given[0] = track[0].fixed * (1 - eased(frame / fading))
            step.given[1] = track[last].fixed * (1 - eased((last - frame) / fading))
        for frame in range(last, -1, -1):
            step = track[frame]
            step.until = until = 0.0 if step.since == 0 else until + 1
            leaves = leaves + 1 if step.in_contact else 0.0
            step.rise = max(max(step.rise, 1 - leaves / lifting), 0.0)


@subroutine
def steady(track: Records) -> None:
    """Turn each `change` from a value into what would make that the same throughout its contact; in the air, zero.

    The contact's value is its mean, or that of its fixed frame. Between two fixed frames it goes with `progress`.
    """
    first = 0
    while first < len(track):
        end, mean, head, tail = first, (0.0, 0.0, 0.0), len(track), first
        while end < len(track) and track[end].in_contact:
            if track[end].fixed:
                head, tail = min(head, end), end
            end, mean = end + 1, plus(mean, vector(track[end].change), 1.0)
        start, way = times(mean, 1 / max(end - first, 1)), (0.0, 0.0, 0.0)
        if head < end:
            start = vector(track[head].change)
            way = plus(vector(track[tail].change), start, -1.0)
        for frame in range(first, end):
            value = plus(start, way, track[frame].progress)
            store(track[frame].change, plus(value, vector(track[frame].change), -1.0))
        if end < len(track):
            store(track[end].change, (0.0, 0.0, 0.0))
        first = end + 1


@subroutine
def bridge(track: Records, reach: float) -> None:
    """Ease `change` through the air, leaving and landing at the rate that it has there. It fades in `reach` frames."""
    for frame in range(len(track)):
        step, total = track[frame], (0.0, 0.0, 0.0)
        for apart, way in ((step.since, -1), (step.until, 1)):
            if 0 < apart < math.inf:
                edge, gap = track[frame + way * int(apart)], step.since + step.until
                inner = track[min(max(frame + way * int(apart + 1), 0), len(track) - 1)]
                coast = inner.in_contact * apart * max(1 - apart / min(gap, reach / 3), 0.0) ** 2
                total = plus(total, vector(edge.change), 1 - eased(apart / min(gap, reach)) + coast)
                total = plus(total, vector(inner.change), -coast)
        if step.since > 0:
            store(step.change, total)
