"""How high a take's level floor is, and when the feet and other parts are on it.

Lengths are in legs, and speeds in legs a second. A step is the movement from one frame to the next.
"""

from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.euler import swing
from posewright.core.humanoid import SIDES
from posewright.core.signals import blur, runs
from posewright.motion.retarget.take import FEET, Hull, Take, lowest_skin, speeds_of

RATE = 30.0  # Contacts are found at this many frames a second, whatever the source's rate and the result's.

# Assumptions, set on CMU's walks, runs and jumps. Capture is noisier the faster the body goes.
TOUCH_HEIGHT, SKIN_TOUCH = 0.06, 0.035  # Of a guessed sole, and of a source's own skin
REST_SPEED, REST_SHARE = 0.2, 0.15  # A foot slower than this, plus this share of the hips' speed, is surely planted...
SLIP_SPEED, SLIP_SHARE = 0.4, 0.25  # ...and stays so until it is faster than this.
LONGEST_DRIFT = 0.09  # A planted foot that creeps further than this takes a small step instead.
LONGEST_HOVER = 0.45  # Seconds. A body that is unsupported for longer, and does not fall, is on something else.
HIGHEST_HOVER = 0.2
FASTEST_SLIP = 1.0  # Beyond most of the hips' own speed. Feet that go faster are carried along, as in a dodge.
SKID = 1.5
SLOWEST_FALL = 1.5  # Legs a second squared; gravity is about 11.
THICKEST_TRUNK = 0.6  # A level trunk that keeps still at up to this height, on no limbs, is a stout one on the floor.
SLOWEST_BELT = 0.15
STEEPEST_SOLE = np.radians(28)  # A foot that is always tilted further is on tiptoe, not badly calibrated.
# For each other part: its joint, how high that may be while it is on the floor, and how fast it may go
_PARTS = {
    **{f"hand_{side}": (f"wrist_{side}", 0.13, 0.45) for side in SIDES},
    **{f"elbow_{side}": (f"elbow_{side}", 0.08, 0.45) for side in SIDES},
    **{f"knee_{side}": (f"knee_{side}", 0.1, 0.5) for side in SIDES},
    **{"pelvis": ("pelvis", 0.2, np.inf), "chest": ("chest", 0.18, np.inf), "head": ("head", 0.15, 0.5)},
}
_UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True, eq=False)
class Ground:
    level: float
    levelling: dict[str, Floats]  # By side: (4,), the turn in a foot's own space that lays its sole flat
    bearing: dict[str, Bools]  # By side: (frames,)
    resting: dict[str, Bools]  # By part


def levelled(take: Take, levelling: dict[str, Floats]) -> Take:
    """The take with its feet, and the toes with them, corrected so that a sole on the floor is flat."""
    turns = dict(take.turns)
    for side, turn in levelling.items():
        for joint in {f"ankle_{side}", f"toe_{side}"} & turns.keys():
            turns[joint] = rotations.multiply(turns[joint], turn)
    return replace(take, turns=turns)


