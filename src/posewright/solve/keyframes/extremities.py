"""Turn hands and feet the way that their supports need, before the solver refines them."""

import math

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.gestures import POINT
from posewright.core.hand_shapes import HAND_SHAPES
from posewright.core.hands import shape_angles
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.keyframes import Contact
from posewright.core.signals import eased
from posewright.solve.body.body_model import UP
from posewright.solve.body.joints import LOWER, UPPER
from posewright.solve.body.kinematic_tree import X, Y, Z, channel
from posewright.solve.environment.props import FLOOR
from posewright.solve.keyframes.contact_placement import FLAT
from posewright.solve.keyframes.draft import HANDS, KeyDraft
from posewright.solve.keyframes.supports import Support, rotation, size_of

HEEL_STIFFNESS = 25.0  # Of the toes' joint, where the heel's height is meant; the leg gives way instead
HIGHEST_FLAT_HEEL = 50  # Degrees. A heel that the pose lifts further than this is left up.
FIST_STIFFNESS = 3.0  # Of a wrist that bears on its knuckles, or an ankle on its heel
PALM_STIFFNESS = 0.05
BENT_ELBOW = math.radians(45)  # It needs no help to bend further.
SPLAY = math.radians(20)
CURL_ROOM = math.radians(4)  # By which an arm hangs further out, so that curled fingers clear the thigh
AHEAD = 0.15  # Metres
POINTED = math.radians(45)
PRESSING_WRIST = math.radians(55)  # Extension that puts the heel of a hand on top of a rail
FOOT_PITCHES = {"heel": (-180, -15), "toe": (30, 80), "laces": (160, 180)}  # Degrees by which the heel is lifted
TRAILING = 0.2  # Metres behind the other foot, for the standard body

_RELAXED = {side: shape_angles(HAND_SHAPES["relaxed"], side).ravel() for side in SIDES}
_ROLLS = np.radians(np.linspace(-90, 174, 23))[:, None]  # Of the forearm and wrist together, pronation positive
_BENDS = np.radians(np.linspace(-60, 70, 14))[None, :]


def prepare(draft: KeyDraft) -> None:
    changed = False
    for support in draft.supports.values():
        if support.style == "sole":
            _set_heel(draft, support)
        elif support.effector.kind == "foot" and support.anchor.level > 0 and support.bears_weight:
            _keep_pitch(draft, support)
        if support.style in ("palm", "fist"):
            _bend_elbow(draft, support)
        if support.style in ("palm", "grip"):
            _roll_hand(draft, support)
        elif support.style == "fist":
            draft.stiffness[_wrist(support)] = FIST_STIFFNESS
        changed |= support.style in ("sole", "palm", "grip")
    for side in SIDES:
        foot, ankle = f"foot_{side}", channel(f"ankle_{side}", X)
        on_sole = foot in draft.supports and draft.supports[foot].style == "sole"
        if (
            (draft.low or draft.of_kind("knee"))
            and not on_sole
            and draft.heel_lift(foot) > 65
            and draft.height(foot) < 0
        ):
            draft.reference[ankle] = draft.pose[ankle] = max(draft.pose[ankle], POINTED)  # It lies on its instep.
            changed = True
    if draft.request.curls is not None:
        _relax_hands(draft, draft.request.curls)
    if changed or draft.request.curls is not None:
        draft.show(draft.pose)


def _relax_hands(draft: KeyDraft, curls: Floats) -> None:
    laid = {part for each in draft.request.contacts if each.target != POINT for part in (each.effector, each.target)}
    laid |= {*draft.supports}
    for side, shares in zip(SIDES, curls, strict=True):
        if f"hand_{side}" not in laid:
            arm, own = channel(f"shoulder_{side}", X), slice(first := channel(f"thumb1_{side}", X), first + 45)
            draft.pose[own] += shares.repeat(9) * _RELAXED[side]
            hanging = max(1 - max(map(abs, draft.request.pose[arm : arm + 4].tolist())) / SPLAY, 0)
            for pose in (draft.pose, draft.reference):
                pose[arm + Z] += CURL_ROOM * hanging * max(shares.tolist()) * (1 if side == "left" else -1)
            draft.reference[own] = draft.pose[own]


