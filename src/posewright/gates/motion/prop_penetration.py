"""How far the skin goes into a prop."""

from posewright.core.intent import Intent
from posewright.core.report import Reading, Verdict
from posewright.gates.motion.depths import deepest_in_each_step
from posewright.gates.subject import Subject

LIMIT_CM = 1.0


def prop_penetration(subject: Subject) -> Verdict:
    readings: list[Reading] = []
    measure = subject.skin.inside
    if not isinstance(subject.intent, Intent):  # A scene's cubes are of any thickness.
        from posewright.gates.geometry.block_depth import BlockDepth

        measure = BlockDepth(subject.mesh, subject.skin).inside
    for prop in subject.clip.props:
        advice = f"add a step that takes the part round the {prop.kind}, or a contact that rests it there"
        if not isinstance(subject.intent, Intent):
            advice = f"move the target poses further from the {prop.kind}, or add one that takes the part round it"
        depths = measure(prop, subject.clip)
        readings += deepest_in_each_step(subject, depths, f"into the {prop.kind}", advice)
    unseen = "Skin between vertices, and time between frames. A depth is at most half the thickness of the prop's part."
    unseen = unseen if isinstance(subject.intent, Intent) else "Time between frames."
    return Verdict("props", "Prop penetration", "cm", LIMIT_CM, tuple(readings), unseen)
