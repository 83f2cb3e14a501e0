"""The path of a part that is off its surface: lifted, carried through the air and set down."""

import math

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.solve.body.joints import LIMB_CHANNELS, TRUNK_CHANNELS
from posewright.solve.body.kinematic_tree import Y, Z
from posewright.solve.kernels.records import Records
from posewright.solve.keyframes.draft import Key
from posewright.solve.keyframes.headings import blend, point_foot, turning, yaw_change, yaw_of
from posewright.solve.keyframes.schedule import Passage, Swing
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import Support, size_of
from posewright.solve.keyframes.timing import smoothstep
from posewright.solve.plan import FIRM
from posewright.solve.plan import clearance_of as skim

# A part rises before it moves along, and stops before it comes down, so it never scrapes.
LIFT_ACCELERATION = 3.2  # Metres a second squared, halved
LIFT_LEAD = 0.05  # seconds
# Metres for the standard body:
LOW_LIFT = 0.015
STEP_LIFT = 0.055
FIRM_WITHIN = 0.015  # A guide is firm this near to its surface, and lets the limb move freely far from it.
STAND_OFF = 0.05  # Between a palm and the rod that it is about to take
FOOT_ROOM = 0.13  # Between a swinging foot and the standing one
TOUCH_SHARE = 0.15  # Of the way to a touch or from it, over which it takes hold or lets go
SWING_WEIGHT = 12.0
ROLL_GUIDE = 4.0
WIDEST_LAG = math.radians(40)  # A planted foot pivots rather than fall further behind the body's turn.


def guide(span: Span, passage: Passage, goal: Records) -> Floats:
    """Between a surface and the air: along the limb's own path, retimed to its swing."""
    support, scale = passage.support, span.body.scale
    effector, normal = support.effector, support.anchor.normal
    times, own = retime_limb(span, passage)
    placed = span.body.tree.track(own, effector.link)
    turns = placed[:, 7:].reshape(-1, 3, 3)
    way = placed[:, :3] + turns @ support.site - support.spot

    lift = _lift(span, passage, 0, LOW_LIFT * scale)
    height = way @ normal
    to_free_end = smoothstep(4 * (times if passage.lands else 1 - times))
    raised = np.hypot(np.maximum(height, 0), lift * to_free_end) + np.minimum(height, 0) * (1 - to_free_end)
    if support.style == "grip":
        bow = STAND_OFF * scale * np.sin(np.pi * span.curve.progress(times))
        way -= (turns[:, :, Z] + normal / 2) * bow[:, None]  # Behind the rod, and under it
    else:
        way += (raised - height)[:, None] * normal
    goal["target"], goal["face"], goal["bearing"] = support.spot + way, -normal @ turns, turns @ support.axis
    apart = np.linalg.norm(way, axis=1) / (FIRM_WITHIN * scale)
    aloft = lift > 0
    _loosen(goal, support, aloft, to_free_end**2 / (1 + 0.5 * apart**2), SWING_WEIGHT / 2 * (support.style == "grip"))
    if support.style == "sole":  # A foot that its own path takes through the floor would stick there, and then leap.
        least = SWING_WEIGHT * to_free_end * smoothstep(1 - height / (FIRM_WITHIN * scale))
        goal["top"][goal["along"] < least] = effector.root
        goal["along"] = np.maximum(goal["along"], least)
    if support.style == "roll":
        goal["along"] = np.minimum(goal["along"], ROLL_GUIDE)
        goal["friction"] = FIRM * (lift < skim(span.body)) * (apart < 1)
    return lift


