"""Whole commands, by the clock, from the start of the process to its end."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.solving import EXAMPLES

COMMAND = Path(sys.executable).with_name("posewright")
RUNS = 5


def rows() -> list[tuple[str, str]]:
    document = EXAMPLES / "forward-lunge.posecode"  # It lasts 3 s.
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"POSEWRIGHT_CACHE": folder}

        def seconds(*arguments: str | Path) -> float:
            started = time.perf_counter()
            subprocess.run([COMMAND, *arguments], check=True, capture_output=True, cwd=folder, env=environment)
            return time.perf_counter() - started

        def warm(*arguments: str | Path) -> str:
            return f"{statistics.median(seconds(*arguments) for _ in range(RUNS)):.2f} s"

        cold = seconds("animate", document, "-o", "out.glb", "-o", "out.gif")
        return [
            ("The first `animate` of 3 s to GLB and GIF, which compiles", f"{cold:.1f} s"),
            ("`animate` to GLB", warm("animate", document, "-o", "out.glb")),
            ("`animate` to GIF", warm("animate", document, "-o", "out.gif")),
            ("`check`", warm("check", document)),
        ]
