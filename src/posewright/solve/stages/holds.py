"""Read the tracks of the parts that a source holds between its key poses, and lock their contacts. World metres."""

import math
from operator import attrgetter
from typing import Annotated, NamedTuple

import numpy as np

from posewright.core.arrays import Bools, Floats1, Floats2, Ints, Ints1
from posewright.core.humanoid import FIRST_FINGER, JOINTS
from posewright.core.jit import kernel
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.kinematics import HINGE, LINK, PLACEMENT, facing, place_links, point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.vectors import UPWARD, compose, dot, hinge, plus, quaternion, store, times, undo, vector
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.ball_joints import rotation_of, store_rotation, vector_of
from posewright.solve.stages.tracks import TRACK, steady

WIDEST_LAG = math.radians(50)  # An assumption: a planted foot pivots rather than fall further behind the body's turn.

HOLD = np.dtype(  # The fields of a `Hold` that kernels read
    [
        *((name, "i8") for name in ("first", "last", "column", "top", "side")),
        *((name, "f8") for name in ("lift", "turn", "led")),
        ("up", "f8", 3),
        *((name, "?") for name in ("walks", "climbs", "leaps", "on_rod")),
    ],
    align=True,
)
_RECORD = attrgetter(*HOLD.names or ())


class Held(NamedTuple):
    """A plan's holds, and a track for each, from one of its key poses to the other."""

    tracks: Records  # Of TRACK, end to end
    starts: Ints  # (holds + 1,)
    holds: Records  # (holds,) of HOLD
    ends: Records  # (holds, 2) of TASK: at each key pose
    touching: Bools  # (holds, links): those that come to the surface


def read_holds(plan: MotionPlan) -> Held:
    """The tracks have their contacts locked."""
    holds, tree = np.array([*map(_RECORD, plan.holds)], HOLD), plan.body.tree
    ends = np.frombuffer(bytearray().join(each.tasks for each in plan.holds), TASK).reshape(-1, 2)
    starts = np.cumsum([0, *(holds["last"] - holds["first"] + 1)])
    tracks, touching = np.zeros(starts[-1], TRACK), np.zeros((len(holds), len(JOINTS)), bool)
    in_contact, fixed = tracks["in_contact"], tracks["fixed"]
    for hold, start, links in zip(plan.holds, starts.tolist(), touching, strict=False):
        links[hold.touching] = True
        for contact in hold.contacts:
            in_contact[start + contact.first - hold.first : start + contact.last - hold.first + 1] = True
            if contact.settled is not None:
                fixed[start + contact.settled - hold.first] = True
    assert plan.progress is not None
    space = np.empty((len(JOINTS), PLACEMENT)), np.empty(FIRST_FINGER, int)
    _follow(tracks, starts, holds, ends, (tree.links, tree.hinges), plan.reference, plan.progress, space)
    _lock(tracks, starts, holds, ends)
    return Held(tracks, starts, holds, ends, touching)


@kernel
def _follow(
    tracks: Annotated[Records, TRACK, 1],
    starts: Ints1,
    holds: Annotated[Records, HOLD, 1],
    ends: Annotated[Records, TASK, 2],
    tree: tuple[Annotated[Records, LINK, 1], Annotated[Records, HINGE, 1]],
    poses: Floats2,
    progress: Floats1,
    space: tuple[Floats2, Ints1],
) -> None:
    """Give each track the reference's path."""
    (links, hinges), (placed, chain) = tree, space
    for index in range(len(holds)):
        hold, task, track = holds[index], ends[index, 0], tracks[starts[index] : starts[index + 1]]
        top, link = len(chain), task.link
        while link >= 0:
            top -= 1
            chain[top], link = link, links[link].parent
        for frame in range(len(track)):
            step = track[frame]
            place_links(links, hinges, poses[hold.first + frame], chain[top:], placed, placed)
            store(step.path, point(placed, task.link, vector(task.site)))
            store_rotation(step.posed_turn, facing(placed, task.link))
            store(step.up, vector(hold.up))
            step.progress, step.on_path = progress[hold.first + frame] if frame else 0.0, True
        track[0].fixed = track[-1].fixed = True


@kernel
def _lock(
    tracks: Annotated[Records, TRACK, 1],
    starts: Ints1,
    holds: Annotated[Records, HOLD, 1],
    ends: Annotated[Records, TASK, 2],
) -> None:
    """A contact at a key pose has that pose's place. One on the way is under the body, on the lower of the surfaces."""
    for index in range(len(holds)):
        hold, track = holds[index], tracks[starts[index] : starts[index + 1]]
        first, last, up = vector(ends[index, 0].target), vector(ends[index, 1].target), vector(hold.up)
        lower = min(dot(first, up), dot(last, up))
        for frame in range(len(track)):
            step = track[frame]
            place = first if frame == 0 else last if frame == len(track) - 1 else vector(step.path)
            if 0 < frame < len(track) - 1:
                place = plus(place, up, lower - dot(place, up))
            store(step.change, place if step.in_contact else vector(step.path))
            store(step.place, vector(step.change))
        steady(track)
        for frame in range(len(track)):
            step = track[frame]
            store(step.place, plus(vector(step.place), vector(step.change), step.in_contact))
            store(step.change, (step.progress, 0.0, 0.0))
            step.fixed &= frame in (0, len(track) - 1)  # Its heading is always that of mid-stance.
        steady(track)

        # Both ends are turned as the body is at the last, and one in the air does not count.
        before = compose(hinge(UPWARD, hold.turn), quaternion(track[0].posed_turn))
        after = quaternion(track[-1].posed_turn)
        before, after = before if track[0].in_contact else after, after if track[-1].in_contact else before
        change = vector_of(compose(after, undo(before)))
        for frame in range(len(track)):
            step = track[frame]
            if step.in_contact:
                lag = hold.turn * step.change[0]
                yaw = hold.turn * (step.progress - 1) + lag / (1 + (lag / WIDEST_LAG) ** 8) ** 0.125
                blended = compose(rotation_of(times(change, step.progress + step.change[0])), before)
                store_rotation(step.turn, compose(hinge(UPWARD, yaw), blended))
            else:
                store_rotation(step.turn, quaternion(step.posed_turn))
