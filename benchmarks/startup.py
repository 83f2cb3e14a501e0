"""Whole commands, from the start of the process to its end."""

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
    document = EXAMPLES / "superhero-landing.posecode"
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
            ("animate to GLB and GIF, first run with compilation", f"{cold:.1f} s"),
            (f"animate to GLB, warm (median of {RUNS})", warm("animate", document, "-o", "out.glb")),
            (f"animate to GIF, warm (median of {RUNS})", warm("animate", document, "-o", "out.gif")),
            (f"check (median of {RUNS})", warm("check", document)),
        ]
