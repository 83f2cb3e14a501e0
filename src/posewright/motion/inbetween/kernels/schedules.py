"""The search for when each foot is down: rhythms are tried, and the best are improved a frame at a time.

Lengths are in legs and times in frames. The costs are assumptions; the durations are those of CMU's training takes.
"""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Bools, Bools2, Bools3, Floats, Floats1
from posewright.core.jit import ZERO, kernel, subroutine
from posewright.motion.inbetween.kernels.tracks import FOOT, lay_track
from posewright.solve.kernels.records import Records

BODY = np.dtype(  # The course in one frame
    [
        ("hips", "c16"),
        ("ahead", "c16"),  # Unit
        ("heading", "f8"),
        ("speed", "f8"),  # Legs a second
        ("running", "f8"),  # From 0 to 1
        ("reach", "f8"),  # How far from under the hips a foot on the floor may be
        ("burden", "f8"),  # The cost of having a foot up, which is high for one who sits
        ("steps", "f8"),  # How many a person would have taken by now
        ("swing", "f8"),  # How long a foot is up, in steps
        ("flying", "?"),
        ("pushing", "?"),  # Off the floor into a leap, or against it after one
    ]
)

SWING_FRAMES = 11.5
SHORTEST_STANCE = 4
NARROWEST = 0.135  # Between the feet, across the body, as they pass
HEEL_BEHIND = 0.15  # The ball
CREEP = 0.009  # The ends of a foot that stays down may differ by about this.


