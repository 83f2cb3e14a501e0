"""The supports that a key pose's shape implies, where the document names none or only some.

Lengths are metres for the standard body, and angles degrees. All are assumptions about what authors mean.
"""

import math

from posewright.core.humanoid import SIDES
from posewright.solve.body.body_model import UP
from posewright.solve.body.joints import LIMB_CHANNELS, STIFFNESS, within_ranges
from posewright.solve.body.kinematic_tree import PITCH, X, Y, Z, channel
from posewright.solve.environment.props import FLOOR, Anchor
from posewright.solve.keyframes.contacts import imply
from posewright.solve.keyframes.draft import ELBOWS, FEET, HANDS, KNEES, TRUNK, UNMOVED, KeyDraft, effector_name

TOUCHING = 0.025  # A part this near to the floor is on it...
LYING_ON = 0.05  # ...or this near, in a body that lies...
NEARLY = 0.12  # ...and one this near is set down if the movement needs it there.
TAP_REACH = 0.3  # A raised foot this near to a box is set on it...
CLIMB_REACH = 0.45  # ...or this near, if it stands on the box next.
SETTLING = math.radians(6)
SEATED_SPREAD = 30.0  # The hips' sideways stiffness: a belly that meets the thighs does not push them apart.
LYING_NECK = 0.4  # Its stiffness, where the floor pushes on the head
_LIMP_WITHIN = dict.fromkeys(FEET, 0.06) | dict.fromkeys(HANDS, 0.12) | {"head": 0.035, "chest": 0.03}


def when_upright(draft: KeyDraft) -> None:
    bearing = [support for support in draft.supports.values() if support.bears_weight]
    hanging = any(support.style == "grip" and support.rank == 2 for support in bearing)
    kneeling = any(support.effector.kind == "knee" for support in bearing)
    next_on = [effector_name(each) for each in draft.request.coming if each.hold != "reach" and each.target == "floor"]
    for foot, other in (FEET, FEET[::-1]):
        height, lift = draft.height(foot), draft.heel_lift(foot)
        if hanging:
            planted = height < -TOUCHING
        elif not draft.previous and any(each.slides and each.effector == foot for each in draft.request.coming):
            planted = height < 2 * NEARLY
        elif kneeling or "pelvis" in draft.supports:
            planted = height < NEARLY and -45 < lift < 60
        elif not draft.previous and {*FEET} <= {*next_on}:  # A start pose stands as its first step does.
            planted = height < NEARLY
        elif next_on == [foot]:  # The next phase puts the weight on it.
            planted = height < (NEARLY if draft.request.travels else TOUCHING)
        else:  # A pointed foot beside a flat one is only brushing the floor.
            flat = abs(lift) < 30 and draft.pose[_ankle(foot)] <= math.radians(20)
            planted = height < TOUCHING and (flat or abs(lift - draft.heel_lift(other)) < 15 or not bearing)
        if planted:
            imply(draft, foot)
    for knee in KNEES:
        if (kneeling or not bearing) and draft.height(knee) < TOUCHING:
            imply(draft, knee)


def when_low(draft: KeyDraft) -> None:
    plank = draft.propped
    _lay_trunk(draft)
    on_toes = plank and not draft.of_kind("knee")
    if not (plank and draft.of_kind("foot")):
        locked = [each.effector for each in draft.request.coming if each.hold != "reach" and not draft.previous]
        for foot in FEET:
            lies = draft.height(foot) < LYING_ON and (on_toes or _could_lie_flat(draft, foot))
            ready = foot in locked and draft.pose[channel(foot.replace("foot", "knee"), X)] > math.pi / 3
            if lies or (draft.height(foot) < NEARLY and (ready or _stood(draft, foot))):
                imply(draft, foot)
    if draft.of_kind(*TRUNK):
        _let_go_limp(draft)
    elif plank and not draft.of_kind("hand", "elbow"):
        for hand, elbow in zip(HANDS, ELBOWS, strict=True):
            if min(draft.height(hand), draft.height(elbow)) < NEARLY:
                imply(draft, elbow if draft.height(elbow) < draft.height(hand) + 0.08 else hand)


def on_props(draft: KeyDraft) -> None:
    """Once the pose is in its place: sit on a seat that is under it, and set a raised foot on a box that is near."""
    anchors = draft.layout.anchors
    if (seat := anchors.get("seat")) and draft.hips_bent:
        under = draft.placed[0, :3] * [1, 0, 1] + UP * draft.lowest("pelvis")[Y]
        off = (under - seat.nearest(under)) / draft.body.scale
        if math.hypot(off[X], off[Z]) < LYING_ON and off[Y] < NEARLY:
            imply(draft, "pelvis", seat)
            _hang_arms_beside(draft, seat)
    if (box := anchors.get("box")) and not draft.low:
        for foot in FEET:
            _onto_box(draft, foot, box)


def _hang_arms_beside(draft: KeyDraft, seat: Anchor) -> None:
    """A hand that hung on to the seat's edge would slip to one side of it or the other, by chance."""
    for side, outward, edge in zip(SIDES, (1, -1), (seat.high[X], seat.low[X]), strict=True):
        hand, spread = draft.body.effectors[f"hand_{side}"], channel(f"shoulder_{side}", Z)
        short = outward * (edge - draft.placed[hand.link, X]) + 2 * LYING_ON * draft.body.scale
        if draft.hangs(side) and hand.name not in draft.supports and short > 0:
            draft.bend(spread, draft.pose[spread] + outward * min(short / hand.reach, 0.3))


