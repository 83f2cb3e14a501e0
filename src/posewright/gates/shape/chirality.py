"""A pair made by rotation and not reflection; inverted winding; and a pair that is wrong alike on both sides."""

import re
from collections.abc import Iterator

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import SIDES
from posewright.core.printable import listed
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.expectations import ExpectedPair, Selection
from posewright.gates.geometry.fitting import least_misfit, tree_of
from posewright.gates.geometry.mesh import ARM, LEG, LIMBS, Mesh, marks, within
from posewright.gates.geometry.remembering import remembered_of
from posewright.gates.geometry.silhouettes import silhouette
from posewright.gates.selections import chosen, faces_within
from posewright.gates.subject import Subject
from posewright.rig.mesh.surface import face_crosses

LIMIT_CM = 0.1  # By which a rotation may fit a pair better than a reflection does
INVERTED = Bound(75.0, "%")
WRONG_BIAS = Bound(2.0, "% of its width")
_CLEARLY = 0.4  # One fit is the explanation when it leaves less than this share of the other's misfit.
_IN_SIGHT = 0.1  # Of a part's outline. Less of it, such as teeth between the lips, is not noticed.
_MOST_COMPARED = 4000  # Of a part's nodes, for their mean distance from its twin
_MIRROR = np.array([-1.0, 1.0, 1.0])
_REFLECT = "make it by negating x alone, and then reverse its triangles"
_LEFT = re.compile(r"[Ll]eft|LEFT|(?<![A-Za-z])[Ll](?![A-Za-z])|(?<=[a-z])L(?![a-z])")
_RIGHT = {"left": "right", "Left": "Right", "LEFT": "RIGHT", "l": "r", "L": "R"}


def chirality(subject: Subject) -> Verdict:
    if subject.expected.pairs:  # They may be chosen by colour.
        return _verdict(subject)
    return remembered_of(subject.character, "chiralities", lambda: _verdict(subject))


def _verdict(subject: Subject) -> Verdict:
    mesh, readings, unlike = subject.mesh, list(_windings(subject.mesh)), []
    pairs = [(f"{limb}_left", f"{limb}_right") for limb in (*ARM.values(), *LEG.values())]
    nodes = {name: np.flatnonzero(mesh.skin_of(name)) for pair in pairs for name in pair}
    for pair in (*subject.expected.pairs, *_named_pairs(subject)):
        pairs.append((pair.left.name, pair.right.name))
        for where in (pair.left, pair.right):
            nodes[where.name] = np.unique(chosen(mesh, where))
            if not len(faces := faces_within(mesh, nodes[where.name])):
                message, advice = f"{where.name} is missing", "check its name against the character's parts"
                readings.append(Reading(where.name, 0, None, None, message, advice, Bound(1, "faces", least=True)))
            elif pair.bias:
                readings.append(_biased(mesh, where.name, faces, pair.bias))
    for left, right in pairs:
        reading = _mirrored(mesh, left, right, mesh.points[nodes[left]], mesh.points[nodes[right]])
        readings += [reading] if reading else []
        unlike += [] if reading else [f"{left} and {right}"]
    readings += _feet(mesh)
    unseen = "The bias of pairs other than the feet, unless it is stated."
    unseen += f" Pairs too unlike to compare: {listed(unlike)}." if unlike else ""
    assumed = ("a foot reaches farthest forward on its inner side, as the big toe does",)
    return Verdict(
        "chirality",
        "Chirality",
        "cm",
        LIMIT_CM,
        tuple(readings),
        unseen,
        blame="surface",
        coverage={"unmeasured_pairs": tuple(unlike)},
        assumptions=assumed,
    )


def _named_pairs(subject: Subject) -> Iterator[ExpectedPair]:
    """Such as Horn.L and Horn.R. What the hands carry is often one item twice, and is left out."""
    names = dict.fromkeys(thing.name for thing in subject.mesh.things if not thing.carried)
    for name in (name for name in names if name not in {pair.left.part for pair in subject.expected.pairs}):
        if (twin := _LEFT.sub(lambda found: _RIGHT[found[0]], name)) != name and twin in names:
            yield ExpectedPair(Selection(name), Selection(twin))


