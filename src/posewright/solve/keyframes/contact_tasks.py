"""State each part's contacts in one phase: as a hold for the stages to lock and swing, or else frame by frame."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from posewright.core.vectors import unit
from posewright.solve.body.joints import LIMB_CHANNELS, TRUNK_CHANNELS
from posewright.solve.body.kinematic_tree import Y, Z
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.records import Records
from posewright.solve.keyframes.draft import FEET
from posewright.solve.keyframes.schedule import ContactTrack, Swing
from posewright.solve.keyframes.span import Span
from posewright.solve.keyframes.supports import LOOSE, Support, key_task, rotation
from posewright.solve.keyframes.timing import smoothstep
from posewright.solve.plan import CONTACT_CLEARANCE, FIRM, LEVEL, ContactInterval, Hold

# Assumptions. Lengths are metres for the standard body.
LOW_LIFT = 0.015
STAND_OFF = 0.04  # Between a palm and the rod that it is about to take
TOUCH_SHARE = 0.15  # Of the way to a touch or from it, over which it takes hold or lets go

_WHOLE_TASK = np.dtype((np.void, TASK.itemsize))  # Copied as bytes, which is many times faster than field by field


def add(span: Span, track: ContactTrack, column: int) -> None:
    """column: among the span's tasks."""
    support, contacts = track.support, _contacts(span, track)
    if support.bears_weight:
        span.contacts += contacts
        if not track.lands and not span.hops:  # It is not leapt from, so it may brush its surface until it is clear.
            span.contacts.append(replace(contacts[0], last=span.first + len(span.times), kind="leaving"))
    if support.slides and not track.swings:
        _slide(span, track, span.tasks[:, column])
    elif support.style == "touch":
        _touch(span, track, span.tasks[:, column])
    else:
        span.holds.append(_hold(span, track, column, contacts))


def _contacts(span: Span, track: ContactTrack) -> tuple[ContactInterval, ...]:
    support, frames = track.support, len(span.times)
    kind: Literal["sliding", "rolling", "planted"] = "rolling" if support.style == "roll" else "planted"
    kind = "sliding" if support.slides and not track.swings else kind
    margin = 1e-6 if span.hops else 0.499  # A flight has only the frames that are wholly in it.
    line, contacts = support.contact.line if support.contact else None, []
    for before, after in pairwise((Swing(0, 0), *track.swings, Swing(1, 1))):
        first = span.first + math.floor(before.end * frames + margin)
        last = span.first + math.ceil(after.start * frames - margin)
        settled = {"landing": first, "leaving": last, None: None}[before.settles if after.start < 1 else None]
        contacts.append(
            ContactInterval(support.effector.name, first, last, kind, support.anchor.name, None, settled, line)
        )
    return tuple(contacts[not track.leaves : len(contacts) - (not track.lands)])


def _hold(span: Span, track: ContactTrack, column: int, contacts: tuple[ContactInterval, ...]) -> Hold:
    first, last, body = track.leaves or track.support, track.support, span.body
    support = first if first.style == "roll" != last.style else last
    effector, style, up, touching = support.effector, support.style, support.anchor.normal, support.effector.touching
    tasks = np.frombuffer(bytearray(2 * key_task(body, support)), TASK)
    _firm_up(tasks, first, last, bool(track.swings))

    held, climbs = span.after if track.lands else span.before, _climbs(span, track)
    steps = len(contacts) > 1
    droops = style == "palm" and support.anchor.level > 0 and support.bears_weight  # Its fingers hang over an edge.
    lift = body.hand_length / 2 if droops else LOW_LIFT * body.scale
    if style == "grip":
        if track.swings:  # Fingers slide over a rod where the hand's capsule would catch on it.
            near = span.progress if track.lands else 1 - span.progress
            span.margins[1][:, touching] = held.margins[1, touching] * smoothstep(4 * near)[:, None]
        touching, lift = touching[:0], STAND_OFF * body.scale
        if not climbs:  # From behind, and from under it
            up = unit(-rotation(held.placed, effector.link)[:, Z] - up / 2)
    if track.swings and not steps:
        _retime_limb(span, track)
    span.climbs |= climbs and steps and not span.hops
    return Hold(
        *(span.first, span.first + len(span.times), column, tasks.tobytes(), contacts, touching, up, lift),
        turn=_yaw_change(span, first, last) if style == "sole" else 0.0,
        led=1.0 if steps or climbs else 0.5 * (droops or style == "grip"),
        top=effector.root if effector.kind in ("hand", "elbow") else 0,  # The body follows a foot, but not an arm.
        side=FEET.index(effector.name) if style == "sole" else -1,
        walks=style == "sole" and (steps or climbs) and not (span.hops or span.before.low or span.after.low),
        climbs=climbs,
        leaps=span.hops,
        on_rod=style == "grip",
    )


