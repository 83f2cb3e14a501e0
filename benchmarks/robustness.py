"""Whether the solver holds on documents that nobody tuned, and whether small edits make small changes."""

from pathlib import Path

import numpy as np

import posewright as pw
from benchmarks.solving import EXAMPLES
from posewright.gates.motion.sliding import sliding
from tests.solve.documents import nudged, random_document

SEEDS = range(1000, 1500)  # The tests and the tuning used those under 800.
NUDGES = range(100, 106)


def rows() -> list[tuple[str, str]]:
    return [*_generated(), *_small_edits()]


def _generated() -> list[tuple[str, str]]:
    body, slides, unreported, hovering, frames = pw.load_character(), 0, 0, 0, 0
    for seed in SEEDS:
        subject = pw.animate(random_document(seed), body).subject
        verdict, gaps = sliding(subject), np.minimum(subject.support.gaps.min(axis=1), subject.support.holds)
        slides += verdict.worst > 1
        unreported += verdict.worst > 1 and not verdict.faults
        hovering, frames = hovering + int(((gaps > 0.5) & (gaps < 2)).sum()), frames + len(gaps)
    return [
        (
            f"Of {len(SEEDS)} generated documents, those that slide over 1 cm",
            f"{slides}, of which {unreported} unreported",
        ),
        ("  their frames in which the whole body is 0.5 to 2 cm off its support", f"{hovering / frames:.1%}"),
    ]


def _small_edits() -> list[tuple[str, str]]:
    own = [path.stem for path in (Path(pw.__file__).parent / "examples").glob("*.posecode")]
    body, moves = pw.load_character(), {}
    for name, source in [
        *((path.stem, path) for path in EXAMPLES.glob("*.posecode")),
        *((each, f"example:{each}") for each in own),
    ]:
        text = pw.check(source).text
        plain, *others = (
            pw.animate(each, body).subject.joints.places for each in (text, *(nudged(text, seed) for seed in NUDGES))
        )
        moves[name] = max(
            moves.get(name, 0),
            *(100 * np.linalg.norm(each[: len(plain)] - plain[: len(each)], axis=2).max() for each in others),
        )
    over = ", ".join(f"{name} {cm:.1f}" for name, cm in sorted(moves.items()) if cm > 5) or "none"
    return [
        (
            f"Every angle moved by up to 1 degree, {len(NUDGES)} times: a joint's move, median of examples",
            f"{np.median([*moves.values()]):.1f} cm",
        ),
        ("  the examples that move a joint over 5 cm", over),
    ]
