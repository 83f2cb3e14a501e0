"""Penetration over time, as one reading for each step."""

from collections.abc import Iterator

from posewright.core.arrays import Floats
from posewright.core.report import Reading
from posewright.gates.subject import Subject

_NOTICED_CM = 0.005


def deepest_in_each_step(subject: Subject, depths: Floats, place: str, advice: str) -> Iterator[Reading]:
    """depths: (frames, regions), centimetres. place: words such as `below the floor`."""
    by_frame = depths.max(axis=1)
    worst: dict[int, int] = {}  # By step, a frame
    for frame in (frame for frame in subject.frames if by_frame[frame] > _NOTICED_CM):
        step = subject.step_at(frame)
        if step not in worst or by_frame[frame] > by_frame[worst[step]]:
            worst[step] = frame
    for frame in worst.values():
        region, depth = subject.skin.regions[int(depths[frame].argmax())], float(by_frame[frame])
        line, where = subject.locate(frame)
        yield Reading(region, depth, frame, line, f"{region} goes {depth:.1f} cm {place} {where}", advice)
