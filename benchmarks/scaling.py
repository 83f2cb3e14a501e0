"""How processor time and memory grow at ten times the steps, frames, vertices and scene instances.

Run: python -m benchmarks scaling. For one kind, from another size: python -m benchmarks.scaling steps 200
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import posewright as pw
from benchmarks.clocks import seconds_of
from benchmarks.inputs import SHARED, document, refined, take
from benchmarks.scenes import GYM, crowded, frame_times
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.build import add_part
from posewright.formats.gltf.document import Document
from posewright.formats.model import read_model
from posewright.gates.suite import measure
from posewright.scene.documents import Scene, encode_document, parse_document, read_document

Jobs = dict[str, Callable[[], object]]


def _report(motion: pw.Motion) -> object:
    return measure(replace(motion.subject), motion.source)  # A copy has measured nothing yet.


def _steps(count: int, folder: Path) -> Jobs:
    text, motion = document(count), pw.animate(document(count))
    return {
        "check": lambda: pw.check(text).hints,
        "solve": lambda: pw.animate(text),
        "report": partial(_report, motion),
        "write GLB": lambda: motion.save(folder / "out.glb"),
    }


def _frames(count: int, folder: Path) -> Jobs:
    (source := folder / "take.bvh").write_text(take(count))
    motion = pw.animate(source)
    motion.save(folder / "take.glb")
    short = pw.animate(source, end=count / 300)
    return {
        "retarget a BVH": lambda: pw.animate(source),
        "retarget a GLB": lambda: pw.animate(folder / "take.glb"),
        "BVH to G1 CSV": lambda: pw.animate(source, "unitree_g1").save(folder / "out.csv"),
        "report": partial(_report, motion),
        "write BVH": lambda: motion.save(folder / "out.bvh"),
        "GIF of a tenth": lambda: short.save(folder / "out.gif"),
    }


def _vertices(count: int, folder: Path) -> Jobs:
    bare = Document()
    for part in refined(read_model(SHARED / "characters/bare/male.glb").parts, count):
        add_part(bare, part)
    (mesh := folder / "bare.glb").write_bytes(bare.to_glb())
    character = pw.load_character(mesh)
    (rigged := folder / "rigged.glb").write_bytes(encode_glb(character))
    motion = pw.animate("example:squat", character, fps=10)

    def unseen() -> object:
        """A body is measured once and then remembered, so each run gets one that differs by a hair."""
        shift = 1e-7 * (1 + time.time() % 1)
        return replace(character, parts=tuple(replace(p, positions=p.positions + shift) for p in character.parts))

    return {
        "rig": lambda: pw.rig_mesh(mesh).save(folder / "out.glb"),
        "load a rigged file": lambda: pw.load_character(rigged),
        "measure and solve": lambda: pw.animate("example:squat", unseen()),
        "gate a walk": lambda: pw.gate(rigged, "gait:walk"),
        "GIF": lambda: motion.save(folder / "out.gif"),
    }


def _instances(count: int, _: Path) -> Jobs:
    scene = crowded(read_document(GYM, Scene), count)
    text = encode_document(scene).decode()
    return {"read": lambda: parse_document(text, Scene, "scene"), "load and tour": lambda: frame_times(scene)}


KINDS = {"steps": (_steps, 20), "frames": (_frames, 300), "vertices": (_vertices, 10_000)}
KINDS["instances"] = (_instances, 100)


def _cost(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and the peak of megabytes. Tracing slows a job, so that run comes apart; it also loads the kernels."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    once = seconds_of(job, 1)
    return once if once > 0.3 else min(once, seconds_of(job, 2)), peak / 1e6


def growth(kind: str, usual: int) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = KINDS[kind][0](usual, Path(one)), KINDS[kind][0](10 * usual, Path(other))
        for name, job in small.items():
            job()  # What is loaded once would count as the small job's memory.
            (seconds, memory), (more_seconds, more_memory) = _cost(job), _cost(large[name])
            figure = f"{more_seconds / seconds:.1f} times the time, to {more_seconds:.2f} s; "
            figure += f"{more_memory / memory:.1f} times the memory, to {more_memory:,.0f} MB"
            yield f"{usual:,} to {10 * usual:,} {kind}: {name}", figure


def rows() -> Iterator[tuple[str, str]]:
    for kind, (_, usual) in KINDS.items():
        yield from growth(kind, usual)


if __name__ == "__main__":
    for label, figure in growth(sys.argv[1], int(sys.argv[2])):
        print(f"{label:<56} {figure}", flush=True)
