"""Gaits and clips on stairs, slopes and terrain, judged by their reports. Run: python -m benchmarks ground"""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import posewright as pw
from benchmarks.inputs import SHARED
from posewright.core.character import Character
from tests.solve.grounds import hills

GAITS = ("gait:walk", "gait:run")
OTHER_GAITS = ("gait:jog", "gait:backward", "gait:sideways-left", "gait:crouch")
TAKES = ("05_01", "09_01", "09_05", "16_11", "16_15", "16_17", "16_35", "16_57")  # Walks and runs; some turn or stop.


def rows() -> list[tuple[str, str]]:
    bodies = {name: pw.load_character(name) for name in ("mannequin", "soma", "unitree_g1")}
    bodies["the mannequin at 1.1 m"] = pw.load_character("mannequin", height=1.1)
    bodies |= {file.stem: pw.load_character(file) for file in sorted((SHARED / "characters/rigged").glob("*.glb"))}
    takes = [SHARED / f"motion/cmu/train/{take}.bvh.gz" for take in TAKES]
    with tempfile.TemporaryDirectory() as folder:
        hills(reach=8).export(terrain := Path(folder) / "hills.glb")
        grounds = ("stairs:0.17x0.28", "stairs:-0.17x0.28", "slope:12", "slope:-12", terrain)
        found = [(f"Walk and run on {name}", _judged(GAITS, body, grounds)) for name, body in bodies.items()]
        found.append(("Four other gaits on mannequin", _judged(OTHER_GAITS, bodies["mannequin"], grounds)))
        return [*found, (f"{len(takes)} CMU takes on mannequin", _judged(takes, bodies["mannequin"], grounds))]


def _judged(sources: Iterable[str | Path], body: Character, grounds: Iterable[str | Path]) -> str:
    reports = []
    for source in sources:
        for ground in grounds:
            reports.append(pw.animate(source, body, ground=ground, loops=3 if isinstance(source, str) else 1).measured)
            for verdict in (verdict for verdict in reports[-1].verdicts if verdict.status == "fail"):
                print(body.name, Path(source).name, Path(ground).name, verdict.faults[0].message, file=sys.stderr)
    slide = max(report["sliding"].worst for report in reports)
    sink = max(report[gate].worst for report in reports for gate in ("floor", "props"))
    return f"{sum(each.passed for each in reports)} of {len(reports)} pass; slide {slide:.1f} cm, sinking {sink:.1f} cm"
