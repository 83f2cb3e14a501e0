"""A jump within one phase: the centre of mass is pushed off, flies and is caught, and the legs bend to carry it.

World metres and seconds.
"""

import math
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.jumps import GRAVITY, flight_seconds
from posewright.core.signals import blur
from posewright.solve.body.kinematic_tree import HEADING, PITCH, X, Y, channel
from posewright.solve.keyframes.draft import Key
from posewright.solve.keyframes.schedule import Swing
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import Support
from posewright.solve.keyframes.timing import smoothstep

# Assumptions.
PUSH_SECONDS = 0.65  # With time for it, a push begins by dipping, and a landing ends by rising.
DEEPEST_DIP = 0.25  # Metres for the standard body
LEAN_SECONDS = 0.25  # Over which the speed along the floor is gained, and lost
LEAN_PER_KNEE = 0.4  # The trunk leans forward as the knees bend.
STRETCH_SECONDS = 0.035  # In which the knees finish straightening, once in the air
TRUNK_SECONDS = 0.06  # The trunk is heavy, and follows the knees this much more gently.
HEEL_SECONDS = 0.16  # For the heels to rise, and to come down
HEEL_RISE, LEAVING_BEND = np.radians([24.0, 28.0])  # Of the ankles and the knees, as the feet leave and as they land
_BENDS = np.radians([0, 15, 30, 45, 60, 80, 100, 130])  # Of the knees: those that are tried


@dataclass(frozen=True, eq=False)
class Jump:
    flight: Swing
    centres: Floats  # (frames, 3), of mass
    heights: Floats  # (frames,), of those over the feet
    heels: Floats  # (frames,), radians by which they are raised
    stretch: Floats  # (frames,), radians by which the knees go on straightening in the air


def can_jump(before: Key, after: Key) -> bool:
    return all(_feet(key) and not key.low for key in (before, after))


def plan_jump(span: Span, rise: float) -> Jump:
    """rise: metres for the standard body."""
    body, keys = span.body, (span.before, span.after)
    gravity, seconds = GRAVITY * body.scale, span.times * span.seconds
    start, end = (body.centre_of_mass(key.placed) for key in keys)
    levels = [min(foot.spot[Y] for foot in _feet(key)) for key in keys]
    poised = [_bent(key.pose[None], _feet(key), np.array([LEAVING_BEND]), np.array([HEEL_RISE])) for key in keys]
    over = [_over_feet(span, pose, _feet(key))[0] for pose, key in zip(poised, keys, strict=True)]
    tall = [each[Y] for each in over]
    top = levels[0] + tall[0] + rise * body.scale
    # The angles have no say in the time, which is rounded to frames.
    fall = math.sqrt(2 * max(levels[0] - levels[1] + rise * body.scale, 0.01) / gravity)
    flight = min(flight_seconds(rise) / 2 + fall, 0.8 * span.seconds)
    leaves, lands = (round((span.seconds + way * flight) / 2 / seconds[0]) * seconds[0] for way in (-1, 1))
    flight = max(lands - leaves, seconds[0])

    lean = min(LEAN_SECONDS, leaves)
    pace = np.interp(seconds - seconds[0] / 2, (leaves - lean, leaves, lands, lands + lean), (0, 1, 1, 0))
    came, went = (np.mean([foot.spot for foot in _feet(key)], axis=0) + at for key, at in zip(keys, over, strict=True))
    centres = came + np.outer(np.cumsum(pace) / pace.sum(), went - came)
    centres += np.outer(smoothstep(1 - seconds / leaves), start - came)  # The weight comes over the feet first.
    centres += np.outer(smoothstep((seconds - lands) / (span.seconds - lands)), end - went)
    ahead = math.dist(came[::2], went[::2]) * lean / 2 / (flight + lean)  # Of the feet, at each end of the flight
    first, last = (level + math.sqrt(max(each**2 - ahead**2, 0)) for level, each in zip(levels, tall, strict=True))
    last = min(last, max(top - 0.01, end[Y]))
    climb, aloft = (last - first) / flight, np.clip(seconds - leaves, 0, flight)
    centres[:, Y] = first + climb * aloft + gravity / 2 * aloft * (flight - aloft)
    pushing, catching = seconds < leaves, seconds > lands
    for frames, since, time, height, rising, key in (
        (pushing, leaves - seconds, leaves, first, climb, start),
        (catching, seconds - lands, span.seconds - lands, last, -climb, end),
    ):
        speed, drop = max(gravity * flight / 2 + rising, 0.1), height - key[Y]
        # A cubic, which goes past the key's height unless it is over within three times the drop's own time.
        time = min(time, max(3 * drop / speed, min(PUSH_SECONDS, DEEPEST_DIP * body.scale * 27 / 4 / speed)))
        share = np.minimum(since[frames] / max(time, 1e-9), 1)
        centres[frames, Y] = height - drop * smoothstep(share) - speed * time * share * (1 - share) ** 2

    heights = centres[:, Y] - np.where(pushing, *levels)
    tuck = abs(levels[1] - levels[0]) / 2 * np.sin(np.pi * aloft / flight) ** 2  # To clear an edge
    flying = np.interp(aloft, (0, flight), (first - levels[0], last - levels[1])) - tuck
    heels = HEEL_RISE * smoothstep(1.2 - np.maximum(leaves - seconds, seconds - lands) / HEEL_SECONDS)
    swing = Swing(leaves / span.seconds, lands / span.seconds)
    stretch = 0.85 * LEAVING_BEND * np.expm1(-aloft / STRETCH_SECONDS) * np.expm1((aloft - flight) / STRETCH_SECONDS)
    return Jump(swing, centres, np.where(pushing | catching, heights, flying), heels, stretch)


