"""Whether `gate` passes what is sound: every gait on every humanoid, and stock rigs at rest.

Run: python -m benchmarks soundness. Each failure is printed as it is found.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import posewright as pw
from benchmarks.inputs import SHARED
from posewright.motion.gait.library import builtin_names

BUILT_IN = ("mannequin", "soma", "unitree_g1")


def rows() -> Iterator[tuple[str, str]]:
    rigged, bare, crowd = (sorted((SHARED / "characters" / kind).glob("*.glb")) for kind in ("rigged", "bare", "crowd"))
    cases, gaits = SHARED / "cases" / "characters", [f"gait:{name}" for name in builtin_names()]
    stock = [*sorted(cases.glob("*.right.glb")), cases / "rigify-default.glb", cases / "bare-upright.glb"]
    stock.append(SHARED / "motion" / "packs" / "quaternius-library.glb")
    unrigged = {*bare, *crowd, cases / "bare-upright.glb"}
    for label, bodies, motions in (
        ("stock rigs, at rest", [*rigged, *stock], [None]),
        ("built-in characters, in each gait", BUILT_IN, gaits),
        ("other stock rigs, in each gait", stock, gaits),
        ("humanoids, in each gait", [*rigged, *bare, *crowd], gaits),
    ):
        passed = sum(_passes(body, body in unrigged, motions) for body in bodies)
        yield f"{len(bodies)} {label}", f"{passed} of {len(bodies) * len(motions)} pass"


def _passes(body: str | Path, bare: bool, motions: Sequence[str | None]) -> int:
    character, count = pw.rig_mesh(body) if bare else pw.load_character(body), 0
    for motion in motions:
        report = pw.gate(character, motion)
        count += report.passed
        for verdict in report.verdicts:
            for fault in (fault for fault in verdict.faults if verdict.severity(fault) == "fail"):
                print(f"{'/'.join(Path(body).parts[-2:])}, {motion or 'at rest'}: {fault.message}", file=sys.stderr)
    return count
