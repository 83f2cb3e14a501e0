"""The time that every gate takes together, and a page of findings."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import posewright as pw
from benchmarks.clocks import seconds_of
from benchmarks.inputs import SHARED, refined
from posewright.bodies.mannequin import mannequin
from posewright.core.character import Character

VERTICES, FRAMES = 40_000, 32


def rows() -> Iterator[tuple[str, str]]:
    yield _all_gates(replace(mannequin(), parts=tuple(refined(mannequin().parts, VERTICES))))
    for name in ("sintel", "kenney"):
        yield _all_gates(pw.load_character(SHARED / "characters" / "rigged" / f"{name}.glb"))
    report = pw.gate("mannequin", "example:squat")
    with tempfile.TemporaryDirectory() as folder:
        seconds = seconds_of(lambda: report.save(Path(folder) / "report.html"))
    pictures = 1 + sum(len(verdict.faults) for verdict in report.verdicts)
    yield f"The report as a page, with {pictures} pictures", f"{seconds:.2f} s"


def _all_gates(character: Character) -> tuple[str, str]:
    """Over one stride, at a frame rate that gives it at least `FRAMES` frames."""
    stride = pw.animate("gait:walk", character, fps=120).clip.seconds
    walk = pw.animate("gait:walk", character, fps=FRAMES / stride)
    vertices = sum(len(part.positions) for part in character.parts)
    label = f"Every gate on {character.name}, {vertices:,} vertices, {walk.frame_count} frames"
    return label, f"{seconds_of(lambda: pw.gate(character, walk), 2):.1f} s"