def _onto_box(draft: KeyDraft, foot: str, box: Anchor) -> None:
    ball = draft.placed[draft.body.effectors[foot].link, :3]
    off = (ball - box.nearest(ball)) / draft.body.scale
    apart = math.hypot(off[X], off[Z])
    if support := draft.supports.get(foot):
        named = any(each.target == "box" for each in draft.request.contacts)  # Then the floor means the floor.
        if support.anchor is FLOOR and support.style == "sole" and apart < 0.08 and not (named and support.contact):
            support.anchor = box  # It has travelled onto the box.
    elif draft.height(foot) > 0.1 and off[Y] < 0.1 and ball[Z] > draft.pose[Z]:
        climbs = any(effector_name(each) == foot and each.target == "box" for each in draft.request.coming)
        if apart < (CLIMB_REACH if climbs else TAP_REACH):
            imply(draft, foot, box)


def _lay_trunk(draft: KeyDraft) -> None:
    """One part of the trunk rolls on the floor. Two could not both do so while the spine between them bends."""
    locked = draft.supports.pop("back", None)
    propped = draft.propped or draft.of_kind("hand", "elbow")
    if not draft.of_kind(*TRUNK):
        lifted = propped or any(support.rank == 2 for support in draft.supports.values())
        if draft.height("pelvis") < (LYING_ON if lifted else 0.2):
            imply(draft, "pelvis")
        elif locked or draft.height("chest") < (LYING_ON if propped else 0.3):
            imply(draft, "chest")
    if "pelvis" in draft.supports and not any(each.rank == 2 for each in draft.of_kind("hand", "elbow")):
        draft.stiffness[draft.posture.tilting] = STIFFNESS[PITCH]
        draft.stiffness[[channel("hip_left", Z), channel("hip_right", Z)]] = SEATED_SPREAD
        if (
            draft.previous
            and draft.previous.posture == draft.posture
            and draft.was_lying
            and not draft.posture.roll
            and abs(tilt := draft.previous.settled) < SETTLING
        ):
            # It keeps the small tilt that the floor gave it, rather than rock for nothing.
            channels = [PITCH, channel("hip_left", X), channel("hip_right", X)]
            draft.bend(channels, draft.pose[channels] + [tilt, -tilt, -tilt])
            draft.reference[:] = within_ranges(draft.reference, draft.body.limits)
            draft.stiffness[PITCH] *= 10


def _let_go_limp(draft: KeyDraft) -> None:
    """Limbs and head sink to a floor that is near, and a hand that hangs into it is laid flat."""
    if draft.bed is not FLOOR:  # It is too narrow for the limbs.
        draft.stiffness[channel("neck", X)] = LYING_NECK
        above = (name for name in ("head", "chest") if draft.height(name) - draft.bed.level / draft.body.scale < NEARLY)
        draft.limp = [draft.body.effectors[name] for name in above]
        return
    if draft.height("head") < 0:
        draft.stiffness[channel("neck", X)] = LYING_NECK
    gestures, contacts = draft.request.gestures, draft.request.contacts
    hands = [end for band in gestures.bands for end in band.ends]
    hands += [name for each in contacts if draft.is_targeted(each) for name in (effector_name(each), each.target)]
    busy = {hand.replace("hand", "arm") for hand in hands}
    busy |= {f"arm_{side}" for each in gestures.held for side in each.sides}
    busy |= {f"arm_{aim.side}" for aim in gestures.aims if aim.kind == "point"}
    busy |= {support.effector.limb or name for name, support in draft.supports.items()}
    for side, hand, elbow in zip(SIDES, HANDS, ELBOWS, strict=True):
        steep = draft.height(elbow) - draft.height(hand) > 0.25
        if steep and draft.height(hand) < -TOUCHING and f"arm_{side}" not in busy:
            imply(draft, hand)
            draft.supports[hand].idle = True
            busy.add(f"arm_{side}")
    start = draft.home.asked if draft.home and draft.home.asked is not None else draft.request.pose
    shoulders = (channel(f"shoulder_{side}", X) for side in SIDES)
    raised = {
        hand for hand, at in zip(HANDS, shoulders, strict=True) if abs(draft.request.pose[at] - start[at]) > UNMOVED
    }
    reaches = _LIMP_WITHIN | dict.fromkeys(raised, TOUCHING)  # An arm that a line raises is meant to be up.
    near = (draft.body.effectors[name] for name, within in reaches.items() if draft.height(name) < within)
    draft.limp = [effector for effector in near if (effector.limb or effector.name) not in busy]


def _stood(draft: KeyDraft, foot: str) -> bool:
    """Whether it was flat on the floor, and its knee and ankle keep their angles."""
    earlier, leg = draft.before(foot), LIMB_CHANNELS[foot.replace("foot", "leg")]
    return earlier is not None and earlier.style == "sole" and not draft.moves(leg[3:9])


def _ankle(foot: str) -> int:
    return channel(foot.replace("foot", "ankle"), X)


def _could_lie_flat(draft: KeyDraft, foot: str) -> bool:
    return bool(
        draft.pose[_ankle(foot)] - draft.body.upper[_ankle(foot)] - 2 * SETTLING
        < math.radians(draft.heel_lift(foot))
        < math.radians(50)
    )
