"""Solved frames a second over the reference examples, from text to Clip, on one core."""

from benchmarks.clocks import seconds_of
from benchmarks.inputs import SHARED
from posewright.bodies.mannequin import mannequin
from posewright.motion.timeline import timeline
from posewright.posecode import parse
from posewright.solve.keyframes.solver import solve

EXAMPLES = SHARED / "posecode" / "examples"
RUNS = 5


def _solve_all(texts: list[str]) -> int:
    return sum(solve(timeline(parse(text).document, 30), mannequin()).clip.frame_count for text in texts)


def rows() -> list[tuple[str, str]]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.posecode"))]
    frames = _solve_all(texts)
    rate = frames / seconds_of(lambda: _solve_all(texts), RUNS)
    return [(f"Posecode text to Clip, {len(texts)} examples, {frames:,} frames", f"{rate:,.0f} frames/s")]
