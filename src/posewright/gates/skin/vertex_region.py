"""A region that is missing, follows the wrong bones, or has left its place or its share."""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character
from posewright.core.errors import unknown
from posewright.core.humanoid import JOINTS
from posewright.core.printable import listed
from posewright.core.report import Bound, Dominance, Reading, Verdict
from posewright.gates.expectations import ExpectedRegion, Selection
from posewright.gates.geometry.mesh import LIMBS, Mesh, marks, unmoved
from posewright.gates.geometry.poses import BODY_JOINTS
from posewright.gates.selections import chosen, faces_within
from posewright.gates.subject import Subject
from posewright.rig.mesh.part_names import kind_of
from posewright.rig.mesh.regions import Region

LIMIT_PERCENT = 10.0  # Of a region's vertices that a bone outside its allow-list may move most
LEFT_BEHIND = Bound(1.0, "cm")
_STRAY_WEIGHT = 0.5
_NEARLY_ALL = 90.0  # percent. A rule that only a name implies fails from here, for an artist may have meant less.


def vertex_region(subject: Subject) -> Verdict:
    mesh, regions = subject.mesh, regions_of(subject)
    readings = [*(reading for region in regions for reading in _readings(subject, region)), *_left_behind(subject)]
    ruled = {region.where.part for region in regions if region.bones or region.share or region.within}
    free = tuple(name for name in dict.fromkeys(mesh.surface.part_names) if name not in ruled)
    unseen = f"Parts of which nothing is expected: {listed(free)}." if free else "Vertices that are in no region."
    assumed = (f"{LIMIT_PERCENT:g}% of a region may follow other bones", "a part's name says where it is worn")
    return Verdict(
        "regions",
        "Vertex regions",
        "%",
        LIMIT_PERCENT,
        tuple(readings),
        unseen,
        blame="rig",
        skipped=not readings,
        coverage={"unmeasured_parts": free},
        assumptions=assumed,
    )


def regions_of(subject: Subject) -> list[ExpectedRegion]:
    """Those that are stated, and for each other part, what its name and place imply."""
    stated = subject.expected.regions
    others = (name for name in subject.mesh.surface.part_names if name not in {r.where.part for r in stated})
    return [*stated, *(ExpectedRegion(Selection(name), _implied(subject.mesh, name)) for name in dict.fromkeys(others))]


def dominance(subject: Subject) -> Iterator[Dominance]:
    for region in regions_of(subject):
        if len(nodes := chosen(subject.mesh, region.where)):
            yield Dominance(region.where.name, len(nodes), region.bones, None, _shares(subject.mesh.joint_loads(nodes)))


def _implied(mesh: Mesh, name: str) -> tuple[str, ...]:
    kind, heights = kind_of(name), mesh.points[chosen(mesh, Selection(name)), 1]
    if kind == "headgear" and heights.min() > mesh.joint_at("shoulder_left")[1]:
        return "head", "neck"
    thigh = mesh.joint_at("hip_left")[1], mesh.joint_at("knee_left")[1]
    on_the_belt = heights.max() > 0.85 * thigh[0] + 0.15 * thigh[1]  # Lower down, it is strapped to the leg.
    in_hand = np.abs(mesh.points[chosen(mesh, Selection(name)), 0].mean()) > abs(mesh.joint_at("elbow_left")[0])
    return ("trunk",) if kind in ("pouch", "pack") and on_the_belt and not in_hand else ()


def _shares(loads: Floats) -> dict[str, float]:
    counts = np.bincount(loads.argmax(axis=1))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return {JOINTS[joint]: round(100 * float(counts[joint]) / len(loads), 1) for joint in order}


def _readings(subject: Subject, region: ExpectedRegion) -> Iterator[Reading]:
    mesh, name, part = subject.mesh, region.where.name, region.where.part
    nodes = chosen(mesh, region.where)
    if not len(nodes):
        known = part is None or part in mesh.surface.part_names
        advice = "check its pieces and colour" if known else str(unknown(str(part), mesh.surface.part_names, "part"))
        yield Reading(name, 0, None, None, f"{name} is missing", advice, Bound(1, "vertices", least=True))
        return
    if region.bones:
        yield _followed(subject, region, nodes)
    if region.share:
        share = 100 * float(mesh.face_areas[faces_within(mesh, nodes)].sum() / mesh.face_areas.sum())
        low, high = region.share
        message = f"{name} is {share:.1f}% of the surface, and {low:g}% to {high:g}% is expected"
        bound = Bound(low, "%", least=True) if share < low else Bound(high, "%")
        advice = "mend the part, or the share that is stated"
        yield Reading(name, share, None, None, message, advice, bound, marks=marks(mesh.points[nodes]))
    if region.within:
        yield _boxed(subject, region, nodes, np.array(region.within) / 100)


