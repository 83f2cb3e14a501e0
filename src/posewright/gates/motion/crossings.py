"""Overlaps as readings: what self-intersection and pairwise penetration share."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace

from posewright.core.humanoid import JOINTS
from posewright.core.printable import listed
from posewright.core.report import Reading, Verdict
from posewright.gates.brief import limb_moved
from posewright.gates.geometry.mesh import Piece, limb_of, whole_limb
from posewright.gates.geometry.overlaps import GRAZING, INSIDE, Overlap, is_crease
from posewright.gates.subject import Subject
from posewright.gates.verdicts import NO_MOTION

LIMIT_CM = 2.0
# An overlap shows once it is this deep, hides this much of the thinner part, and covers more than a thumb does.
FAILS_CM, FAILS_SHARE, FAILS_AREA = 2.5, 0.3, 90.0

ASSUMPTIONS = (
    f"flesh and cloth give by {FAILS_CM:g} cm, or by {FAILS_SHARE:.0%} of the thinner part's thickness",
    f"a point is inside where the winding number is over {INSIDE}, and undecided from {GRAZING}",
)
_CREASE = "linear skinning folds at a bent joint; where it shows, bend it less or add a corrective bone"
_UNDECIDED = "the surface is open there, so inside and outside are not defined: look at the picture"
_NOTES = {"crease": ("folds", _CREASE), "undecided": ("may go", _UNDECIDED)}
_CAUSE = "the limb has no room there on this body"
_ALLOW = "; if the two are meant to overlap, allow the pair: --allow "


def crossings(subject: Subject, gate: str, title: str, belongs: Callable[[Piece, Piece], bool], unseen: str) -> Verdict:
    """One reading for each arm, leg or handful of items, one for all creases, and one for all that is undecided."""
    found = subject.overlaps
    settled = {frozenset(_names(o.piece, o.solid)) for o in found.added if o.decided and o.depth > LIMIT_CM}
    own = [o for o in found.added if belongs(o.piece, o.solid)]
    own = [o for o in own if o.decided or frozenset(_names(o.piece, o.solid)) not in settled]
    allowed = tuple(f"{allowance.first},{allowance.second}" for allowance in subject.expected.allowed)
    resting = tuple(dict.fromkeys(" and ".join(_names(*pair)) for pair in found.at_rest if belongs(*pair)))
    deep = (overlap for overlap in own if overlap.depth > LIMIT_CM)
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
    readings = overlap_readings(subject, own, can_allow=True)
    verdict = Verdict(gate, title, "cm", LIMIT_CM, readings, words, coverage=coverage, assumptions=ASSUMPTIONS)
    return verdict if subject.frames else replace(verdict, skipped=True, unseen=f"{NO_MOTION} {sentences[2]}".strip())


def overlap_readings(subject: Subject, overlaps: Sequence[Overlap], can_allow: bool) -> tuple[Reading, ...]:
    """One for each cause: the deepest of its overlaps that show, or else its deepest. overlaps: deepest first."""
    groups: dict[str, list[Overlap]] = {}
    for overlap in sorted(overlaps, key=lambda overlap: not _shows(subject, overlap)):
        groups.setdefault(_cause(overlap), []).append(overlap)
    return tuple(_reading(subject, cause, group, can_allow) for cause, group in groups.items())


def _shows(subject: Subject, overlap: Overlap) -> bool:
    """A small part, or a hand that was told to touch there, must go twice as deep."""
    deep, limbs = (
        max(FAILS_CM, FAILS_SHARE * overlap.thickness),
        {whole_limb(overlap.piece.limb), whole_limb(overlap.solid.limb)},
    )
    touches = (each for each in subject.brief.contacts if each.target in JOINTS)
    meant = any({limb_moved(each.part), whole_limb(limb_of(each.target))} == limbs for each in touches)
    return overlap.depth > (2 * deep if meant or overlap.area <= FAILS_AREA else deep)


def _names(piece: Piece, solid: Piece) -> tuple[str, str]:
    return (piece.limb, solid.limb) if piece.thing == solid.thing else (piece.thing.name, solid.thing.name)


def _cause(overlap: Overlap) -> str:
    """Of the two, the one to move: what a hand carries, or else the arm, the leg or the head, in that order."""
    if not overlap.decided or is_crease(overlap.piece, overlap.solid):
        return "crease" if overlap.decided else "undecided"
    pieces = overlap.piece, overlap.solid
    movers = [f"carried by {piece.limb}" if piece.thing.carried else whole_limb(piece.limb) for piece in pieces]
    return min(movers, key=lambda name: (not name.startswith("carried"), name in ("head", "trunk"), name))


def _reading(subject: Subject, cause: str, group: list[Overlap], can_allow: bool) -> Reading:
    worst = group[0]
    names, (line, where) = _names(worst.piece, worst.solid), subject.locate(worst.frame)
    first, second = (
        name if name == piece.limb or piece.thing.carried else f"{name} ({piece.limb})"
        for name, piece in zip(names, (worst.piece, worst.solid), strict=True)
    )
    verb, advice = _NOTES.get(cause, ("goes", _CAUSE + (_ALLOW + shlex.quote(",".join(names))) * can_allow))
    message = f"{'undecided: ' * (not worst.decided)}{first} {verb} {worst.depth:.1f} cm into {second} {where}"
    pairs: dict[frozenset[str], str] = {}
    for overlap in (overlap for overlap in group if overlap.depth > LIMIT_CM):
        pair = _names(overlap.piece, overlap.solid)
        pairs.setdefault(frozenset(pair), f"{' in '.join(pair)} ({overlap.depth:.1f} cm)")
    if len(pairs) > 1:
        message += f"; also {listed(list(pairs.values())[1:], 2)}"
    slight = cause in _NOTES or not _shows(subject, worst)
    return Reading(" and ".join(names), worst.depth, worst.frame, line, message, advice, None, slight, worst.marks)
