"""A joint that collapses as it bends or twists."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import PARENTS
from posewright.core.printable import listed
from posewright.core.report import Reading, Verdict
from posewright.gates.geometry.junctions import Junction, junctions
from posewright.gates.geometry.mesh import Mesh, marks
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped

GATE = "joint_volume", "Joint volume"
LIMIT_PERCENT = 50.0
REACH = 1.5  # Radii of the limb, from the joint


def joint_volume(subject: Subject) -> Verdict:
    """The volume between a joint and the skin near it. Skin that only turns about the joint keeps all of it.

    A loss shows only as far as the limb gets thinner, so what a bend takes from its length is a note.
    """
    if not subject.frames:
        return skipped(*GATE, NO_MOTION)
    mesh, skins, cut = subject.mesh, {}, []
    for at in junctions(mesh):
        corners = mesh.points[mesh.faces[at.faces]] - at.place
        along = corners @ at.axis
        gap = np.maximum(along.min(axis=1), -along.max(axis=1))  # Negative for a face that spans the joint
        beside = np.linalg.norm(corners - along[..., None] * at.axis, axis=2).min(axis=1) < 2 * at.radius
        faces = mesh.faces[at.faces[(gap < REACH * at.radius / 2) & beside]]
        if (volume := _volume(mesh.points, faces, at.place)) > 0.2 * at.radius**3:
            skins[at.joint] = at, faces, volume
        else:
            cut.append(at.joint)
    worst = dict.fromkeys(skins, (False, -np.inf, 0, mesh.points))
    for frame, matrices in subject.poses():
        points = mesh.posed(matrices)
        for joint, (at, faces, volume) in skins.items():
            kept = 100 * _volume(points, faces, mesh.joint_at(joint, matrices)) / volume
            thin = kept < (100 - LIMIT_PERCENT) * _shortening(mesh, at, matrices)
            worst[joint] = max(worst[joint], (thin, max(100 - kept, 0.0), frame, points), key=lambda found: found[:2])
    advice = "share its twist with a twist bone, narrow the blend of its weights, or add loops if it has too few"
    readings = []
    for joint, (thin, lost, frame, points) in worst.items():
        (line, where), shown = subject.locate(frame), points[np.unique(skins[joint][1])]
        message = f"{joint} loses {lost:.0f}% of its volume {where}"
        readings.append(Reading(joint, lost, frame, line, message, advice, advisory=not thin, marks=marks(shown)))
    unseen = "The spine, neck, fingers and toes."
    unseen += f" Joints that no surface bends across: {listed(cut, 12)}." if cut else ""
    return Verdict(
        *GATE,
        "%",
        LIMIT_PERCENT,
        tuple(readings),
        unseen,
        blame="rig",
        skipped=not readings,
        coverage={"unmeasured_joints": tuple(cut)},
        assumptions=(f"a joint may lose {LIMIT_PERCENT:g}% of the volume in a length of {REACH} radii round it",),
    )


def _shortening(mesh: Mesh, at: Junction, matrices: Floats) -> float:
    """The share of its length that evenly blended skin keeps: the cosine of half the joint's bend from rest.

    At a shoulder or hip it counts twice, for there the skin on the inside also folds away against the trunk.
    """
    bones = mesh.character.bones
    above = bones.get(str(PARENTS[at.joint]), bones["chest"])
    upper, lower = (matrices[bone, :, :3] @ at.axis for bone in (above, bones[at.joint]))
    cosine = float(np.linalg.norm(upper + lower) / (np.linalg.norm(upper) + np.linalg.norm(lower)))
    return cosine**2 if at.joint.startswith(("shoulder", "hip")) else cosine


def _volume(points: Floats, faces: Ints, apex: Floats) -> float:
    a, b, c = points[faces.T] - apex
    return float((a * np.cross(b, c)).sum() / 6)