def step(span: Span, passage: Passage, goal: Records, others: list[Passage]) -> Floats:
    """From one place to another, in one or more swings, round the body as it travels and turns."""
    support, scale = passage.support, span.body.scale
    first = passage.leaves or _in_air(support, span.before)
    last = passage.lands or _in_air(support, span.after)
    start, end = first.spot, last.spot
    climb, rise = end[Y] - start[Y], span.after.pose[Y] - span.before.pose[Y]
    along, turned, up, lift = np.zeros((4, len(span.times)))
    for index, swing in enumerate(passage.swings):
        lead, share = _lead(span, swing), swing.comes - swing.came
        through = (span.times - swing.start - lead) / (swing.end - swing.start - 2 * lead)
        # Onto a box the foot rises first, and off it the foot comes down last.
        wait = min(max(math.dist(start[::2], end[::2]) / scale, 0.3), 0.42) if passage.leaves and passage.lands else 0.3
        late, early = (wait * (sign * climb > 0.05 * scale) for sign in (1, -1))
        along += share * smoothstep((through - late) / (1 - late - early))
        opens, closes = max(swing.start - lead, 0), min(swing.end + lead, 1)  # A foot may pivot before it lifts.
        turned += share * smoothstep((span.times - opens) / (closes - opens))
        ends_aloft = (not passage.leaves and index == 0) or (not passage.lands and index == len(passage.swings) - 1)
        if ends_aloft or len(passage.swings) == 1:
            up += smoothstep((through - 1.3 * early) / (1 - 1.3 * (late + early)))
        elif passage.leaves and passage.lands:
            up += share * smoothstep(through)
        if passage.leaves and passage.lands and min(abs(climb), abs(rise)) > 0.05 * scale:
            # The hips stay within the lower foot's reach.
            hips = np.interp(smoothstep(through), (0, 1), (span.before.pose[Y], span.after.pose[Y]))
            span.wanted[:, Y], span.climbs = np.minimum(span.wanted[:, Y], hips), True
        height = min(STEP_LIFT * scale, LOW_LIFT * scale + 0.12 * share * size_of(end - start))
        fades = smoothstep(3 * (through if index == 0 and not passage.leaves else 1 - through)) if ends_aloft else 1
        lift += _lift(span, passage, index, height) * fades

    target = _round_the_body(span, start, end, along)
    target[:, Y] = start[Y] + climb * up + lift
    if support.style == "sole":
        _make_room(span, passage, others, target)
        natural = turning(span)
        change = yaw_change(span, first, last)
        lag = change * (turned - natural)
        point_foot(goal, yaw_of(first) + change * natural + lag / (1 + (lag / WIDEST_LAG) ** 4) ** 0.25)
    else:
        goal["bearing"] = blend(first.bearing, last.bearing, along)
    goal["target"], goal["face"] = target, blend(first.face, last.face, along)
    off = lift + (abs(climb) * (1 - up) if not passage.leaves else abs(climb) * up if not passage.lands else 0)
    _loosen(goal, support, off > 0, 1 / (1 + 0.5 * (off / (FIRM_WITHIN * scale)) ** 2) ** 2, SWING_WEIGHT)
    return np.asarray(off)


def approach(span: Span, passage: Passage, goal: Records) -> None:
    """To a touch or from it, along the pose's own path. Flesh gives to a touch, and must do so bit by bit."""
    support, tree = passage.support, span.body.tree
    key = span.after if passage.lands else span.before
    poses = np.concatenate([span.wanted, key.pose[None]])
    own = tree.track(poses, support.effector.link)
    way = own[:, :3] + own[:, 7:].reshape(-1, 3, 3) @ support.site
    if support.landmark >= 0:
        landmark = tree.track(poses, support.landmark)
        way = np.einsum("fi,fij->fj", way - landmark[:, :3], landmark[:, 7:].reshape(-1, 3, 3))
    goal["target"] += way[:-1] - way[-1]
    near = span.progress if passage.lands else 1 - span.progress
    firmness = np.maximum(1 - (1 - near) / TOUCH_SHARE, 0) ** 3
    if key.low:  # A body that sits or lies rolls off the pose's path, and must not be dragged back onto it.
        firmness[:-1] = 0
    for name in ("along", "across", "flat"):
        goal[name] *= firmness


