"""Overlaps as readings: what self-intersection and pairwise penetration share."""

import shlex
from collections.abc import Callable
from dataclasses import replace

from posewright.core.printable import listed
from posewright.core.report import Reading, Verdict
from posewright.gates.geometry.mesh import PARENT_LIMB, Piece, whole_limb
from posewright.gates.geometry.overlaps import GRAZING, INSIDE, Overlap
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION

LIMIT_CM = 2.0

_ASSUMPTIONS = (
    f"skin may press {LIMIT_CM:g} cm into skin, as flesh and cloth give",
    f"a point is inside where the winding number is over {INSIDE}, and undecided from {GRAZING}",
)
_CREASE = "linear skinning folds at a bent joint; where it shows, bend it less or add a corrective bone"
_UNDECIDED = "the surface is open there, so inside and outside are not defined: look at the picture"
_NOTES = {"crease": ("folds", _CREASE), "undecided": ("may go", _UNDECIDED)}
_ADVICE = "move the limb clear in the motion, or allow the pair if they are meant to touch: --allow "


def crossings(subject: Subject, gate: str, title: str, belongs: Callable[[Piece, Piece], bool], unseen: str) -> Verdict:
    """One reading for each arm, leg or handful of items, one for all creases, and one for all that is undecided."""
    found, groups = subject.overlaps, dict[str, list[Overlap]]()
    settled = {frozenset(_names(o.piece, o.solid)) for o in found.added if o.decided and o.depth > LIMIT_CM}
    for overlap in found.added:
        pair = overlap.piece, overlap.solid
        if belongs(*pair) and (overlap.decided or frozenset(_names(*pair)) not in settled):
            groups.setdefault(_cause(overlap), []).append(overlap)
    readings = [_reading(subject, cause, group) for cause, group in groups.items()]
    allowed = tuple(f"{allowance.first},{allowance.second}" for allowance in subject.expected.allowed)
    resting = tuple(dict.fromkeys(" and ".join(_names(*pair)) for pair in found.at_rest if belongs(*pair)))
    deep = (overlap for group in groups.values() for overlap in group if overlap.depth > LIMIT_CM)
    total = len(subject.mesh.points)
    sentences = [
        f"Skin between its {found.samples:,} samples, about {found.spacing:.1f} cm apart; "
        f"{total - found.vertices:,} of {total:,} vertices are not among them.",
        unseen,
        f"Overlaps that are there at rest: {listed(resting, 2)}." if resting else "",
        f"Pairs allowed: {listed(allowed)}." if allowed else "",
    ]
    coverage: dict[str, int | tuple[str, ...]] = {"samples": found.samples, "sampled_vertices": found.vertices}
    coverage |= {"unsampled_vertices": total - found.vertices, "overlaps_at_rest": resting, "allowed_pairs": allowed}
    coverage["pairs_over_limit"] = tuple(dict.fromkeys(",".join(sorted(_names(o.piece, o.solid))) for o in deep))
    words = " ".join(filter(None, sentences))
    verdict = Verdict(gate, title, "cm", LIMIT_CM, tuple(readings), words, coverage=coverage, assumptions=_ASSUMPTIONS)
    return verdict if subject.frames else replace(verdict, skipped=True, unseen=f"{NO_MOTION} {sentences[2]}".strip())


def _names(piece: Piece, solid: Piece) -> tuple[str, str]:
    return (piece.limb, solid.limb) if piece.thing == solid.thing else (piece.thing.name, solid.thing.name)


def _is_crease(overlap: Overlap) -> bool:
    """Whether the two are of one limb, or meet at a joint. An item is no part of the skin that folds there."""
    one, other = overlap.piece, overlap.solid
    if one.thing.carried or other.thing.carried:
        return one.limb == other.limb
    return one.limb in (other.limb, PARENT_LIMB[other.limb]) or other.limb == PARENT_LIMB[one.limb]


def _cause(overlap: Overlap) -> str:
    """Of the two, the one to move: what a hand carries, or else the arm, the leg or the head, in that order."""
    if not overlap.decided or _is_crease(overlap):
        return "crease" if overlap.decided else "undecided"
    pieces = overlap.piece, overlap.solid
    movers = [f"carried by {piece.limb}" if piece.thing.carried else whole_limb(piece.limb) for piece in pieces]
    return min(movers, key=lambda name: (not name.startswith("carried"), name in ("head", "trunk"), name))


def _reading(subject: Subject, cause: str, group: list[Overlap]) -> Reading:
    """group: deepest first."""
    worst = group[0]
    names, (line, where) = _names(worst.piece, worst.solid), subject.locate(worst.frame)
    first, second = (
        name if name == piece.limb or piece.thing.carried else f"{name} ({piece.limb})"
        for name, piece in zip(names, (worst.piece, worst.solid), strict=True)
    )
    verb, advice = _NOTES.get(cause, ("goes", _ADVICE + shlex.quote(",".join(names))))
    message = f"{'undecided: ' * (not worst.decided)}{first} {verb} {worst.depth:.1f} cm into {second} {where}"
    pairs: dict[frozenset[str], str] = {}
    for overlap in (overlap for overlap in group if overlap.depth > LIMIT_CM):
        pair = _names(overlap.piece, overlap.solid)
        pairs.setdefault(frozenset(pair), f"{' in '.join(pair)} ({overlap.depth:.1f} cm)")
    if len(pairs) > 1:
        message += f"; also {listed(list(pairs.values())[1:], 2)}"
    subject_name = " and ".join(names)
    return Reading(subject_name, worst.depth, worst.frame, line, message, advice, None, cause in _NOTES, worst.marks)
