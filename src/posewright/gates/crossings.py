"""Overlaps as readings: what self-intersection and pairwise penetration share."""

from collections.abc import Callable
from dataclasses import replace

from posewright.core.report import Reading, Verdict
from posewright.gates.mesh import PARENT_LIMB, Piece, whole_limb
from posewright.gates.overlaps import GRAZING, INSIDE, Overlap
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION, listed

LIMIT_CM = 2.0

_ASSUMPTIONS = (
    f"skin may press {LIMIT_CM:g} cm into skin, as flesh and cloth give",
    f"a point is inside where the winding number is over {INSIDE}, and undecided from {GRAZING}",
)
_CREASE = "linear skinning folds at a bent joint; where it shows, bend it less or add a corrective bone"
_UNDECIDED = "the surface is open there, so inside and outside are not defined: look at the picture"
_ADVICE = "move the limb clear in the motion, or allow the pair if they are meant to touch: --allow "


def crossings(subject: Subject, gate: str, title: str, belongs: Callable[[Piece, Piece], bool], unseen: str) -> Verdict:
    """One reading for each two whole limbs or items, at their worst, so that one collision is one finding."""
    found, groups = subject.overlaps, dict[frozenset[str], list[Overlap]]()
    for overlap in found.added:
        if belongs(overlap.piece, overlap.solid):
            groups.setdefault(frozenset(map(_group, (overlap.piece, overlap.solid))), []).append(overlap)
    readings = sorted((_reading(subject, group) for group in groups.values()), key=lambda reading: -reading.amount)
    allowed = tuple(f"{allowance.first},{allowance.second}" for allowance in subject.expected.allowed)
    resting = tuple(dict.fromkeys(" and ".join(_names(*pair)) for pair in found.at_rest if belongs(*pair)))
    total = len(subject.mesh.points)
    sentences = [
        f"Skin between its {found.samples:,} samples, about {found.spacing:.1f} cm apart; "
        f"{total - found.vertices:,} of {total:,} vertices are not among them.",
        unseen,
        f"Overlaps that are there at rest: {listed(resting)}." if resting else "",
        f"Pairs allowed: {listed(allowed)}." if allowed else "",
    ]
    coverage: dict[str, int | tuple[str, ...]] = {"samples": found.samples, "sampled_vertices": found.vertices}
    coverage |= {"unsampled_vertices": total - found.vertices, "overlaps_at_rest": resting, "allowed_pairs": allowed}
    words = " ".join(filter(None, sentences))
    verdict = Verdict(gate, title, "cm", LIMIT_CM, tuple(readings), words, coverage=coverage, assumptions=_ASSUMPTIONS)
    return verdict if subject.frames else replace(verdict, skipped=True, unseen=f"{NO_MOTION} {sentences[2]}".strip())


def _group(piece: Piece) -> str:
    return f"carried by {piece.limb}" if piece.thing.carried else whole_limb(piece.limb)


def _names(piece: Piece, solid: Piece) -> tuple[str, str]:
    return (piece.limb, solid.limb) if piece.thing == solid.thing else (piece.thing.name, solid.thing.name)


def _is_crease(overlap: Overlap) -> bool:
    """Whether the two are of one limb, or meet at a joint. An item is no part of the skin that folds there."""
    one, other = overlap.piece, overlap.solid
    if one.thing.carried or other.thing.carried:
        return one.limb == other.limb
    return one.limb in (other.limb, PARENT_LIMB[other.limb]) or other.limb == PARENT_LIMB[one.limb]


def _reading(subject: Subject, group: list[Overlap]) -> Reading:
    """group: deepest first."""
    worst = max(group, key=lambda o: (o.depth > LIMIT_CM and o.decided and not _is_crease(o), o.depth))
    names, (line, where) = _names(worst.piece, worst.solid), subject.locate(worst.frame)
    first, second = (
        name if name == piece.limb or piece.thing.carried else f"{name} ({piece.limb})"
        for name, piece in zip(names, (worst.piece, worst.solid), strict=True)
    )
    verb = "may go" if not worst.decided else "folds" if _is_crease(worst) else "goes"
    message = f"{'undecided: ' * (not worst.decided)}{first} {verb} {worst.depth:.1f} cm into {second} {where}"
    others = {piece.thing.name for o in group if o.depth > LIMIT_CM for piece in (o.piece, o.solid)}
    if others := others - {worst.piece.thing.name, worst.solid.thing.name}:
        message += f"; also {listed(sorted(others))}"
    advice = _UNDECIDED if not worst.decided else _CREASE if _is_crease(worst) else _ADVICE + ",".join(names)
    advisory = _is_crease(worst) or not worst.decided
    return Reading(" and ".join(names), worst.depth, worst.frame, line, message, advice, None, advisory, worst.marks)
