"""What a key pose rests on: the contacts that it declares, and those that its shape implies.

Lengths are metres for the standard body, and angles degrees.
"""

import math

import numpy as np

from posewright.solve import tilting
from posewright.solve.contacts import effector_name, support_for, support_on
from posewright.solve.draft import Draft
from posewright.solve.joints import STIFFNESS, UPPER, within_ranges
from posewright.solve.linkage import PITCH, X, Y, channel
from posewright.solve.physique import UP
from posewright.solve.scenery import FLOOR, Anchor
from posewright.solve.supports import Support

FEET, HANDS = ("foot_left", "foot_right"), ("hand_left", "hand_right")
KNEES, ELBOWS = ("knee_left", "knee_right"), ("elbow_left", "elbow_right")
TRUNK = ("pelvis", "chest", "back")

TOUCHING = 0.025  # A part this near to the floor is on it...
NEARLY = 0.12  # ...and one this near is set down if the movement needs it there.
RAISED = 0.25  # A locked foot that is posed this far above the other is left as posed, and reported.
SETTLING = math.radians(6)
LYING_NECK = 0.4  # Its stiffness, where the floor carries the head
FREE_TILT = 0.4  # The pelvis's stiffness where the supports decide its tilt
# How far beyond a limb's length a target may be before the rest of the body stops helping.
_STRETCH = {"hand": 0.15, "elbow": 0.15, "knee": 0.3, "foot": 0.2}
_LIMP_WITHIN = dict.fromkeys(FEET, 0.06) | dict.fromkeys(HANDS, 0.12) | {"head": 0.035, "chest": 0.03}


def rest_on_floor(draft: Draft) -> None:
    """Tilt and lower the pose onto its supports, and list them."""
    contacts = sorted(draft.request.contacts, key=lambda contact: contact.hold != "reach")
    on_floor = [effector_name(contact) for contact in contacts if contact.target == "floor"]
    holding = [effector_name(contact) for contact in contacts if contact.hold != "reach"]
    seat = _stays_seated(draft, holding)
    draft.low = _is_low(draft, on_floor) or seat is FLOOR
    _tilt(draft, on_floor, holding)
    draft.supports = {support.effector.name: support for support in (support_for(draft, each) for each in contacts)}
    if seat:
        draft.supports.setdefault("pelvis", support_on(draft, draft.body.effectors["pelvis"], seat))
    _lower(draft, seated=seat is not None)
    (_imply_low if draft.low else _imply_upright)(draft)
    if not any(support.bears_weight for support in draft.supports.values()):
        _add(draft, min((*FEET, *KNEES, "pelvis", "chest", "head"), key=draft.height))


def rest_on_props(draft: Draft) -> None:
    """Once the pose is in its place: sit on a seat that is under it, and set a raised foot on a box that is near."""
    anchors, scale = draft.scenery.anchors, draft.body.scale
    if (seat := anchors.get("seat")) and "pelvis" not in draft.supports and _hips_bent(draft):
        under = draft.placed[0, :3] * [1, 0, 1] + UP * draft.lowest("pelvis")[Y]
        off = (under - seat.nearest(under)) / scale
        if math.hypot(off[0], off[2]) < 0.06 and off[Y] < 0.1:
            _add(draft, "pelvis", seat)
    if (box := anchors.get("box")) and not draft.low:
        wanted_next = [effector_name(contact) for contact in draft.request.coming if contact.target == "box"]
        for foot in FEET:
            support = draft.supports.get(foot)
            ball = draft.placed[draft.body.effectors[foot].link, :3]
            off = (ball - box.nearest(ball)) / scale
            apart = math.hypot(off[0], off[2])
            if support is None and draft.height(foot) > 0.1 and off[Y] < 0.1:
                if apart < (0.45 if foot in wanted_next else 0.3) and ball[2] > draft.placed[0, 2]:
                    _add(draft, foot, box)
            elif support and support.anchor is FLOOR and support.style == "sole" and apart < 0.08:
                support.anchor = box