def _climbs(span: Span, track: ContactTrack) -> bool:
    """Whether a part must get over an edge: a hand a rail's, or a foot a block's."""
    support, scale = track.support, span.body.scale
    if not track.swings:
        return False
    if track.leaves and track.lands:
        return track.climb > 0.05 * scale
    held, free = (span.after, span.before) if track.lands else (span.before, span.after)
    if support.style == "grip":
        return bool(support.anchor.point[Y] < held.placed[support.effector.root, Y] - 0.2 * scale)
    if support.style != "sole" or not len(span.blocks):
        return False
    ball, low, high = support.position(free.placed), span.blocks[:, :3], span.blocks[:, 3:]
    if ball[Y] < support.anchor.level - 0.01:  # Below the top of the block that it comes to, or leaves
        return True
    way = ball + np.array([0, 0.25, 0.5])[:, None, None] * (support.spot - ball)
    over = ((low < way) & (way < high))[..., ::2].all(2).any(0)
    return bool((over & (support.anchor.level + 0.01 < high[:, Y]) & (high[:, Y] < ball[Y])).any())


def _firm_up(tasks: Records, first: Support, last: Support, swings: bool) -> None:
    """Turn a key pose's task (2,) into those that hold a part at each end of a phase."""
    if "roll" in (first.style, last.style):
        tasks["along"], tasks["friction"] = 0, 5 * FIRM
        if not swings:  # Over an edge, its lowest skin may be at another level in each key.
            tasks["level"] = first.anchor.level, last.anchor.level
        if last.style == "sole":  # It rolls on to a place that is fixed.
            tasks["target"], tasks["along"] = last.spot, (0, 4 * FIRM)
        return
    tasks["flat"], tasks["aim"] = {"sole": (LEVEL, LEVEL), "grip": (0, 4.0)}.get(last.style, (LEVEL / 4, LEVEL / 4))
    tasks["target"] = first.spot, last.spot
    if last.style == "sole":
        tasks["target"][:, Y] = first.anchor.level, last.anchor.level
    tasks["across"], tasks["rest"] = FIRM, 0  # The keys have found its height, and a flat hand has no one lowest point.


def _yaw_change(span: Span, first: Support, last: Support) -> float:
    assert first.bearing is not None and last.bearing is not None
    turn = span.after.heading - span.before.heading
    if first is last:
        return turn
    before, after = (math.atan2(-each[2], each[0]) for each in (first.bearing, last.bearing))
    return turn + math.remainder(after - before - turn, math.tau)


def _retime_limb(span: Span, track: ContactTrack) -> None:
    """Make a limb, or the trunk, move only within its swing."""
    swing, effector = track.swings[0], track.support.effector
    if effector.limb or effector.kind == "pelvis":
        lead = min(0.05 / span.seconds, 0.2 * (swing.end - swing.start))
        times = span.retimed(swing.start + lead * bool(track.leaves), swing.end - lead * bool(track.lands))
        channels = LIMB_CHANNELS[effector.limb] if effector.limb else TRUNK_CHANNELS
        span.reference[:, channels] = span.curve.at(times)[:, channels]


def _slide(span: Span, track: ContactTrack, task: Records) -> None:
    """Only its height is held, and its limb's own path takes it over the floor."""
    support = track.support
    task.view(_WHOLE_TASK)[:] = key_task(span.body, replace(support, style="roll", place=None))
    start = span.body.lowest_of(support.effector, span.before.placed)[Y]
    task["level"] = start * (1 - smoothstep(5 * span.times))
    span.margins[0][:, support.effector.touching] = CONTACT_CLEARANCE
    if support.style in ("sole", "palm") and track.leaves and track.leaves.style == support.style:
        assert track.leaves.face is not None and support.face is not None
        faces = track.leaves.face + np.outer(span.progress, support.face - track.leaves.face)
        task["face"], task["flat"] = unit(faces), LEVEL / 4
    if support.contact and support.contact.at:
        first = support.position(span.before.placed)
        task["target"], task["along"] = first + np.outer(span.progress, support.spot - first), LOOSE


def _touch(span: Span, track: ContactTrack, task: Records) -> None:
    """To a touch or from it, along the pose's own path. Flesh gives to a touch, and must do so bit by bit."""
    support, tree = track.support, span.body.tree
    task.view(_WHOLE_TASK)[:] = key_task(span.body, support)
    if not track.swings:
        return
    key = span.after if track.lands else span.before
    poses = np.concatenate([span.reference, key.pose[None]])
    way = tree.path(poses, support.effector.link, support.site)
    if support.landmark >= 0:
        landmark = tree.track(poses, support.landmark)
        way = np.einsum("fi,fij->fj", way - landmark[:, :3], landmark[:, 7:].reshape(-1, 3, 3))
    task["target"] += way[:-1] - way[-1]
    near = span.progress if track.lands else 1 - span.progress
    firmness = np.maximum(1 - (1 - near) / TOUCH_SHARE, 0) ** 3
    if key.low:  # A body that sits or lies rolls off the pose's path, and must not be dragged back onto it.
        firmness[:-1] = 0
    for name in ("along", "across", "flat"):
        task[name] *= firmness
