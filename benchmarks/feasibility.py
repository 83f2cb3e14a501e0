"""Whether three robots could perform their motions, by two methods: python -m benchmarks feasibility

The first is ../shared/tools/measure_robot.py, which uses inverse dynamics. The second is a forward simulation.
It takes about ten minutes on two cores.
"""

import importlib
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.inputs import SHARED
from benchmarks.robot_motions import FPS, MODELS, groups, loaded, name_of, rows_of, solved
from benchmarks.whole_body_control import Simulation

# The most percent of a clip's frames that may be unsupported, and overloaded
AIMS = {"walks": (2, 1), "standing examples": (2, 1), "runs and jumps": (10, 5)}

_simulation = cache(Simulation)


class Result(NamedTuple):
    name: str
    figures: dict[str, float]  # As the tool prints them
    upright: bool
    passed: bool  # Its own report
    seconds: float
    cost: float  # Seconds of processor


def rows() -> Iterator[tuple[str, str]]:
    for robot, model in MODELS.items():
        solved("gait:walk", model, 50, feasible=True)  # What is done once for a body is not timed.
        with get_context("fork").Pool() as pool:
            for group, sources in groups().items():
                ways = [("kinematic", FPS), ("feasible", FPS), *[("feasible", 50)] * group.startswith("held-out")]
                for option, fps in ways:
                    results = pool.starmap(_result, [(source, model, option, fps) for source in sources], 1)
                    summary = _summary(results, AIMS[group.removeprefix("held-out ")], option == "feasible")
                    yield f"{robot}, {len(sources)} {group}, --{option} --fps {fps}", summary


def _result(source: str, model: Path, option: str, fps: float) -> Result:
    if (tools := str(SHARED / "tools")) not in sys.path:
        sys.path.insert(0, tools)
    loaded(model)
    began = time.process_time()
    motion = solved(source, model, fps, **{option: True})
    cost, table = time.process_time() - began, rows_of(motion)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(file := Path(folder, "motion.csv"), table, delimiter=",")
        figures = importlib.import_module("measure_robot").measure(model, file, fps)
    upright = _simulation(model).seconds_upright(table, fps) == np.inf
    return Result(name_of(source), figures, upright, motion.measured.passed, motion.clip.seconds, cost)


def _summary(results: list[Result], aims: tuple[float, float], named: bool) -> str:
    """named: list the clips that miss."""
    seconds, names = np.array([each.seconds for each in results]), np.array([each.name for each in results])
    shares = np.array([[each.figures[f"{kind}_percent"] for kind in ("unsupported", "overloaded")] for each in results])
    sound, upright = (shares <= aims).all(axis=1), np.array([each.upright for each in results])
    unsupported, overloaded = np.average(shares, axis=0, weights=seconds)
    slide, overlap = ([each.figures[name] for each in results] for name in ("slide_cm", "overlap_cm"))
    words = [
        f"{unsupported:.1f}% unsupported, {overloaded:.1f}% overloaded",
        f"{sound.sum()} within the aims" + f" (not {', '.join(names[~sound])})" * (named and not sound.all()),
        f"{upright.sum()} upright" + f" (not {', '.join(names[~upright])})" * (named and not upright.all()),
        f"{sum(each.passed for each in results)} pass their reports",
        f"slide {np.median(slide):.1f} cm, worst {max(slide):.1f}",
        f"overlap {np.median(overlap):.1f} cm, worst {max(overlap):.1f}",
        f"{seconds.sum() / sum(each.cost for each in results):.0f} times real time",
    ]
    return "; ".join(words)
