"""Solved frames a second over the reference examples, from text to Clip, on one core."""

import time
from pathlib import Path

from posewright.bodies.mannequin import mannequin
from posewright.motion.timeline import timeline
from posewright.posecode import parse
from posewright.solve.solver import solve

EXAMPLES = Path(__file__).resolve().parents[2] / "shared" / "posecode" / "examples"
RUNS = 5


def _solve_all(texts: list[str]) -> tuple[int, float]:
    started, frames = time.perf_counter(), 0
    for text in texts:
        document = parse(text).document
        assert document
        frames += solve(timeline(document, 30), mannequin()).clip.frame_count
    return frames, time.perf_counter() - started


def rows() -> list[tuple[str, str]]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.posecode"))]
    _solve_all(texts)  # Loads the compiled code, and measures the body.
    frames, seconds = sorted((_solve_all(texts) for _ in range(RUNS)), key=lambda run: run[1])[RUNS // 2]
    label = f"Posecode to Clip, {len(texts)} examples, {frames:,} frames (median of {RUNS})"
    return [(label, f"{frames / seconds:,.0f} frames/s")]