def _mirrored(mesh: Mesh, left: str, right: str, one: Floats, other: Floats) -> Reading | None:
    """None where neither a reflection nor a rotation makes the one from the other."""
    if min(len(one), len(other)) < 4:
        return None
    tree, centred, name = tree_of(other - other.mean(axis=0)), one - one.mean(axis=0), f"{left} and {right}"
    centred = centred[:: len(one) // _MOST_COMPARED + 1]
    reflected, *turned = (
        float(np.mean(tree.query(centred * signs)[0])) * mesh.to_cm for signs in (_MIRROR, (-1, 1, -1), (-1, -1, 1))
    )
    rotated = min(turned)
    if reflected > LIMIT_CM and rotated > _CLEARLY * reflected:  # The two may be posed differently.
        reflected, rotated = (least_misfit(one, other, handedness) * mesh.to_cm for handedness in (-1, 1))
    if rotated < _CLEARLY * reflected:
        message = f"{right} is {left} rotated, not reflected: a reflection leaves {reflected:.1f} cm between them"
        return Reading(name, reflected - rotated, None, None, message, _REFLECT, marks=marks(other))
    if reflected < max(_CLEARLY * rotated, 3 * LIMIT_CM):
        return Reading(name, 0.0, None, None, f"{name} are reflections within {reflected:.2f} cm")
    return None


def _windings(mesh: Mesh) -> Iterator[Reading]:
    """Welding turns whole islands the right way out, so this reads the parts' own faces."""
    faces = np.concatenate(
        [n[part.faces] for part, n in zip(mesh.character.parts, mesh.surface.part_nodes, strict=True)]
    )
    inverted: dict[str, list[tuple[float, str, Ints]]] = {}
    normals, middles = face_crosses(mesh.points, faces), sum(mesh.points.take(corner, axis=0) for corner in faces.T) / 3
    for index, piece in enumerate(mesh.pieces):
        own = np.flatnonzero(mesh.face_pieces == index)
        crosses, centres, areas = normals.take(own, axis=0), np.take(middles, own, axis=0), mesh.face_areas[own]
        cones = np.einsum("ij,ij->i", centres - areas @ centres / (areas.sum() + 1e-300), crosses)
        # A sheet has no inside to face: its area vectors add up, where those of a limb or a solid cancel.
        if np.linalg.norm(crosses.sum(axis=0)) < areas.sum() and -cones.sum() > 0.05 * areas.sum() ** 1.5:
            share = 100 * float(-cones[cones < 0].sum() / np.abs(cones).sum())
            inverted.setdefault(piece.thing.name, []).append((share, piece.limb, own))
    for name, found in inverted.items():
        shares, limbs, turned = zip(*found, strict=True)
        among = np.concatenate(turned)
        message = f"{name} is inside out at {listed(sorted(limbs, key=LIMBS.index))}: {max(shares):.0f}% faces inward"
        advice = "reverse its triangles: a reflection inverts their winding"
        hidden = not INVERTED.holds(max(shares)) and _is_hidden(mesh, among)
        shown = marks(mesh.points[faces[among]].mean(axis=1))
        yield Reading(
            name, max(shares), None, None, message + ", out of sight" * hidden, advice, INVERTED, hidden, shown
        )


def _is_hidden(mesh: Mesh, among: Ints) -> bool:
    """Whether the rest of the character covers some faces from all four sides."""
    faces, seen, outline = mesh.faces, 0, 0
    for azimuth in (0, 90, 180, 270):
        seen += int(np.isin(silhouette(mesh.points, faces, azimuth).faces, among).sum())
        outline += silhouette(mesh.points, faces[among], azimuth).area
    return seen < _IN_SIGHT * outline


def _spread(mesh: Mesh, faces: Ints) -> Floats:
    strewn, shares = mesh.strew(faces, 4000)
    return within(mesh.points, mesh.faces[strewn], shares)


def _medial_bias(outward: Floats, bulk: Floats) -> float:
    """How far `bulk` lies towards the midline from the middle of `outward`, in percent of that's width."""
    return float(100 * ((outward.min() + outward.max()) / 2 - bulk.mean()) / (np.ptp(outward) + 1e-12))


def _biased(mesh: Mesh, name: str, faces: Ints, wanted: str) -> Reading:
    points = _spread(mesh, faces)
    outward = points[:, 0] * np.sign(points[:, 0].mean())
    bias = _medial_bias(outward, outward)
    message = f"{name} has a {'medial' if bias > 0 else 'lateral'} bias of {abs(bias):.0f}%, and {wanted} is expected"
    wrong = max(0.0, -bias if wanted == "medial" else bias)
    return Reading(name, wrong, None, None, message, "swap the two of the pair", WRONG_BIAS, marks=marks(points))


def _feet(mesh: Mesh) -> Iterator[Reading]:
    """Feet on the wrong legs mirror each other perfectly. Shoes vary, so this is only a note."""
    biases, tips = [], []
    for side, sign in zip(SIDES, (1, -1), strict=True):
        if not len(faces := faces_within(mesh, mesh.skin_of(f"foot_{side}"))):
            return
        points = _spread(mesh, faces)
        flat = (points - points.mean(axis=0))[:, ::2] * (sign, 1)
        ahead = np.linalg.svd(flat, full_matrices=False)[2][0]
        ahead *= np.sign(ahead[1])
        along, outward = flat @ ahead, flat @ (ahead[1], -ahead[0])
        tips.append(points[tip := along > along.max() - 0.05 * np.ptp(along)])
        biases.append(_medial_bias(outward[along > 0], outward[tip]))
    bias = max(biases)
    message = f"the tips of the feet are {abs(bias):.0f}% of their width to the {'inside' if bias > 0 else 'outside'}"
    advice, bound = "the big toe is on the inside: the feet may be on the wrong legs", Bound(5.0, WRONG_BIAS.unit)
    yield Reading("feet", max(0.0, -bias), None, None, message, advice, bound, True, marks(np.concatenate(tips)))
