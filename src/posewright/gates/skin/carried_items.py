"""A carried item that stretches, or lags behind what holds it."""

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import INDEX, JOINTS
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.geometry.fitting import laid_on
from posewright.gates.geometry.mesh import Mesh, limb_of, marks, moved, unmoved
from posewright.gates.selections import chosen
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped
from posewright.rig.mesh.regions import Region

GATE = "carried", "Carried items"
LIMIT_CM = 1.0
SPLIT = Bound(5.0, "%")
_RIGID = "a rigid item wants one bone: bind all of it to the joint that holds it"


def carried_items(subject: Subject) -> Verdict:
    mesh = subject.mesh
    items = {t.name: np.flatnonzero(mesh.node_things == index) for index, t in enumerate(mesh.things) if t.carried}
    for region in (region for region in subject.expected.regions if len(Region("", region.bones).joints) == 1):
        if len(nodes := np.unique(chosen(mesh, region.where))) and not mesh.carried[nodes].all():
            items[region.where.name] = nodes
    if not items:
        return skipped(*GATE, "No part is held, named as an item, or stated to be rigid.")
    readings = tuple(_reading(subject, name, nodes) for name, nodes in items.items())
    unseen = "Parts that are not held, named as an item, or stated to be rigid." + f" {NO_MOTION}" * (
        not subject.frames
    )
    assumed = (f"an item may stretch or slip {LIMIT_CM:g} cm, and have {SPLIT.limit:g}% of its weight on another limb",)
    coverage = {"measured_parts": tuple(items)}
    return Verdict(*GATE, "cm", LIMIT_CM, readings, unseen, blame="rig", coverage=coverage, assumptions=assumed)


def _reading(subject: Subject, name: str, nodes: Ints) -> Reading:
    mesh = subject.mesh
    loads, rest = mesh.joint_loads(nodes).mean(axis=0), mesh.points[nodes]
    holder = JOINTS[int(loads.argmax())]
    palm, grip = _palm(mesh, holder), None
    stretch: tuple[float, int | None, Floats] = (0.0, None, rest)
    lag = stretch
    for frame, matrices in subject.poses():
        posed = mesh.posed(matrices)[nodes]
        # A clip may hold an item otherwise than the rest pose does, so its first pose sets the grip.
        grip = unmoved(matrices[palm], posed) if grip is None else grip
        bent = np.linalg.norm(posed - laid_on(rest, posed), axis=1) * mesh.to_cm
        behind = np.linalg.norm(posed - moved(matrices[palm], grip), axis=1) * mesh.to_cm
        stretch = (float(bent.max()), frame, posed) if bent.max() > stretch[0] + 1e-4 else stretch
        lag = (float(behind.max()), frame, posed) if behind.max() > lag[0] + 1e-4 else lag
    others = [index for index, joint in enumerate(JOINTS) if limb_of(joint) != limb_of(holder)]
    split = 100 * float(loads[others].sum())
    shares = f"{100 * loads.max():.0f}% on {holder} and {split:.0f}% on {JOINTS[others[int(loads[others].argmax())]]}"
    if stretch[0] > LIMIT_CM:
        amount, at, points = stretch
        line, where = subject.locate(at)
        message = f"{name} is pulled {amount:.1f} cm out of shape {where}" + f", with {shares}" * (split > 0.5)
        return Reading(name, amount, at, line, message, _RIGID, marks=marks(points))
    if not SPLIT.holds(split):
        return Reading(name, split, None, None, f"{name} is split, with {shares}", _RIGID, SPLIT, marks=marks(rest))
    amount, at, points = lag
    line, where = subject.locate(at)
    if at is None or grip is None:
        return Reading(name, 0.0, None, None, f"{name} stays with {holder}")
    twirled = amount > LIMIT_CM and _is_twirled(subject, palm, at, points, grip)
    words = f"turns by {amount:.1f} cm in the grip of" if twirled else f"lags {amount:.1f} cm behind"
    advice = "unless it is meant to move in the grip, parent its bone to the holder and take its own keys out"
    return Reading(name, amount, at, line, f"{name} {words} {holder} {where}", advice, None, twirled, marks(points))


def _is_twirled(subject: Subject, palm: int, frame: int, points: Floats, grip: Floats) -> bool:
    """Whether it only turns about the hand, and is not simply where the hand was a moment before."""
    now, *before = (
        np.linalg.norm(points - moved(subject.pose(max(frame - back, 0))[palm], grip), axis=1) for back in range(4)
    )
    return bool(now.min() < now.max() / 4 and min(gaps.max() for gaps in before) > now.max() / 2)


def _palm(mesh: Mesh, joint: str) -> int:
    """The bone that moves most of a joint's own skin. Some rigs have a hand bone below the wrist."""
    own = (mesh.bone_joints[mesh.bones] == INDEX[joint]) & ~mesh.carried[:, None]
    loads = np.bincount(mesh.bones[own], mesh.weights[own], 1)
    return int(loads.argmax()) if joint.startswith("wrist") and loads.any() else mesh.character.bones[joint]