def follow_jump(span: Span, jump: Jump) -> None:
    """Bend the reference's legs, and move its root, so that its centre of mass is the jump's."""
    frames, count = len(span.times), len(_BENDS)
    weight = smoothstep((span.times - jump.flight.start) / (jump.flight.end - jump.flight.start))[:, None]
    span.reference[:, HEADING] = np.interp(weight[:, 0], (0, 1), (span.before.pose[HEADING], span.after.pose[HEADING]))
    poses = []
    for feet in (_feet(span.before), _feet(span.after)):
        tried = _bent(span.reference.repeat(count, axis=0), feet, np.tile(_BENDS, frames), jump.heels.repeat(count))
        rows = np.minimum.accumulate(_over_feet(span, tried, feet)[:, Y].reshape(frames, count), axis=1)
        shares = (rows[:, :-1] - jump.heights[:, None]) / np.maximum(-np.diff(rows), 1e-12)  # Of each further bend
        bends = shares.clip(0, 1) @ np.diff(_BENDS)
        poses.append(_bent(span.reference, feet, np.maximum(bends - jump.stretch, 0), jump.heels))
    bent = poses[0] + weight * (poses[1] - poses[0])
    lean = blur(bent[:, PITCH], TRUNK_SECONDS * frames / span.seconds) - bent[:, PITCH]
    bent[:, [PITCH, channel("hip_left", X), channel("hip_right", X)]] += np.outer(lean, (1, -1, -1))
    # Near straight knees a height says little about the bend, so each end keeps the key's own.
    own = smoothstep(np.minimum(span.times, 1 - span.times) * span.seconds / 0.1)[:, None]
    bent[:, 3:] = span.reference[:, 3:] + own * (bent - span.reference)[:, 3:]
    bent[:, :3] += jump.centres - span.body.centres_of_mass(bent)
    span.reference[:] = bent


def _feet(key: Key) -> list[Support]:
    return [each for each in key.supports.values() if each.style == "sole" and each.bears_weight]


def _bent(poses: Floats, feet: list[Support], bends: Floats, heels: Floats) -> Floats:
    """Poses (count, CHANNELS) with some legs' knees bent and heels raised, by (count,) each. The legs stay apart."""
    sides = [foot.effector.name.rpartition("_")[2] for foot in feet]
    hip, knee, ankle, toe = ([channel(f"{joint}_{s}", X) for s in sides] for joint in ("hip", "knee", "ankle", "toe"))
    bent, heel = poses.copy(), heels[:, None]
    own = np.maximum(poses[:, knee], 0).mean(axis=1)
    kept, more = np.minimum(bends / np.maximum(own, 1e-6), 1), np.maximum(bends - own, 0)
    kept = 1 - (1 - kept) * smoothstep(own / _BENDS[2])  # A lean on straight legs is not a crouch's.
    lines = poses[:, [PITCH]] + poses[:, hip] + poses[:, knee] / 2
    lines -= ((1 - kept) * lines.mean(axis=1) + LEAN_PER_KNEE / 4 * more)[:, None]
    bent[:, PITCH] = poses[:, PITCH] * kept + LEAN_PER_KNEE * more
    bent[:, knee] = (
        np.maximum(poses[:, knee], 0) * (np.minimum(bends, own) / np.maximum(own, 1e-6))[:, None] + more[:, None]
    )
    bent[:, hip] = lines - bent[:, [PITCH]] - bent[:, knee] / 2
    turned = (bent - poses)[:, [PITCH]] + (bent - poses)[:, hip] + (bent - poses)[:, knee]
    bent[:, ankle] += heel - turned
    bent[:, toe] -= heel
    return bent


def _over_feet(span: Span, poses: Floats, feet: list[Support]) -> Floats:
    """(count, 3): each pose's centre of mass, from the middle of the balls of some feet."""
    balls = [span.body.tree.path(poses, foot.effector.link, foot.site) for foot in feet]
    return np.asarray(span.body.centres_of_mass(poses) - np.mean(balls, axis=0))