def give_up_far_targets(draft: Draft) -> None:
    for name, support in list(draft.supports.items()):
        effector = support.effector
        if support.rank == 2 and effector.kind == "foot" and support.anchor is FLOOR and not draft.low:
            if draft.height(name) > RAISED:
                del draft.supports[name]
        elif draft.low and effector.kind == "knee":
            continue
        elif support.contact and effector.limb and (support.rank == 1 or support.contact.hold == "ground-lock"):
            top = draft.placed[effector.root, :3]
            target = support.anchor.nearest(top) if support.landmark < 0 else draft.placed[support.landmark, :3]
            if np.linalg.norm(target - top) - effector.reach > _STRETCH[effector.kind] * draft.body.scale:
                draft.reaching.append(draft.supports.pop(name))


def _add(draft: Draft, name: str, anchor: Anchor = FLOOR) -> None:
    if name not in draft.supports:
        draft.supports[name] = support_on(draft, draft.body.effectors[name], anchor)


def _hips_bent(draft: Draft) -> bool:
    """Whether a thigh is raised toward the horizontal, as in sitting."""
    raised = -min(draft.pose[channel("hip_left", X)], draft.pose[channel("hip_right", X)]) - draft.pose[PITCH]
    return bool(raised > math.radians(55))


def _stays_seated(draft: Draft, holding: list[str]) -> Anchor | None:
    """What a seated body goes on sitting on, until it straightens its hips or puts its weight elsewhere."""
    if holding or draft.request.start in ("lying", "plank") or not _hips_bent(draft):
        return None
    if draft.previous is None and draft.request.start == "seated":
        return draft.scenery.anchors.get("seat", FLOOR)
    earlier = draft.before("pelvis")
    return earlier.anchor if earlier and earlier.bears_weight else None


def _is_low(draft: Draft, on_floor: list[str]) -> bool:
    if draft.request.start in ("lying", "plank") or any(name in TRUNK for name in on_floor):
        return True
    if any(contact.hold == "grip" or contact.target == "seat" for contact in draft.request.contacts):
        return False
    on_soles = any(abs(draft.heel_lift(foot)) < 55 for foot in FEET)
    return not on_soles and draft.height("pelvis") - min(map(draft.height, (*FEET, *KNEES))) < 0.15


def _tilt(draft: Draft, on_floor: list[str], holding: list[str]) -> None:
    plank = draft.request.start == "plank"
    front = [name for name in on_floor if name in (*HANDS, *ELBOWS) and (name in holding or plank)]
    rear = [name for name in on_floor if name in KNEES] or [name for name in on_floor if name in FEET]
    free = draft.low
    if not any(name in TRUNK for name in holding):
        if front and rear:
            free |= tilting.level(draft, front, rear)
        elif draft.low and (holding or draft.request.start != "lying"):
            tilting.topple(draft, [name for name in (*FEET, *HANDS) if plank or name in holding])
    if free:
        draft.stiffness[PITCH] = FREE_TILT
        draft.low = True


def _lower(draft: Draft, seated: bool) -> None:
    holding = [each for each in draft.supports.values() if each.rank == 2 or (seated and each.effector.kind == "pelvis")]
    if fixed := [support for support in holding if support.anchor is not FLOOR]:
        draft.shift(np.mean([_way_onto(draft, support) for support in fixed], axis=0))
        if any(support.anchor.normal[Y] > 0.5 for support in fixed):
            return
    names = [support.effector.name for support in holding if support.anchor is FLOOR]
    names = names or [*FEET, *KNEES, *TRUNK, *(HANDS + ELBOWS if draft.request.start == "plank" else ())]
    if not holding and draft.low and draft.request.start != "plank":
        names = list(TRUNK)
    draft.shift(-UP * min(draft.base(name)[Y] for name in names))


def _way_onto(draft: Draft, support: Support) -> np.ndarray:
    """The shift that puts a support on its prop."""
    anchor, earlier = support.anchor, draft.before(support.effector.name)
    at = support.position(draft.placed)
    if support.place is not None:
        return np.asarray(support.place - at)
    to_surface = anchor.level - draft.body.lowest_of(support.effector, draft.placed, anchor.normal) @ anchor.normal
    if anchor.normal[Y] < 0.5:
        return np.asarray(anchor.normal * to_surface)
    place = earlier.place if earlier and earlier.place is not None and support.continues(earlier) else None
    if place is None:
        place = anchor.nearest(np.array([at[X], 0, anchor.point[2]]))
    return np.array([place[0] - at[0], to_surface, place[2] - at[2]])