def find_ground(take: Take, sole: Floats, level: float | None = None, skin: tuple[Hull, ...] = ()) -> Ground:
    """sole: (2, 3), the heel and the ball from the ankle. level: the floor's, if known. skin: the source's own."""
    if len(take.hips) == 1:  # A single pose is held.
        take = take.frames([0, 0])
    pace = pace_of(take)
    levelling = {} if skin else {side: _levelling(take, side, pace) for side in SIDES}
    soles, lowest = levelled(take, levelling).soles(sole), lowest_skin(take, skin)
    speeds, heights = speeds_of(soles, take.fps), soles[..., 1]
    if skin:
        heights = heights + (np.array([lowest[foot][:, 1] for foot in FEET]) - heights.min(axis=1))[:, None]
    heights = np.maximum(heights[..., 1:], heights[..., :-1])

    still = speeds < REST_SPEED + REST_SHARE * pace
    if level is None:
        level = _lowest_cluster(heights[still] if still.any() else heights.min(axis=(0, 1)))
        others = np.min([take.places[joint][:, 1] for joint, _, _ in _PARTS.values()], axis=0)
        level = min(level, float(np.percentile(others, 20)))  # The feet of one who sits or lies may never be down.
    low = heights < level + (SKIN_TOUCH if skin else TOUCH_HEIGHT)
    sure, likely = (np.max(low & slow, axis=1) for slow in (still, speeds < SLIP_SPEED + SLIP_SHARE * pace))
    bearing = {side: _bearing(sure[k], likely[k], soles[k], speeds[k] + ~low[k]) for k, side in enumerate(SIDES)}
    resting = _resting(take, level, bearing["left"] | bearing["right"], lowest)
    seated = np.max([resting[part][1:] for part in ("pelvis", "chest")], axis=0)
    _support_the_body(bearing, take, heights.min(axis=1) - level + seated, speeds.min(axis=1))
    if skin:
        bearing = {side: _unskidded(bearing[side], speeds[k].min(axis=0)) for k, side in enumerate(SIDES)}
    return Ground(level, levelling, bearing, resting)


def pace_of(take: Take) -> Floats:
    """(steps,): the hips' speed along the floor."""
    return blur(speeds_of(take.hips * [1, 0, 1], take.fps), 0.1 * take.fps)


def _resting(take: Take, level: float, standing: Bools, skin: dict[str, Floats]) -> dict[str, Bools]:
    """skin: each part's lowest point (frames, 3), if the source has a skin."""
    resting: dict[str, Bools] = {}
    trunk = take.places["neck"] - take.places["pelvis"]
    lying = ~standing & (np.abs(trunk[:, 1]) < 0.4 * np.linalg.norm(trunk, axis=1))
    for part, (joint, highest, fastest) in _PARTS.items():
        places = blur(take.places[joint], 1.0)
        height, speed = places[1:, 1] - level, speeds_of(places, take.fps)
        down = (skin[part][1:, 1] - level < SKIN_TOUCH if skin else height < highest) & (speed < fastest)
        if part in ("pelvis", "chest") and not skin:
            propped = resting["hand_left"] & resting["hand_right"]
            down |= (lying & ~propped)[1:] & (height < THICKEST_TRUNK) & (speed < REST_SPEED)
        resting[part] = _frames(tidy(down, 4, 3))
    return resting


def _lowest_cluster(heights: Floats) -> float:
    lowest = np.percentile(heights, 4)
    return float(np.median(heights[heights <= lowest + TOUCH_HEIGHT]))


def belt_of(take: Take, sole: Floats) -> Floats:
    """(3,): the velocity of a floor that runs under a body on the spot; else zero."""
    if len(take.hips) == 1:
        return np.zeros(3)
    points = take.soles(sole).reshape(4, -1, 3)
    heights = np.maximum(points[:, 1:, 1], points[:, :-1, 1])
    steps = np.diff(points, axis=1)[heights.argmin(axis=0), np.arange(heights.shape[1])]
    spells = np.array_split(heights.min(axis=0), max(round(len(steps) / take.fps / 1.5), 1))  # The floor may drift.
    down = np.concatenate([spell <= np.percentile(spell, 10) + TOUCH_HEIGHT / 2 for spell in spells])
    velocity = take.fps * np.median(steps[down], axis=0) * [1, 0, 1]
    speed, seconds = np.linalg.norm(velocity), len(steps) / take.fps
    on_the_spot = np.linalg.norm(np.ptp(take.hips[:, ::2], axis=0)) < 0.4 * speed * seconds
    stepping = np.mean(heights.argmin(axis=0)[down] < 2)  # The left foot's share
    steady = np.mean(take.fps * steps[down] @ velocity > 0.3 * speed**2) > 0.7 and 0.15 < stepping < 0.85
    return np.asarray(velocity * (speed > SLOWEST_BELT and on_the_spot and steady))


