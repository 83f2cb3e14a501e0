"""Each interaction of the gym from its whole fan of approaches, and ten minutes of random input."""

from collections.abc import Iterator

import numpy as np

import posewright as pw
from benchmarks.wandering import joints_of, pushes, wander
from posewright.authoring.approaches import coverage_of


def rows() -> Iterator[tuple[str, str]]:
    for coverage in coverage_of(pw.check_document("example:gym")):
        figures = [trial.figures for trial in coverage.trials if trial.allowed and trial.figures]
        yield coverage.headline(), ", ".join(f"{name} {max(each[name] for each in figures):.1f}" for name in figures[0])
    runtime = pw.Runtime("example:gym")
    shoves = pushes(joints_of(runtime, list(wander(runtime, 600))))
    label = "Ten random minutes: a joint's acceleration, 99% and worst"
    yield label, "{:.1f}, {:.1f} cm a squared frame".format(*np.percentile(shoves, [99, 100]))