def _imply_upright(draft: Draft) -> None:
    bearing = [support for support in draft.supports.values() if support.bears_weight]
    hanging = any(support.style == "grip" and support.rank == 2 for support in bearing)
    off_feet = any(support.effector.kind in ("pelvis", "knee") for support in bearing)
    next_on = [effector_name(each) for each in draft.request.coming if each.hold != "reach" and each.target == "floor"]
    for foot, other in (FEET, FEET[::-1]):
        height, lift = draft.height(foot), draft.heel_lift(foot)
        pointed = draft.pose[channel(foot.replace("foot", "ankle"), X)] > math.radians(20)
        if hanging:
            planted = height < -TOUCHING
        elif off_feet:
            planted = height < NEARLY and -45 < lift < 60
        elif next_on == [foot]:  # The next phase puts the weight on it.
            planted = height < (NEARLY if draft.request.travels else TOUCHING)
        else:
            like_other = abs(lift - draft.heel_lift(other)) < 15
            planted = height < TOUCHING and (like_other or (abs(lift) < 30 and not pointed) or not bearing)
        if planted:
            _add(draft, foot)
    for knee in KNEES:
        kneeling = not bearing or any(support.effector.kind == "knee" for support in bearing)
        if kneeling and draft.height(knee) < TOUCHING:
            _add(draft, knee)


def _lie_as_before(draft: Draft, tilt: float) -> None:
    """Keep the small tilt that the floor gave the pelvis, so that it does not rock for nothing."""
    channels = [PITCH, channel("hip_left", X), channel("hip_right", X)]
    draft.bend(channels, draft.pose[channels] + [tilt, -tilt, -tilt])
    draft.wanted[:] = within_ranges(draft.wanted)


def _could_lie_flat(draft: Draft, foot: str) -> bool:
    ankle, lift = channel(foot.replace("foot", "ankle"), X), math.radians(draft.heel_lift(foot))
    return bool(draft.pose[ankle] - UPPER[ankle] < lift < math.radians(50))


def _imply_low(draft: Draft) -> None:
    plank = draft.request.start == "plank"
    # One part of the trunk rolls on the floor. Two could not both do so while the spine between them bends.
    locked = draft.supports.pop("back", None)
    if not draft.of_kind(*TRUNK):
        if draft.height("pelvis") < 0.06:
            _add(draft, "pelvis")
        elif locked or draft.height("chest") < (0.04 if plank or draft.of_kind("hand", "elbow") else 0.3):
            _add(draft, "chest")
    on_trunk = bool(draft.of_kind(*TRUNK))
    if "pelvis" in draft.supports and not any(each.rank == 2 for each in draft.of_kind("hand", "elbow")):
        draft.stiffness[PITCH] = STIFFNESS[PITCH]
        if draft.previous and draft.request.start == "lying" and abs(draft.previous.settled) < SETTLING:
            _lie_as_before(draft, draft.previous.settled)
    for foot in FEET:
        if draft.height(foot) < 0.04 and (_could_lie_flat(draft, foot) or (plank and not draft.of_kind("knee"))):
            if not (plank and draft.of_kind("foot") and draft.of_kind("foot")[0].contact):
                _add(draft, foot)
    if plank and not on_trunk and not draft.of_kind("hand", "elbow"):
        for hand, elbow in zip(HANDS, ELBOWS, strict=True):
            if min(draft.height(hand), draft.height(elbow)) < NEARLY:
                _add(draft, elbow if draft.height(elbow) < draft.height(hand) + 0.08 else hand)
    if on_trunk:
        draft.stiffness[channel("neck", X)] = LYING_NECK
        for hand, elbow in zip(HANDS, ELBOWS, strict=True):  # A hand that hangs into the floor is laid flat on it.
            steep = draft.height(elbow) - draft.height(hand) > 0.25
            if steep and draft.height(hand) < -TOUCHING and not {hand, elbow} & draft.supports.keys():
                _add(draft, hand)
                draft.supports[hand].idle = True
        busy = {support.effector.limb for support in draft.supports.values()} - {None}
        near = (draft.body.effectors[name] for name, within in _LIMP_WITHIN.items() if draft.height(name) < within)
        draft.limp = [effector for effector in near if effector.limb not in busy and effector.name not in draft.supports]
