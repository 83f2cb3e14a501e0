"""Whole commands, from the start of the process to its end."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.clocks import command_seconds
from benchmarks.solving import EXAMPLES

DOCUMENT = EXAMPLES / "forward-lunge.posecode"  # It lasts 3 s.
RUNS = 5


def _figure(folder: str, runs: int, *arguments: str | Path) -> str:
    times, environment = [], os.environ | {"POSEWRIGHT_CACHE": folder}
    for _ in range(runs):
        began = time.perf_counter()
        processor = command_seconds(sys.executable, "-m", "posewright", *arguments, cwd=folder, env=environment)
        times.append((time.perf_counter() - began, processor))
    return "{:.2f} s by the clock; {:.2f} s of processor".format(*map(min, zip(*times, strict=True)))


def rows() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        both = _figure(folder, 1, "animate", DOCUMENT, "-o", "out.glb", "-o", "out.gif")
        yield "The first `animate`, to GLB and GIF, which compiles", both
        yield "`animate` 3 s of Posecode to a GLB", _figure(folder, RUNS, "animate", DOCUMENT, "-o", "out.glb")
        yield "`animate` it to a GIF", _figure(folder, RUNS, "animate", DOCUMENT, "-o", "out.gif")
        yield "`check` it", _figure(folder, RUNS, "check", DOCUMENT)
