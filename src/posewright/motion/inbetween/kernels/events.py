"""How near each frame is to a foot's lifts and landings."""

import math

from posewright.core.arrays import Bools1, Floats, Floats1, Floats2
from posewright.core.jit import kernel, subroutine

EVENT_FRAMES = 3.5  # How long before and after a lift or a landing it is felt


@subroutine
def _feel(time: float, lands: bool, felt: Floats) -> None:
    for frame in range(felt.shape[1]):
        apart = (frame - time) / EVENT_FRAMES
        near = math.exp(-0.5 * apart * apart)
        felt[1 - lands, frame] += near
        felt[3 - lands, frame] += near * apart


@kernel
def feel_events(down: Bools1, usual: Floats1, felt: Floats2) -> None:
    """Add to `felt` (4, frames): the nearness of landings and of lifts, and then the same signed by their side.

    usual: (ends,), the frames that the span which each end cuts is taken to last; 0 if it goes on for ever.
    """
    last, first_seen, last_seen = len(down) - 1, len(down) + 0.0, len(down) + 0.0
    for frame in range(last):
        if down[frame] != down[frame + 1]:
            _feel(frame + 0.5, not down[frame], felt)
            first_seen, last_seen = min(first_seen, frame + 0.5), last - frame - 0.5
    if usual[0]:
        _feel(-max(usual[0] - first_seen, 0.5), down[0], felt)
    if usual[1]:
        _feel(last + max(usual[1] - last_seen, 0.5), not down[last], felt)
