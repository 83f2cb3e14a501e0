"""The in-betweener: its error on gaps cut from unseen takes, and its faults on made-up requests."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import posewright as pw
from benchmarks import gaps
from benchmarks.requests import LIMITS, faults, requests
from posewright.motion.inbetween.duration import FEWEST_TOKENS, MOST_TOKENS, frames_of
from posewright.motion.inbetween.pipeline import Bridger

MOTION = Path(__file__).resolve().parents[2] / "shared" / "motion"
LENGTHS = [frames_of(tokens) for tokens in range(FEWEST_TOKENS, MOST_TOKENS + 1)]


def rows() -> Iterator[tuple[str, str]]:
    for folder, lengths in (("cmu/test", (30, 15, 45)), ("soma", (30,))):
        for frames in lengths:
            errors = np.concatenate([gaps.errors(path, frames) for path in sorted((MOTION / folder).glob("*.bvh*"))])
            yield f"{folder}, {frames}-frame gaps: our joint error / interpolation's", gaps.summary(errors)
    yield from _grid()


def _grid() -> Iterator[tuple[str, str]]:
    body = pw.load_character("mannequin")
    bridger = Bridger(body)
    grid, failures, possible, clean, arrivals = list(requests(body, 1.0, 2)), Counter(), 0, 0, []
    for request in grid:
        bridge = bridger.bridge(bridger.moment(request.context, -1), bridger.moment(request.target, 0), LENGTHS)
        found = faults(body, bridger, request, bridge)
        arrivals.append([found["arrival"], found["angle"]])
        if not bridge.impossible:
            failed = [name for name, limit in LIMITS.items() if not found[name] <= limit]
            failures.update(failed)
            possible, clean = possible + 1, clean + (not failed)
    yield f"Made-up requests that a person could meet, of {len(grid):,}", f"{possible}"
    yield "  of those, without a fault", f"{clean / possible:.1%} (faults: {dict(failures.most_common())})"
    yield "  worst arrival of all", "{:.2f} cm, {:.2f}°".format(*np.max(arrivals, axis=0))