def pitch_foot(draft: KeyDraft, contact: Contact) -> None:
    """Turn an ankle, as far as it goes, so that the named part of the foot is its lowest."""
    least, most = FOOT_PITCHES[contact.using.partition("_")[0]]
    ankle, lift = channel(contact.effector.replace("foot", "ankle"), X), draft.heel_lift(contact.effector)
    bent = draft.pose[ankle] + math.radians(min(max(lift, least), most) - lift)
    if contact.using.startswith("heel"):  # Nothing else holds the foot's pitch.
        draft.stiffness[ankle] = FIST_STIFFNESS
    draft.bend(ankle, min(max(bent, draft.body.lower[ankle]), draft.body.upper[ankle]))


def _keep_pitch(draft: KeyDraft, support: Support) -> None:
    """An instep that rocked on a prop would scrape over its edge, so the ankle bends instead."""
    foot = support.effector.name
    if draft.previous and support.continues(draft.before(foot)) and abs(draft.heel_lift(foot)) > 90:
        ankle = foot.replace("foot", "ankle")
        turn = rotation(draft.previous.placed, INDEX[ankle])
        rocked = math.remainder(math.radians(draft.heel_lift(foot)) - math.atan2(-turn[1, 2], turn[1, 1]), math.tau)
        own = channel(ankle, X)
        draft.bend(own, min(max(draft.pose[own] - rocked, draft.body.lower[own]), draft.body.upper[own]))


def _bend_elbow(draft: KeyDraft, support: Support) -> None:
    """An arm that is too long for its surface bends. Left alone, a straight one would only splay."""
    effector, anchor = support.effector, support.anchor
    shoulder, elbow = (channel(effector.name.replace("hand", joint), X) for joint in ("shoulder", "elbow"))
    end = support.position(draft.placed) if support.style == "fist" else draft.placed[effector.link, :3]
    room, needed = ((draft.placed[effector.root, :3] - each) @ anchor.normal for each in (anchor.point, end))
    if support.rank == 1 and anchor is FLOOR:
        draft.hand_offsets[effector.name] = support.position(draft.placed) - draft.placed[effector.root, :3]
    if support.idle:
        draft.pose[shoulder + Z] += SPLAY * (1 if effector.name.endswith("left") else -1)
        if (end - draft.pose[:3]) @ draft.forward > AHEAD * draft.body.scale:  # Leaning forward, it slides forward.
            draft.pose[shoulder] = max(draft.pose[shoulder] - SPLAY, LOWER[shoulder])
    if 0 < room < needed and (support.rank == 1 or not draft.low):
        bend = math.acos(room / needed) * (1 - eased(-draft.pose[elbow] / BENT_ELBOW))
        draft.pose[[shoulder, elbow]] = min(draft.pose[shoulder] + bend / 2, UPPER[shoulder]), draft.pose[elbow] - bend


def _wrist(support: Support) -> list[int]:
    return [channel(support.effector.name.replace("hand", "wrist"), axis) for axis in (X, Z)]


def _set_heel(draft: KeyDraft, support: Support) -> None:
    """A heel stays down unless the pose rises on its toes, trails the foot, or is far past the ankle's range."""
    side = support.effector.name.removeprefix("foot_")
    other = "right" if side == "left" else "left"
    ankle, toe = INDEX[f"ankle_{side}"], channel(f"toe_{side}", X)
    lift, pointing = draft.heel_lift(support.effector.name), math.degrees(draft.pose[channel(f"ankle_{side}", X)])
    behind = (draft.placed[INDEX[f"ankle_{other}"], :3] - draft.placed[ankle, :3]) @ draft.forward
    trailing = behind > TRAILING * draft.body.scale and (draft.request.travels or lift > 25)
    rising = pointing > 15 or pointing > 0.6 * lift > 0
    if support.using:
        raised, meant = True, not draft.low
    elif draft.low or {*HANDS} <= {*draft.named("floor")}:
        raised, meant = lift > (35 if draft.low else 30), False
    elif support.anchor.name == "box" and support.rank < 2:  # A tap, or a foot about to be stood on
        raised, meant = not any(each.target == "box" for each in draft.request.coming), False
    else:
        raised = trailing or rising or lift - max(pointing, -15) - 15 > HIGHEST_FLAT_HEEL
        meant = not trailing and (rising or not raised)
    draft.reference[toe] = draft.pose[toe] = max(-math.radians(max(lift, 0)), LOWER[toe]) if raised else 0.0
    if meant or not raised:
        draft.stiffness[toe] = HEEL_STIFFNESS if meant else 2.0
    across = rotation(draft.placed, ankle)[:, 0] * FLAT
    support.bearing = across / size if (size := size_of(across)) > 0.3 else draft.leftward


