"""Rigging's speed and memory. `rigging_accuracy` has its accuracy."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.clocks import seconds_of
from benchmarks.inputs import SHARED, refined
from posewright.bodies.mannequin import mannequin
from posewright.core.character import Character
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from posewright.rig.bare import rig_bare

BARE = SHARED / "characters" / "bare"
DENSE_VERTICES = 500_000


def rows() -> Iterator[tuple[str, str]]:
    paths = sorted(BARE.glob("*.glb"))
    times = [seconds_of(partial(rig_bare, read_model(path).parts, path.stem), 2) for path in paths]
    yield f"Rig each of {len(paths)} artists' characters", f"{min(times):.2f} to {max(times):.2f} s"
    # In a process of its own, so that the peak of memory is this mesh's.
    dense = json.loads(_output("-m", "benchmarks.rigging"))
    yield f"Rig {dense['vertices']:,} vertices", f"{dense['seconds']:.1f} s, {dense['gigabytes']:.2f} GB"


def score(bare: Path, character: Character) -> dict:
    """What the independent measuring tool makes of a rig, beside the artist's."""
    with tempfile.TemporaryDirectory() as folder:
        (rigged := Path(folder) / "rigged.glb").write_bytes(encode_glb(character))
        return json.loads(_output(SHARED / "tools" / "measure_rig.py", bare, rigged))


def _output(*arguments: object) -> str:
    command = [sys.executable, "-B", *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[1], check=True, capture_output=True, text=True).stdout


def _dense() -> dict:
    rig_bare(mannequin().parts, "warm-up")
    parts = refined(mannequin().parts, DENSE_VERTICES)
    seconds = seconds_of(lambda: rig_bare(parts, "dense"), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"vertices": sum(len(part.positions) for part in parts), "seconds": seconds, "gigabytes": peak / 1e9}


if __name__ == "__main__":
    print(json.dumps(_dense()))
