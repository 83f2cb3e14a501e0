"""Rigging's accuracy against artists' rigs, its speed, and its memory. Run: python -m benchmarks.rigging"""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from posewright.bodies.mannequin import mannequin
from posewright.core.character import Part
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from posewright.rig.bare import rig_bare

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DENSE_VERTICES = 500_000


def rows() -> list[tuple[str, str]]:
    found, scores = [], []
    for path in sorted((SHARED / "characters" / "bare").glob("*.glb")):
        scores.append(score := _score(path))
        figure = f"{_seconds(path):.2f} s, joints {score['joint_percent']}%, limbs {score['limb_percent']}%"
        found.append((f"Rig {path.stem}", f"{figure}, {len(score['split_props'])} split props"))
    if scores:
        joints, limbs = (np.mean([score[key] for score in scores]) for key in ("joint_percent", "limb_percent"))
        found.append((f"Rig, mean of {len(scores)}", f"joints {joints:.2f}%, limbs {limbs:.1f}%"))
    # In a process of its own, so that the peak of memory is this mesh's.
    dense = json.loads(_output("-m", "benchmarks.rigging", "--dense"))
    return [*found, (f"Rig {dense['vertices']:,} vertices", f"{dense['seconds']:.1f} s, {dense['gigabytes']:.2f} GB")]


def _output(*arguments: object) -> str:
    command = [sys.executable, "-B", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def _score(path: Path) -> dict:
    """What the independent measuring tool makes of the rig."""
    with tempfile.TemporaryDirectory() as folder:
        rigged = Path(folder) / "rigged.glb"
        rigged.write_bytes(encode_glb(rig_bare(read_model(path).parts, path.stem).character))
        return json.loads(_output(SHARED / "tools" / "measure_rig.py", path, rigged))


def _seconds(path: Path) -> float:
    """The median of three runs, after one that loads the compiled kernels."""
    parts, times = read_model(path).parts, []
    for _ in range(4):
        start = time.perf_counter()
        rig_bare(parts, path.stem)
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def _dense() -> dict:
    import resource

    parts = list(mannequin().parts)
    rig_bare(parts, "warm-up")
    while (vertices := sum(len(part.positions) for part in parts)) < DENSE_VERTICES:
        # Subdividing adds about three vertices for each. Take the longest step that does not go far past the mark.
        gains = [3 * len(part.positions) for part in parts]
        fitting = [gain for gain in gains if vertices + gain < 1.05 * DENSE_VERTICES]
        index = gains.index(max(fitting, default=min(gains)))
        parts[index] = _subdivided(parts[index])
    start = time.perf_counter()
    rig_bare(parts, "dense")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"vertices": vertices, "seconds": time.perf_counter() - start, "gigabytes": peak / 1e9}


def _subdivided(part: Part) -> Part:
    pairs = np.sort(np.stack([part.faces, np.roll(part.faces, -1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    edges, middles = np.unique(pairs, axis=0, return_inverse=True)
    (a, b, c), (ab, bc, ca) = part.faces.T, middles.reshape(-1, 3).T + len(part.positions)
    faces = np.vstack([np.c_[a, ab, ca], np.c_[ab, b, bc], np.c_[ca, bc, c], np.c_[ab, bc, ca]])
    positions, normals = (np.vstack([values, values[edges].mean(1)]) for values in (part.positions, part.normals))
    return replace(part, positions=positions, normals=normals, faces=faces, vertex_colours=None, uvs=None)


if __name__ == "__main__":
    if sys.argv[1:] == ["--dense"]:
        print(json.dumps(_dense()))
    else:
        for label, figure in rows():
            print(f"{label:32}{figure}")
