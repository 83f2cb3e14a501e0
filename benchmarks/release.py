"""The same work on this tree and on an earlier commit, by turns, since machines differ and vary.

Run: python -m benchmarks release. For some rows, or another commit: python -m benchmarks.release --commit REV gate gif
"""

import argparse
import compileall
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from benchmarks.inputs import SHARED, refined, take
from benchmarks.retargeting import TEN_MINUTES
from benchmarks.startup import DOCUMENT
from posewright.bodies.mannequin import mannequin
from posewright.formats.glb import encode_glb

FIRST_RELEASE = "7f97c48"
ROOT = Path(__file__).resolve().parents[1]
TOUR = ("scene", "run", "example:gym", "--route", "example:gym-tour", "-o", "out.glb")
MANY_VERTICES = 440_000


class Cost(NamedTuple):
    clock: float  # Seconds
    processor: float  # Seconds, with those of the processes that it starts
    megabytes: float


@dataclass(frozen=True)
class Tree:
    root: Path
    folder: Path  # To work in

    def run(self, *arguments: str | Path, cache: str | None = None) -> tuple[Cost, str]:
        """A Python module. Its exit status may be 1, as after a failed gate, but it may not complain."""
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(self.root / "src"), str(self.root)])}
        environment |= {"POSEWRIGHT_CACHE": cache} if cache else {}
        command, began = [sys.executable, "-m", *arguments], time.perf_counter()
        with subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            printed, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
        if status and re.search("^(error|Traceback)", printed, re.MULTILINE):
            raise RuntimeError(printed[-2000:])
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes), printed


Trees = tuple[Tree, Tree]  # This one, and the earlier one
Rows = Iterator[tuple[str, str]]


def checked_out(commit: str) -> Path:
    """The commit's sources, under build/, where its benchmarks find the reference material beside them."""
    git = ["git", "-C", ROOT]
    name = subprocess.run([*git, "rev-parse", "--short", commit], capture_output=True, text=True, check=True).stdout
    root = ROOT / "build" / "commits" / name.strip()
    if not root.exists():
        archive = subprocess.run([*git, "archive", commit, "src", "benchmarks"], capture_output=True, check=True).stdout
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(root, filter="data")
    if not (beside := root.parent / SHARED.name).exists():
        beside.symlink_to(SHARED)
    return root


def _rate(trees: Trees, module: str) -> str:
    """The first figure of a benchmark that both trees have. The best of three turns, since one varies by a third."""

    def rate(tree: Tree) -> int:
        return int(re.search(r"\| ([\d,]+) frames", tree.run("benchmarks", module)[1])[1].replace(",", ""))

    now, then = map(max, zip(*([rate(tree) for tree in trees] for _ in range(3)), strict=True))
    return f"{now:,} frames/s; then {then:,}; {now / then:.2f} times the rate"


def _compared(now: Cost, then: Cost) -> str:
    clock = f"{now.clock:.2f} s; then {then.clock:.2f}; {now.clock / then.clock:.2f} of the time"
    processor = f"Processor {now.processor:.2f} s; then {then.processor:.2f}"
    return f"{clock}. {processor}. {now.megabytes:,.0f} MB; then {then.megabytes:,.0f}"


def _command(trees: Trees, runs: int, *arguments: str | Path, now: Sequence[str] = ()) -> str:
    """The least of some runs. The first may have to compile. `now` has options that only this tree is given."""
    commands = list(zip(trees, ((*arguments, *now), arguments), strict=True))
    costs = [[tree.run("posewright", *own)[0] for tree, own in commands] for _ in range(runs)]
    return _compared(*(Cost(*map(min, zip(*own, strict=True))) for own in zip(*costs, strict=True)))


def _first_run(trees: Trees, *arguments: str | Path) -> str:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        caches = zip(trees, (one, other), strict=True)
        return _compared(*(tree.run("posewright", *arguments, cache=cache)[0] for tree, cache in caches))


def _posecode(trees: Trees) -> Rows:
    yield "Posecode to solved frames, one core", _rate(trees, "solving")


def _tour(trees: Trees) -> Rows:
    yield "The gym's tour, one core", _rate(trees, "scenes")


def _first(trees: Trees) -> Rows:
    yield "A first run: `animate`", _first_run(trees, "animate", DOCUMENT, "-o", "out.glb")
    yield "A first run: the gym's tour", _first_run(trees, *TOUR)


def _glb(trees: Trees) -> Rows:
    yield "A 3-second GLB", _command(trees, 5, "animate", DOCUMENT, "-o", "out.glb")


def _gif(trees: Trees) -> Rows:
    yield "A 3-second GIF", _command(trees, 5, "animate", DOCUMENT, "-o", "out.gif")


def _gate(trees: Trees) -> Rows:
    yield "`gate` on a walk", _command(trees, 4, "gate", "mannequin", "--motion", "gait:walk")
    dense = replace(mannequin(), parts=tuple(refined(mannequin().parts, MANY_VERTICES)))
    (file := trees[0].folder / "dense.glb").write_bytes(encode_glb(dense))
    yield f"  at {MANY_VERTICES:,} vertices", _command(trees, 2, "gate", file, "--motion", "gait:walk")


def _robot(trees: Trees) -> Rows:
    (source := trees[0].folder / "long.bvh").write_text(take(TEN_MINUTES))
    arguments = "animate", source, "--character", "unitree_g1", "-o", "out.csv"
    yield "Ten minutes of capture to G1 CSV, kinematic", _command(trees, 2, *arguments, now=["--kinematic"])
    yield "  by default, which is now balanced", _command(trees, 1, *arguments)


WORK: dict[str, Callable[[Trees], Rows]] = {
    each.__name__[1:]: each for each in (_posecode, _tour, _first, _glb, _gif, _gate, _robot)
}


def rows(commit: str = FIRST_RELEASE, names: Sequence[str] = ()) -> Rows:
    try:
        roots = ROOT, checked_out(commit)
    except (OSError, subprocess.CalledProcessError):
        yield f"Against {commit}", "Skipped: git cannot give that commit here"
        return
    yield "Now; then; and their ratio", f"Then is {commit}"
    for root in roots:
        compileall.compile_dir(root / "src", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        for name in names or WORK:
            yield from WORK[name](tuple(Tree(root, Path(folder)) for root in roots))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default=FIRST_RELEASE)
    parser.add_argument("names", nargs="*", metavar="ROW", help=", ".join(WORK))
    options = parser.parse_args()
    for label, figure in rows(options.commit, options.names):
        print(f"{label:<40} {figure}", flush=True)
