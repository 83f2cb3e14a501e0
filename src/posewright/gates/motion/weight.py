"""Weight on the head or the trunk that nothing asked for."""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Bools
from posewright.core.report import Reading, Verdict
from posewright.core.signals import nearness
from posewright.gates.geometry.mesh import marks
from posewright.gates.subject import Subject
from posewright.gates.verdicts import skipped

GATE = "weight", "Unasked weight"
LIMIT_SECONDS = 0.05
ON_THE_FLOOR_CM = 1.5
NEARBY_SECONDS = 0.5  # From a rest that a source has
_TRUNK = ("pelvis", "back", "chest")
_CROWN_DOWN = -0.35  # The height of a head's upward direction
_CAUSE = "the limbs that should bear the body do not reach the floor with these angles, so it comes down on this part"


def unasked_weight(subject: Subject) -> Verdict:
    brief = subject.brief
    if not brief.keys and brief.angles is None:
        return skipped(*GATE, "Nothing says what this motion should rest on.")
    unseen = "Weight on a prop, and the trunk of a body that starts by lying or sitting."
    assumed = (f"skin within {ON_THE_FLOOR_CM:g} cm of the floor bears on it",)
    return Verdict(*GATE, "s", LIMIT_SECONDS, tuple(_readings(subject)), unseen, assumptions=assumed)


def _readings(subject: Subject) -> Iterator[Reading]:
    joints, lying = subject.joints, _asked(subject, _TRUNK)
    crown = joints.turned("head", (0, 1, 0))[:, 1] < _CROWN_DOWN
    # A head may lie beside a trunk that lies, but nothing written puts a body on its crown.
    unasked = {"head": ~_asked(subject, ("head",)) & (crown & _is_lowest(subject) | ~lying), "trunk": ~lying}
    for part, regions in (("head", ("head", "neck")), ("trunk", ("pelvis", "spine", "chest"))):
        columns = [index for index, region in enumerate(subject.skin.regions) if region in regions]
        near = subject.support.gaps[:, columns].min(axis=1, initial=np.inf) < ON_THE_FLOOR_CM
        frames = np.flatnonzero(near & unasked[part])
        if not len(frames):
            continue
        some = frames[:: len(frames) // 200 + 1]
        skin = subject.parts.coarse.track(_bearing_skin(subject, part), subject.matrices(some.tolist()))
        down = skin[..., 1] * subject.mesh.to_cm < ON_THE_FLOOR_CM + 0.5
        if down.any():
            at, seconds = int(down.sum(axis=1).argmax()), down.any(axis=1).mean() * len(frames) / subject.clip.fps
            line, where = subject.locate(int(some[at]))
            message = f"the body rests on its {part} {where}, for {seconds:.1f} s in all, and no contact asks for that"
            yield Reading(part, seconds, int(some[at]), line, message, _CAUSE, marks=marks(skin[at, down[at]]))


def _bearing_skin(subject: Subject, part: str) -> Bools:
    """(samples,). What hangs from the trunk to below mid-thigh, such as a cape, bears nothing."""
    parts = subject.parts
    above = parts.points[:, 1] > (parts.place("hip_left") + parts.place("knee_left"))[1] / 2
    return np.asarray(parts.on(part) & above)


def _is_lowest(subject: Subject) -> Bools:
    """(frames,): whether the hips are well above the head, so that it is under the body's weight."""
    rise = (subject.joints.at("pelvis") - subject.joints.at("head"))[:, 1]
    return np.asarray(rise > 0.7 * np.linalg.norm(subject.parts.place("head") - subject.parts.place("pelvis")))


def _asked(subject: Subject, parts: tuple[str, ...]) -> Bools:
    """(frames,): whether one of some parts should be down, or is on its way down or up."""
    brief, asked = subject.brief, np.zeros(subject.clip.frame_count, bool)
    if "pelvis" in brief.rests_on and parts == _TRUNK:
        return ~asked
    for contact in brief.contacts:
        asked[contact.first : contact.last + 1] |= contact.part in parts
    for key in brief.keys:
        asked[key.frame] |= bool({*key.rests_on} & {*parts})
    if not brief.keys:
        return nearness(asked, NEARBY_SECONDS * subject.clip.fps) > 0
    ends = [0, *(key.frame for key in brief.keys), len(asked)]
    for index in [index for index, key in enumerate(brief.keys) if asked[key.frame]]:
        asked[ends[index] : ends[index + 2] + 1] = True
    return asked