def _roll_hand(draft: KeyDraft, support: Support) -> None:
    """Search the forearm's whole range, since a palm can be laid down in more than one way."""
    side = support.effector.name.removeprefix("hand_")
    sign = 1 if side == "right" else -1
    roll, further, bend = channel(f"elbow_{side}", Y), channel(f"wrist_{side}", Y), channel(f"wrist_{side}", X)
    cosine, sine = math.cos(draft.pose[roll]), math.sin(draft.pose[roll])
    unrolled = rotation(draft.placed, INDEX[f"elbow_{side}"]) @ [[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]]
    written = sign * draft.pose[roll]
    earlier = draft.before(support.effector.name)
    cosines, sines = np.cos(_ROLLS), sign * np.sin(_ROLLS)

    if (rod := support.anchor.rod) is not None:
        x, _, z = rod @ unrolled
        along = (cosines * x - sines * z)[:, 0]
        overhand = math.radians(30) if written > math.radians(45) else 0
        cost = (0.3 * np.abs(_ROLLS[:, 0] - written - overhand) - 3 * np.abs(along))[:, None]
        support.bearing = rod * math.copysign(1, along[cost.argmin()])
        if unrolled[1, 1] > 0.3:  # The forearm comes down to the rod.
            draft.reference[bend] = draft.pose[bend] = PRESSING_WRIST
    else:
        ahead = draft.forward if support.anchor.normal[Y] > 0.5 else UP
        if draft.posture.pitch < 0 and draft.posture.roll:  # Its head is behind it.
            ahead = -ahead
        if support.idle:
            ahead = (ahead - sign * draft.leftward) / math.sqrt(2)
        if earlier and earlier.bearing is not None and support.continues(earlier):
            ahead = 3 * earlier.bearing  # It will be held so, whatever that costs.
        (nx, ny, nz), (fx, fy, fz) = support.anchor.normal @ unrolled, ahead @ unrolled
        away = np.cos(_BENDS) * (sines * nx + cosines * nz) - np.sin(_BENDS) * ny
        fingers = -np.sin(_BENDS) * (sines * fx + cosines * fz) - np.cos(_BENDS) * fy
        cost = 3 * away - 0.8 * fingers + (0.25 if draft.previous else 0.1) * np.abs(_ROLLS - written)
        cost += 3 * np.maximum(min(written, 0) - _ROLLS, 0)  # No real forearm supinates past palms forward.
        draft.reference[bend] = draft.pose[bend] = _least(cost, _BENDS)
    draft.stiffness[_wrist(support)] = PALM_STIFFNESS
    total = sign * _least(cost, _ROLLS)
    draft.reference[roll] = draft.pose[roll] = min(max(total, LOWER[roll]), UPPER[roll])
    draft.reference[further] = draft.pose[further] = total - draft.pose[roll]


def _least(cost: Floats, angles: Floats) -> float:
    """The angle at which a cost (rolls, bends) is least. It lies between the samples, and so moves smoothly."""
    near = np.abs(_ROLLS - _ROLLS[cost.min(axis=1).argmin()]) < 0.7
    weights = np.exp(12 * (cost.min() - cost)) * near
    return float((weights * angles).sum() / weights.sum())