def _levelling(take: Take, side: str, pace: Floats) -> Floats:
    """A rest pose's foot is seldom quite flat. A foot whose ankle is at rest, and as low as it goes, is."""
    ankle, turns = take.places[f"ankle_{side}"], take.turns[f"ankle_{side}"]
    ups = rotations.rotate(rotations.inverse(turns[1:]), _UP)
    still = (speeds_of(ankle, take.fps) < REST_SPEED + REST_SHARE * pace) & (ups[:, 1] > np.cos(STEEPEST_SOLE))
    if not still.any():
        return rotations.IDENTITY
    flat = still & (ankle[1:, 1] <= np.percentile(ankle[1:, 1][still], 20) + TOUCH_HEIGHT / 3)
    return swing(_UP, np.median(ups[flat], axis=0))


def tidy(steps: Bools, shortest: int, gap: int) -> Bools:
    """Close the short gaps, and then drop the short stretches. Those at the take's ends may be of any length."""
    steps = steps.copy()
    for value, longest in ((False, gap), (True, shortest - 1)):
        for first, last in runs(steps == value):
            if last - first < longest and first > 0 and last < len(steps) - 1:
                steps[first : last + 1] = not value
    return steps


def _frames(steps: Bools) -> Bools:
    return np.asarray(np.append(steps, False) | np.insert(steps, 0, False))


def _bearing(sure: Bools, likely: Bools, sole: Floats, speeds: Floats) -> Bools:
    """sure, likely: (steps,). sole: (2, frames, 3). speeds: (2, steps), which tell the point that bears."""
    steps = tidy(likely, 2, 2)
    slips = np.diff(sole, axis=1)[speeds.argmin(axis=0), np.arange(len(steps)), ::2]
    for first, last in runs(steps):
        if not sure[first : last + 1].any():
            steps[first : last + 1] = False
            continue
        drift, since = np.zeros(2), first
        for step in range(first, last - 8):
            drift += slips[step]
            if step > since + 8 and drift @ drift > LONGEST_DRIFT**2:
                steps[step - 3 : step + 3], drift[:], since = False, 0, step + 3
    return _frames(steps)


def _unskidded(bearing: Bools, speeds: Floats) -> Bools:
    """Shorten each footfall while a keyed foot skids at one of its ends. Held there, it would split the legs."""
    bearing = bearing.copy()
    for first, last in runs(bearing):
        while last - first > 2 and max(speeds[first], speeds[last - 1]) > SKID:
            early = speeds[first] > speeds[last - 1]
            bearing[first if early else last] = False
            first, last = first + early, last - (not early)
    return bearing


def _support_the_body(bearing: dict[str, Bools], take: Take, heights: Floats, speeds: Floats) -> None:
    """Hips that do not fall are held up, though keyframed feet may seem to slip. heights, speeds: (sides, steps)."""
    rising, pace = np.diff(take.hips[:, 1]) * take.fps, pace_of(take)
    for first, last in runs(~(bearing["left"] | bearing["right"])):
        if first == 0 or last == len(rising) or not 2 <= last - first <= LONGEST_HOVER * take.fps:
            continue
        gap, seconds = slice(first, last + 1), (last - first + 1) / take.fps
        if (
            rising[first - 1] - rising[last] < SLOWEST_FALL * seconds
            and heights[:, gap].min(axis=0).max() < HIGHEST_HOVER
            and speeds[:, gap].min(axis=0).mean() < FASTEST_SLIP + 0.6 * pace[gap].mean()
        ):
            slower = speeds[:, gap].argmin(axis=0)
            for index, side in enumerate(SIDES):
                bearing[side][gap] = slower == index
                near = slice(max(first - 4, 0), last + 5)
                bearing[side][near] = tidy(bearing[side][near], 2, 3)