def retime_limb(span: Span, passage: Passage) -> tuple[Floats, Floats]:
    """Make a limb, or the trunk, move only within its swing. Returns its times on the curve, and their poses."""
    swing, effector = passage.swings[0], passage.support.effector
    lead = _lead(span, swing)
    times = span.retimed(swing.start + lead * bool(passage.leaves), swing.end - lead * bool(passage.lands))
    own = span.curve.at(times)
    if effector.limb or effector.kind == "pelvis":
        channels = LIMB_CHANNELS[effector.limb] if effector.limb else TRUNK_CHANNELS
        span.wanted[:, channels] = own[:, channels]
    return times, own + span.detours


def _lift(span: Span, passage: Passage, index: int, height: float) -> Floats:
    """Metres off the surface through one swing. An end that is in the air does not come down."""
    swing = passage.swings[index]
    pace = span.seconds * math.sqrt(LIFT_ACCELERATION * span.body.scale / height)
    pace = max(pace, 2.2 / (swing.end - swing.start))  # However short the swing, the part gets clear.
    lift = np.full(len(span.times), height)
    if passage.leaves or index > 0:
        lift *= -np.expm1(-((pace * np.maximum(span.times - swing.start, 0)) ** 2))
    if passage.lands or index < len(passage.swings) - 1:
        lift *= -np.expm1(-((pace * np.maximum(swing.end - span.times, 0)) ** 2))
    return lift


def _lead(span: Span, swing: Swing) -> float:
    return min(LIFT_LEAD / span.seconds, 0.2 * (swing.end - swing.start))


def _loosen(goal: Records, support: Support, aloft: Bools, firmness: Floats, least: float = 0.0) -> None:
    """In the air a part is led by its site, and more loosely the further it is from the surface."""
    if support.effector.kind in ("hand", "elbow"):  # The body follows a foot to its place, but not an arm.
        goal["top"][aloft] = support.effector.root
    weight = np.maximum(FIRM * firmness, least)
    for name in ("along", "across"):
        goal[name] = np.where(aloft, weight, goal[name])
    for name in ("flat", "aim"):
        goal[name] = np.maximum(goal[name] * firmness, least / 10)
    goal["rest"][aloft] = goal["friction"][aloft] = 0


def _in_air(support: Support, key: Key) -> Support:
    """A stand-in for a support at a key where the part is off the surface."""
    free = Support(support.effector, support.style, support.anchor, support.site)
    free.record(key.placed)
    return free


def _round_the_body(span: Span, start: Floats, end: Floats, along: Floats) -> Floats:
    first, last = span.before.pose, span.after.pose
    turn = span.after.heading - span.before.heading
    # On the floor's plane, z + ix turns by multiplication.
    hips = [complex(pose[2], pose[0]) for pose in (first, last)]
    out = complex(start[2], start[0]) - hips[0], (complex(end[2], end[0]) - hips[1]) * np.exp(-1j * turn)
    path = hips[0] + along * (hips[1] - hips[0]) + (out[0] + along * (out[1] - out[0])) * np.exp(1j * turn * along)
    return np.stack([path.imag, np.zeros_like(along), path.real], axis=1)


def _make_room(span: Span, passage: Passage, others: list[Passage], target: Floats) -> None:
    """Bow a single swing's path round the standing foot."""
    standing = [
        each.support for each in others if each is not passage and each.support.style == "sole" and not each.swings
    ]
    if not standing or len(passage.swings) > 1:
        return
    way = (target[-1] - target[0]) * [1, 0, 1]
    length = size_of(way)
    if length < 0.1 * span.body.scale:
        return
    aside = np.array([way[2], 0, -way[0]]) / length
    link = standing[0].effector.link
    ankle, ball = span.after.placed[link - 1, :3], span.after.placed[link, :3]
    own_heel = span.after.placed[passage.support.effector.link - 1, :3] - target[-1]
    off = target[0] + own_heel / 2 - (ankle + ball) / 2
    passes_at = -(off @ way) / length**2
    room = FOOT_ROOM * span.body.scale + abs((ball - ankle) @ aside)
    if 0.1 < passes_at < 0.9 and abs(off @ aside) < room:
        through = (target - target[0]) @ way / length**2
        target += aside * math.copysign(room - abs(off @ aside), off @ aside) * np.sin(np.pi * through)[:, None]