def _followed(subject: Subject, region: ExpectedRegion, nodes: Ints) -> Reading:
    mesh, bones, name = subject.mesh, subject.character.bones, region.where.name
    joints = [mesh.bone_joints[bones[joint]] for joint in Region(name, region.bones).joints if joint in bones]
    loads = mesh.joint_loads(nodes)
    loads[:, joints] = 0
    stray = loads.sum(axis=1) >= _STRAY_WEIGHT
    allowed, share, frame = ", ".join(region.bones), 100 * float(stray.mean()), None
    if not stray.any():
        return Reading(name, 0.0, None, None, f"{name} follows {allowed}")
    points, farthest = mesh.points, 0.0
    anchor = bones[JOINTS[min(joints, default=0)]]
    for at, matrices in subject.poses() if share > LIMIT_PERCENT else ():
        posed = mesh.posed(matrices)
        drift = float(np.linalg.norm(unmoved(matrices[anchor], posed[nodes]) - mesh.points[nodes], axis=1).max())
        if drift > farthest + 1e-6:
            points, farthest, frame = posed, drift, at
    line, where = subject.locate(frame)
    message = f"{share:.0f}% of {name} follows {listed(list(_shares(loads[stray])), 2)}, not {allowed}"
    message += "" if frame is None else f", and is carried {farthest * mesh.to_cm:.1f} cm away {where}"
    advice = f"bind it to {allowed}: give it a region in a regions file, or paint its weights"
    advisory = region not in subject.expected.regions and share < _NEARLY_ALL
    return Reading(name, share, frame, line, message, advice, None, advisory, marks(points[nodes[stray]]))


def _left_behind(subject: Subject) -> Iterator[Reading]:
    """Skin that is weighted to a bone outside the body, and follows neither the pelvis nor its nearest joint."""
    mesh = subject.mesh
    loose = mesh.weights * mesh.loose[mesh.bones]
    if not loose.any() or not subject.frames:
        return
    frame, points, gaps, nearest = subject.frames[0], mesh.points, np.zeros(len(loose)), _nearest_joints(mesh)
    for at, matrices in subject.poses():
        posed = mesh.posed(matrices)
        kept_up = np.stack([mesh.posed(mesh.attached(matrices)), mesh.posed(matrices[nearest])])
        now = np.linalg.norm(posed - kept_up, axis=2).min(axis=0) * mesh.to_cm
        if now.max() > gaps.max():
            frame, points, gaps = at, posed, now
    bone, limb = subject.character.skeleton.names[mesh.bones.flat[loose.argmax()]], LIMBS[mesh.limbs[gaps.argmax()]]
    line, where = subject.locate(frame)
    message = f"skin of {limb} is weighted to {bone}, outside the body, and is left {gaps.max():.1f} cm behind {where}"
    advice, shown = f"take {bone} out of its weights", marks(points[gaps > LEFT_BEHIND.limit])
    yield Reading(limb, float(gaps.max()), frame, line, message, advice, LEFT_BEHIND, marks=shown)


def _nearest_joints(mesh: Mesh) -> Ints:
    """(bones,): each bone itself or, for a loose one, the bone of the joint that is nearest to the topmost loose bone
    above it that has skin, when the body is in its stance."""
    character, nearest = mesh.character, np.arange(len(mesh.loose))
    places = character.skeleton.world(None, character.stance)[0]
    joints = np.array([character.bones[joint] for joint in BODY_JOINTS if joint in character.bones])
    skinned = np.isin(nearest, mesh.bones[mesh.weights > 0])
    for bone in np.flatnonzero(mesh.loose).tolist():
        parent = character.skeleton.parents[bone]
        if parent >= 0 and nearest[parent] != parent and not _is_above_pelvis(character, parent):
            nearest[bone] = nearest[parent]
        elif skinned[bone]:
            nearest[bone] = joints[np.linalg.norm(places[joints] - places[bone], axis=1).argmin()]
    return nearest


def _is_above_pelvis(character: Character, bone: int) -> bool:
    above = character.bones["pelvis"]
    while above > bone:
        above = character.skeleton.parents[above]
    return bool(above == bone)


def _boxed(subject: Subject, region: ExpectedRegion, nodes: Ints, box: Floats) -> Reading:
    """box: (2, 3), metres."""
    mesh, name = subject.mesh, region.where.name
    if region.stays_on and region.stays_on not in subject.character.bones:
        raise unknown(region.stays_on, subject.character.bones, "joint of this character")

    def outside(points: Floats) -> Floats:
        return np.asarray(100 * np.linalg.norm(points - points.clip(*box), axis=1))

    frame, points, gaps = None, mesh.points[nodes], outside(mesh.points[nodes])
    for at, matrices in subject.poses() if region.stays_on else ():
        posed = mesh.posed(matrices)[nodes]
        now = outside(unmoved(matrices[subject.character.bones[str(region.stays_on)]], posed))
        if now.max() > gaps.max() + 1e-6:
            frame, points, gaps = at, posed, now
    line, where = subject.locate(frame)
    message, advice = f"{name} is {gaps.max():.1f} cm outside its box {where}", "mend the part, its weights, or the box"
    return Reading(
        name, float(gaps.max()), frame, line, message, advice, Bound(0.01, "cm"), marks=marks(points[gaps > 0])
    )
