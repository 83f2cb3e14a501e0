"""How far each contact is from its target, for as long as it should hold."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.brief import ContactInterval
from posewright.gates.geometry.gaps import anchor_prop, gaps_to
from posewright.gates.geometry.mesh import marks
from posewright.gates.geometry.poses import poses_from_angles
from posewright.gates.motion.places import place_misses
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "contacts", "Contact misses"
LIMIT_CM = 1.0
TOUCH = Bound(1.0, "cm", fails=3.0)  # Of one part on another, or in passing, where a small gap is hard to see
ASIDE = Bound(12.0, "cm", fails=18.0)
MOVED_CM = 4.0  # A part that ends this far from where it began has gone to a new place.
_MOST_FRAMES = 24  # Of one interval

_CAUSES = {
    "reach": "a reach moves only the limb, so the rest of the pose must bring the target within its length",
    "ground-lock": "with these angles the body cannot keep every locked part down",
    "pin": "another part stops the body before this one reaches its anchor",
    "grip": "the arm cannot get there within its ranges",
}
_IN_THE_WAY = "a prop or the other leg is in the way of the written place, or the place is out of reach"
_AT_THE_START = "the steps on both sides have this contact, but a start pose rests only as its name says"


def contact_misses(subject: Subject) -> Verdict:
    written = [each for each in subject.brief.contacts if each.hold != "rest"]
    if not subject.brief.keys and not written:
        return skipped(*GATE, "No contacts were written for this motion.")
    readings = (*(_reading(subject, each) for each in written), *_misplaced(subject), *place_misses(subject))
    unseen = "A part on its way to a contact, or from one place to another."
    assumed = (f"a contact may miss by {LIMIT_CM:g} cm, or by {TOUCH.fails:g} cm where one part touches another",)
    return Verdict(*GATE, "cm", LIMIT_CM, readings, unseen, assumptions=assumed)


def _reading(subject: Subject, contact: ContactInterval) -> Reading:
    parts, props, to_cm = subject.parts, subject.clip.props, subject.mesh.to_cm
    beside = {each.target for each in subject.brief.contacts if each.last == contact.last}
    if contact.target == "floor" and any(
        each.startswith(("box", "stair")) for each in beside
    ):  # A step that names both means two different surfaces.
        props = ()
    count = min(contact.last - contact.first + 1, _MOST_FRAMES)
    frames = np.linspace(contact.last, contact.first, count).round().astype(int).tolist()
    matrices = subject.matrices(frames)
    skin = parts.coarse.track(parts.part(contact.using or contact.part), matrices)
    gaps = gaps_to(parts, skin, contact.target, props, matrices) * to_cm
    on_the_body = contact.target != "floor" and anchor_prop(contact.target, props) is None
    nearest = gaps.min(axis=1)
    if (
        contact.target == "floor"
        and not subject.clip.props
        and (part := contact.using or contact.part) in subject.skin.regions
    ):
        # The coarse skin rounds off a thin sole.
        nearest = np.minimum(nearest, subject.support.gaps[frames, subject.skin.regions.index(part)].clip(0))
    if contact.hold == "grip":  # A rod is held in the palm, and not by a finger's tip.
        nearest = np.maximum(nearest, np.quantile(gaps, 0.25, axis=1) - parts.spacing * to_cm)
    travelled = np.linalg.norm(skin[0] - skin[-1], axis=1).min() * to_cm > MOVED_CM
    if not on_the_body and (travelled or contact.hold in ("ground-lock", "pin")):
        nearest[1:-1] = 0  # Between the keys, `locks` judges it.
    nearest[1:] *= np.array(frames[1:]) < contact.last
    nearest[-1] *= count == 1 or contact.first == 0  # The step before has the reading for its own end.
    worst = 0 if not nearest.max() > max(nearest[0] + 0.5, LIMIT_CM) else int(nearest.argmax())
    line, where = subject.locate(frames[worst])
    target = contact.target if "_" in contact.target else f"the {contact.target}"
    verb = "ends" if worst == 0 else "is" if frames[worst] == 0 else "comes"
    message = f"{contact.using or contact.part} {verb} {nearest[worst]:.1f} cm from {target} {where}"
    cause = _AT_THE_START if frames[worst] == 0 and count > 1 else _CAUSES[contact.hold]
    shown = marks(skin[worst, gaps[worst] < gaps[worst].min() + 2])
    amount, bound = float(nearest[worst]), TOUCH if on_the_body or worst else None
    return Reading(contact.part, amount, frames[worst], contact.line or line, message, cause, bound, marks=shown)


def _misplaced(subject: Subject) -> Iterator[Reading]:
    """A foot that reaches for the floor or a prop, and lands far to one side of where its angles point."""
    keys = subject.brief.keys
    for key in (key for before, key in pairwise(keys) if not key.travel and key.angles[0, 1] == before.angles[0, 1]):
        feet = [
            each for each in key.contacts if each.hold == "reach" and each.effector.startswith("foot") and not each.at
        ]
        for contact in feet if len(feet) == 1 else ():
            shown, written = subject.joints[[key.frame]], poses_from_angles(subject.parts.stance, key.angles[None])
            apart = [
                each.seen_from("pelvis", each.at("ankle_left")) - each.seen_from("pelvis", each.at("ankle_right"))
                for each in (shown, written)
            ]
            aside, where = float(abs(apart[0] - apart[1])[0, 0]) * subject.mesh.to_cm, subject.locate(key.frame)[1]
            message = f"{contact.effector} lands {aside:.0f} cm to one side of where the legs' angles put it {where}"
            at = marks(shown.at(contact.effector.replace("foot", "ankle")))
            yield Reading(contact.effector, aside, key.frame, contact.line, message, _IN_THE_WAY, ASIDE, marks=at)
