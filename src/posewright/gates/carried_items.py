"""A carried item that stretches, or lags behind what holds it."""

from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import JOINTS
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.fitting import laid_on
from posewright.gates.mesh import limb_of, marks, moved
from posewright.gates.selections import chosen
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, skipped
from posewright.rig.regions import Region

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
    readings = tuple(reading for name, nodes in items.items() for reading in _readings(subject, name, nodes))
    unseen = "Parts that are not held, named as an item, or stated to be rigid." + f" {NO_MOTION}" * (
        not subject.frames
    )
    assumed = (f"an item may stretch or slip {LIMIT_CM:g} cm, and have {SPLIT.limit:g}% of its weight on another limb",)
    coverage = {"measured_parts": tuple(items)}
    return Verdict(*GATE, "cm", LIMIT_CM, readings, unseen, blame="rig", coverage=coverage, assumptions=assumed)


def _readings(subject: Subject, name: str, nodes: Ints) -> Iterator[Reading]:
    mesh = subject.mesh
    loads, rest = mesh.joint_loads(nodes).mean(axis=0), mesh.points[nodes]
    holder = JOINTS[int(loads.argmax())]
    stretch: tuple[float, int | None, Floats] = (0.0, None, rest)
    lag = stretch
    for frame, matrices in subject.poses():
        posed = mesh.posed(matrices)[nodes]
        bent = np.linalg.norm(posed - laid_on(rest, posed), axis=1) * mesh.to_cm
        behind = np.linalg.norm(posed - moved(matrices[subject.character.bones[holder]], rest), axis=1) * mesh.to_cm
        stretch = (float(bent.max()), frame, posed) if bent.max() > stretch[0] + 1e-4 else stretch
        lag = (float(behind.max()), frame, posed) if behind.max() > lag[0] + 1e-4 else lag
    others = [index for index, joint in enumerate(JOINTS) if limb_of(joint) != limb_of(holder)]
    split = 100 * float(loads[others].sum())
    shares = f"{100 * loads.max():.0f}% on {holder} and {split:.0f}% on {JOINTS[others[int(loads[others].argmax())]]}"
    if stretch[0] > LIMIT_CM:
        amount, at, points = stretch
        line, where = subject.locate(at)
        message = f"{name} is pulled {amount:.1f} cm out of shape {where}" + f", with {shares}" * (split > 0.5)
        yield Reading(name, amount, at, line, message, _RIGID, marks=marks(points))
    elif not SPLIT.holds(split):
        yield Reading(name, split, None, None, f"{name} is split, with {shares}", _RIGID, SPLIT, marks=marks(rest))
    else:
        amount, at, points = lag
        line, where = subject.locate(at)
        message = f"{name} lags {amount:.1f} cm behind {holder} {where}" if amount else f"{name} stays with {holder}"
        advice = "parent its bone to the joint that holds it, and take that bone's own keys out"
        yield Reading(name, amount, at, line, message, advice, marks=marks(points))
