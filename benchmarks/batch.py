"""The reference examples on four characters, through the whole command. Run: python -m benchmarks batch"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.apps.cluster import dask_cluster

SHARED = Path(__file__).resolve().parents[2] / "shared"
EXAMPLES = SHARED / "posecode" / "examples"
CHARACTERS = ["mannequin", *(SHARED / "characters" / name for name in ("bare/male.glb", "bare/zombie.glb"))]
CHARACTERS += [SHARED / "characters" / "rigged" / "sintel.glb"]
JOBS = 2


def _run(sources: Path, output: Path, *options: str) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    command = [sys.executable, "-m", "posewright", "batch", sources, "-o", output, "--jobs", str(JOBS), *options]
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, *(f"--character={name}" for name in CHARACTERS)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, sum(after[:2]) - sum(before[:2])


def _on_a_cluster(workers: int) -> float:
    """Seconds by the clock, once the workers have started."""
    with tempfile.TemporaryDirectory() as folder, dask_cluster(Path(folder), workers) as (address, _):
        return _run(EXAMPLES, Path(folder) / "out", "--scheduler", address)[0]


def rows() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        _run(EXAMPLES / "squat.posecode", Path(folder) / "first")  # It may have to compile.
        output = Path(folder) / "all"
        (seconds, cpu), (again, _) = _run(EXAMPLES, output), _run(EXAMPLES, output)
        pairs = len(json.loads((output / "index.json").read_text(encoding="utf-8"))["pairs"])
    one, two = _on_a_cluster(1), _on_a_cluster(2)
    label = f"Batch of {pairs // len(CHARACTERS)} examples by {len(CHARACTERS)} characters"
    return [
        (f"{label}, {JOBS} jobs, with rigs and reports", f"{seconds:.1f} s ({cpu:.1f} s of CPU)"),
        (f"{label}, run again", f"{again:.1f} s"),
        (
            f"{label}, on a Dask cluster of one worker and of two",
            f"{one:.1f} s and {two:.1f} s",
        ),
    ]
