"""Tilt and lower a key pose onto the contacts that it declares.

Lengths are metres for the standard body, and angles degrees.
"""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.solve.body.body_model import UP
from posewright.solve.body.kinematic_tree import PITCH, X, Y, channel
from posewright.solve.environment.props import FLOOR, Anchor
from posewright.solve.keyframes import contact_inference as implied
from posewright.solve.keyframes import tilting
from posewright.solve.keyframes.contacts import effector_name, imply, support_for
from posewright.solve.keyframes.draft import ELBOWS, FEET, HANDS, KNEES, TRUNK, Draft
from posewright.solve.keyframes.supports import Support, size_of

RAISED = 0.25  # A locked foot that is posed this far above the other is left as posed, and reported.
FREE_TILT = 0.4  # The pelvis's stiffness where the supports decide its tilt
# How far beyond a limb's length a target may be before the rest of the body stops helping.
_STRETCH = {"hand": 0.15, "elbow": 0.15, "knee": 0.3, "foot": 0.2}
_LEGS = np.array([channel(f"{joint}_{side}", X) for joint in ("hip", "knee") for side in SIDES])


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
        imply(draft, "pelvis", seat)
    _lower(draft, seated=seat is not None)
    (implied.when_low if draft.low else implied.when_upright)(draft)
    if not any(support.bears_weight for support in draft.supports.values()):
        imply(draft, min((*FEET, *KNEES, "pelvis", "chest", "head"), key=draft.height))


def give_up_far_targets(draft: Draft) -> None:
    """Leave a target that is far out of reach to its limb, rather than fold the whole body toward it."""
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
            if size_of(target - top) - effector.reach > _STRETCH[effector.kind] * draft.body.scale:
                draft.reaching.append(draft.supports.pop(name))


def _stays_seated(draft: Draft, holding: list[str]) -> Anchor | None:
    """What a seated body goes on sitting on, until it straightens its hips or puts its weight elsewhere."""
    if holding or draft.request.start in ("lying", "plank") or not draft.hips_bent:
        return None
    if draft.previous is None and draft.request.start == "seated":
        return draft.layout.anchors.get("seat", FLOOR)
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
    holding = [
        each for each in draft.supports.values() if each.rank == 2 or (seated and each.effector.kind == "pelvis")
    ]
    if fixed := [support for support in holding if support.anchor is not FLOOR]:
        draft.shift(np.mean([_way_onto(draft, support) for support in fixed], axis=0))
        if any(support.anchor.normal[Y] > 0.5 for support in fixed):
            return
    names = [support.effector.name for support in holding if support.anchor is FLOOR]
    if "back" in names and draft.before("pelvis") and not draft.moves(_LEGS):
        names = ["back"]  # Only legs that are asked to move lift the hips off the floor.
    names = names or [*FEET, *KNEES, *TRUNK, *(HANDS + ELBOWS if draft.request.start == "plank" else ())]
    if not holding and draft.low and draft.request.start != "plank":
        names = list(TRUNK)
    draft.shift(-UP * min(draft.base(name)[Y] for name in names))


def _way_onto(draft: Draft, support: Support) -> Floats:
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
