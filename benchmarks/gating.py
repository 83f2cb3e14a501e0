"""The time that every gate takes together, and a page of findings. Run: python -m benchmarks.gating"""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

import posewright as pw
from posewright.bodies.mannequin import mannequin
from posewright.core.character import Character, Part

SHARED = Path(__file__).resolve().parents[2] / "shared"
VERTICES, FRAMES = 25_000, 32


def rows() -> list[tuple[str, str]]:
    found = [_all_gates(_dense_mannequin())]
    for path in sorted((SHARED / "characters" / "rigged").glob("*.glb")):
        found.append(_all_gates(pw.load_character(path)))
    report = pw.gate("mannequin", "example:squat")
    with tempfile.TemporaryDirectory() as folder:
        seconds = _seconds(lambda: report.save(Path(folder) / "report.html"))
    pictures = 1 + sum(len(verdict.faults) for verdict in report.verdicts)
    return [*found, (f"Gate report as a page, {pictures} pictures", f"{seconds:.2f} s")]


def _all_gates(character: Character) -> tuple[str, str]:
    """Over one stride, at a frame rate that gives it at least `FRAMES` frames."""
    stride = pw.animate("gait:walk", character, fps=120).clip.seconds
    walk = pw.animate("gait:walk", character, fps=FRAMES / stride)
    reports = []
    seconds = _seconds(lambda: reports.append(pw.gate(character, walk)))
    severities = [verdict.severity(fault) for verdict in reports[0].verdicts for fault in verdict.faults]
    label = f"Gate {character.name}, {_vertices(character):,} vertices, {walk.frame_count} frames"
    return label, f"{seconds:.2f} s, {severities.count('fail')} failures, {severities.count('note')} notes"


def _seconds(work: Callable[[], object]) -> float:
    """The median of three runs, after one that loads the compiled kernels."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def _vertices(character: Character) -> int:
    return sum(len(part.positions) for part in character.parts)


def _dense_mannequin() -> Character:
    """Its parts subdivided, the smallest first, until it has at least `VERTICES` vertices."""
    body = mannequin()
    while _vertices(body) < VERTICES:
        smallest = min(body.parts, key=lambda part: len(part.positions))
        body = replace(body, parts=tuple(_split(part) if part is smallest else part for part in body.parts))
    return body


def _split(part: Part) -> Part:
    """With a vertex in the middle of each triangle, bound as its first corner is."""
    middles = len(part.positions) + np.arange(len(part.faces))
    faces = np.c_[part.faces.ravel(), np.roll(part.faces, -1, axis=1).ravel(), middles.repeat(3)]
    positions, normals = (np.r_[each, each[part.faces].mean(axis=1)] for each in (part.positions, part.normals))
    bones, weights = (np.r_[each, each[part.faces[:, 0]]] for each in (part.bones, part.weights))
    return replace(part, positions=positions, normals=normals, faces=faces, bones=bones, weights=weights)


if __name__ == "__main__":
    for label, figure in rows():
        print(f"{label:48}{figure}")
