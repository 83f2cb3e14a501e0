"""A curved part, such as a horn, a bow or a hook, that has straightened or stretched."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.printable import listed
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.expectations import ExpectedArc, Selection
from posewright.gates.geometry.arcs import Arc, fit_arc, slices_of
from posewright.gates.geometry.mesh import LIMBS, Mesh, marks, within
from posewright.gates.selections import chosen, faces_within
from posewright.gates.subject import Subject
from posewright.rig.mesh.part_names import kind_of

LIMIT_PERCENT = 15.0
_SAMPLES = 3_000
_LIMP = ("hair", "cape", "belt")  # Kinds of part that are meant to bend


@dataclass(frozen=True, eq=False)
class _Sweep:
    corners: Ints  # (samples, 3), nodes
    shares: Floats  # (samples, 3)
    slices: Ints  # (samples,)

    def points(self, nodes: Floats) -> Floats:
        return within(nodes, self.corners, self.shares)


def swept_arc(subject: Subject) -> Verdict:
    mesh, stated = subject.mesh, subject.expected.arcs
    readings, measured = [], set()
    for expected in (*stated, *_candidates(mesh, {arc.where.part for arc in stated})):
        name, faces = expected.where.name, faces_within(mesh, chosen(mesh, expected.where))
        if not len(faces):
            if expected in stated:
                advice = "check its name against the character's parts"
                readings.append(Reading(name, 0, None, None, f"{name} is missing", advice, Bound(1, "faces", True)))
            continue
        strewn, shares = mesh.strew(faces, _SAMPLES)
        corners = mesh.faces[strewn]
        sweep = _Sweep(corners, shares, slices_of(within(mesh.points, corners, shares)))
        rest = fit_arc(sweep.points(mesh.points), sweep.slices)
        if expected in stated or (rest.span > 30 and rest.length > 12 * rest.thickness > 12 * rest.misfit):
            readings.append(_reading(subject, expected, sweep, rest))
            measured.add(expected.where.part)
    others = tuple(name for name in dict.fromkeys(mesh.surface.part_names) if name not in measured)
    unseen = f"Parts that are neither long, curved and stiff, nor stated to be: {listed(others) or 'none'}."
    return Verdict(
        "swept_arc",
        "Swept arcs",
        "%",
        LIMIT_PERCENT,
        tuple(readings),
        unseen,
        blame="rig",
        skipped=not readings,
        coverage={"unmeasured_parts": others},
        assumptions=(f"a curved part's radius, span, length and taper may change by {LIMIT_PERCENT:g}%",),
    )


def _candidates(mesh: Mesh, stated: set[str | None]) -> Iterator[ExpectedArc]:
    """Carried items, and single pieces on the head or trunk. What is on a limb is meant to bend with it."""
    for index, thing in enumerate(mesh.things):
        limbs, islands = (np.unique(each[mesh.node_things == index]) for each in (mesh.limbs, mesh.islands))
        alone = thing.parts == (thing.name,) and thing.name not in stated and kind_of(thing.name) not in _LIMP
        if alone and (thing.carried or (len(islands) == 1 and {LIMBS[limb] for limb in limbs} <= {"head", "trunk"})):
            yield ExpectedArc(Selection(thing.name))


def _reading(subject: Subject, expected: ExpectedArc, sweep: _Sweep, rest: Arc) -> Reading:
    mesh, name = subject.mesh, expected.where.name
    wanted = {
        "bend radius": (expected.radius or 100 * rest.radius, " cm"),
        "span": (expected.span or rest.span, " degrees"),
        "taper": (expected.taper or rest.taper, ""),
        "length": (100 * rest.length, " cm"),
    }

    def change(points: Floats) -> tuple[float, str]:
        arc = fit_arc(points, sweep.slices)
        found = dict(zip(wanted, (100 * arc.radius, arc.span, arc.taper, 100 * arc.length), strict=True))
        # As a share of the greater, so that a straight part's endless radius is 100% and no more.
        off = {key: 100 * abs(found[key] - value) / max(found[key], value, 1e-9) for key, (value, _) in wanted.items()}
        key = "span" if arc.span < 5 <= wanted["span"][0] else max(off, key=off.__getitem__)
        value, unit = wanted[key]
        return off[key], f"{name} has a {key} of {found[key]:.3g}{unit} against {value:.3g}{unit}"

    frame, shown = None, sweep.points(mesh.points)
    amount, words = change(shown)
    for at, matrices in subject.poses():
        points = sweep.points(mesh.posed(matrices))
        if (now := change(points))[0] > amount + 0.01:
            frame, shown, (amount, words) = at, points, now
    line, where = subject.locate(frame)
    advice = "mend its surface, or the values that are stated" if frame is None else "bind it rigidly to one bone"
    bound = Bound(expected.tolerance, "%") if expected.tolerance else None
    return Reading(name, amount, frame, line, f"{words} {where}", advice, bound, marks=marks(shown))