@subroutine
def _foot_cost(down: Bools, foot: Records, body: Records) -> float:
    last = len(down) - 1
    effort = lay_track(down, foot)
    pace = 0.5 * (body[0].speed + body[last].speed) * 0.3 + 0.7 * body[last // 2].speed
    cost, start, leaping = 160 * effort / (1 + pace) ** 2, 0, 0
    for frame in range(last + 1):
        now, own = body[frame], foot[frame]
        if down[frame]:
            off, stray = own.place - now.hips - 0.03 * now.ahead, own.place - own.home
            beyond = off.real**2 + off.imag**2 - now.reach**2
            twist = abs(own.yaw - own.home_yaw) - 0.4
            cost += 60 * max(beyond, 0) ** 2 + 2 * max(beyond, 0) + 1.5 * max(twist, 0) ** 2 + max(-own.odds, 0)
            across = stray.imag * now.ahead.real - stray.real * now.ahead.imag
            cost += 1.5 * (stray.real**2 + stray.imag**2 + 2 * across * across) / (1 + 4 * now.speed) + 20 * now.flying
        elif not now.flying:
            cost += max(own.odds, 0) + now.burden
            for edge in (0, last):
                cost += 1.2 * down[edge] * max(foot[edge].soonest - abs(frame - edge), 0)
        leaping += now.flying
        if frame < last and down[frame + 1] == down[frame]:
            continue
        length, whole = frame + 1 - start, start > 0 and frame < last
        if down[frame]:
            cost += 1.5 * whole * max(SHORTEST_STANCE + 2 * (1 - now.running) - length, 0) ** 2
            if length > last:
                cost += abs(foot[last].place - foot[0].place) ** 2 / CREEP**2
        elif leaping:
            cost += 0.1 * max(length - leaping - 0.7 * SWING_FRAMES, 0) ** 2
        else:
            off_length = math.log(length / SWING_FRAMES)
            cost += 0.5 + (8 if off_length > 0 else 4 * whole) * off_length**2 + whole * max(6 - length, 0)
            needed = max(foot[0].soonest * (start == 0), foot[last].soonest * (frame == last))
            cost += 0.3 * max(needed - length, 0) ** 2
        start, leaping = frame + 1, 0
    return float(cost)


@subroutine
def _pair_cost(down: Bools, feet: Records, body: Records) -> float:
    cost, aloft, landed, interval, lander = 0.0, 0, -1, 0, -1
    for frame in range(1, down.shape[1]):
        now, left, right = body[frame], down[0, frame], down[1, frame]
        aloft = 0 if left or right or now.flying else aloft + 1
        if aloft and now.pushing:
            cost += 5.0
        elif aloft:
            cost += 1.6 * (1 - now.running) + 0.25 * max(aloft - 3, 0)
        elif left and right:
            cost += 0.35 * now.running
        apart = (feet[0, frame].place - feet[1, frame].place) * now.ahead.conjugate()
        across = apart.imag - HEEL_BEHIND * min(max(feet[0, frame].yaw - feet[1, frame].yaw, 0), 1.5)
        crossed = NARROWEST - across - (0.0 if left and right else 0.09)  # A swinging foot can go round, a little.
        if crossed > 0:
            cost += (3 + 60 * crossed) * crossed / (1 + 16 * apart.real**2)
        for side in range(2):
            if down[side, frame] and not down[side, frame - 1] and not body[frame - 1].flying:
                if interval > 0:  # People keep time.
                    cost += 2 * math.log((frame - landed + 1) / interval) ** 2
                cost += 1.0 * (side == lander)
                landed, interval, lander = frame, (frame - landed + 1) * (landed >= 0), side
    return float(cost)


@subroutine
def _cost(down: Bools, feet: Records, body: Records) -> float:
    own = _foot_cost(down[0], feet[0], body) + _foot_cost(down[1], feet[1], body)
    return own + _pair_cost(down, feet, body)


@subroutine
def _improve(down: Bools, feet: Records, body: Records) -> float:
    """Move each lift and landing by a frame for as long as that lowers the cost, which is returned."""
    last = down.shape[1] - 1
    own, other = _foot_cost(down[0], feet[0], body), _foot_cost(down[1], feet[1], body)
    least = own + other + _pair_cost(down, feet, body)
    for _ in range(8):
        before = least
        for side in range(2):
            mine, foot = down[side], feet[side]
            for frame in range(1, last):
                if mine[frame] != mine[frame - 1] or mine[frame] != mine[frame + 1]:
                    mine[frame] = not mine[frame]
                    trial = _foot_cost(mine, foot, body)
                    total = trial + other + (_pair_cost(down, feet, body) if trial + other < least else 0.0)
                    if total < least:
                        least, own = total, trial
                    else:
                        mine[frame] = not mine[frame]
            lay_track(mine, foot)
            own, other = other, own
        if least > before - 0.02:
            break
    return float(least)


@subroutine
def _beat(down: Bools, body: Records, first: int, end: int, leader: int, count: int, early: float, late: float) -> None:
    """`count` landings by turns, from frame `first` to before `end`.

    early, late: the share of the first swing that is over at the start, and of the last that is still to come.
    """
    since, span = body[first].steps, max(body[end - 1].steps - body[first].steps, 1e-9)
    start, stop = 1 - (1 - early) * body[first].swing, count - late * body[end - 1].swing
    for frame in range(1, down.shape[1] - 1):
        down[0, frame] = down[1, frame] = first <= frame < end
        phase = start + (stop - start) * (body[frame].steps - since) / span
        for landing in range(max(math.ceil(phase), 1), count + 1):
            if landing - phase < body[frame].swing:
                down[(leader + landing - 1) % 2, frame] = False


def find_schedule(suggested: Bools, feet: Records, body: Records, improved: int) -> tuple[Bools, float]:
    """The best schedule (sides, frames) and its cost. `feet` is left with its tracks.

    suggested: a schedule to try too, whose first and last frames are given. improved: how many rhythms are refined.
    """
    best = np.repeat(suggested[None], max(improved, 1) + 1, axis=0)
    chosen, cost = _search(suggested, feet, body, improved, best, np.full(len(best), np.inf), suggested.copy())
    return best[chosen], cost


@kernel
def _search(
    suggested: Bools2,
    feet: Annotated[Records, FOOT, 2],
    body: Annotated[Records, BODY, 1],
    improved: int,
    best: Bools3,
    costs: Floats1,
    trial: Bools2,
) -> tuple[int, float]:
    """Returns which of `best` is chosen, and its cost. The last of them stays the one that was suggested."""
    frames, kept = len(body), len(best) - 1
    first, end = ZERO, frames
    while first < frames - 1 and body[first].flying:
        first += 1
    while end > first + 1 and body[end - 1].flying:
        end -= 1
    costs[kept] = _cost(suggested, feet, body)
    usual = int(body[end - 1].steps - body[first].steps + 0.5)
    for count in range(max(usual - 2, 0), usual + 4 + improved // 4):
        for leader in range(2 if count else 1):
            closer = (leader + count - 1) % 2
            for early in (-0.25, 0.15, 0.45, 0.8):
                for late in (-0.25, 0.2, 0.55, 0.85):
                    if _suits(suggested, ZERO, leader, early, first > 0) and _suits(
                        suggested, frames - 1, closer, late, end < frames
                    ):
                        _beat(trial, body, first, end, leader, count, early, late)
                        _keep(best, costs, trial, _cost(trial, feet, body))
    chosen = 0
    for rank in range(kept + 1):
        if improved and costs[rank] < improved * (min(costs[0], costs[kept]) + 4):
            costs[rank] = _improve(best[rank], feet, body)
        chosen = rank if costs[rank] < costs[chosen] else chosen
    return chosen, _cost(best[chosen], feet, body)


@subroutine
def _suits(given: Bools, frame: int, side: int, share: float, leaping: bool) -> bool:
    """Whether a foot can be that far through its swing at an end. Beside a leap it can."""
    return bool(leaping or (share < 0 if given[0, frame] and given[1, frame] else share > 0 and not given[side, frame]))


@subroutine
def _keep(best: Bools, costs: Floats, trial: Bools, cost: float) -> None:
    for rank in range(len(costs) - 1):
        if cost == costs[rank]:
            return
        if cost < costs[rank]:
            for lower in range(len(costs) - 2, rank, -1):
                _copy(best[lower], best[lower - 1])
                costs[lower] = costs[lower - 1]
            _copy(best[rank], trial)
            costs[rank] = cost
            return


@subroutine
def _copy(into: Bools, schedule: Bools) -> None:
    for frame in range(schedule.shape[1]):
        into[0, frame], into[1, frame] = schedule[0, frame], schedule[1, frame]
