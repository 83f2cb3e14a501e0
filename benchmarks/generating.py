"""The time that the in-betweener takes, solved, on one core."""

import time

import numpy as np

import posewright as pw
from benchmarks.requests import requests
from posewright.motion.inbetween.pipeline import Bridger

FRAMES = 40


def rows() -> list[tuple[str, str]]:
    body = pw.load_character("mannequin")
    bridger, times = Bridger(body), []
    grid = list(requests(body, 1.0, 1))
    for request in grid[:3] + grid:
        began = time.perf_counter()
        bridge = bridger.bridge(bridger.moment(request.context, -1), bridger.moment(request.target, 0), [FRAMES])
        times.append((1000 * (time.perf_counter() - began), not bridge.impossible))
    times = [each for each, possible in times[3:] if possible]
    label = f"A {FRAMES}-frame generation, solved: median and 95% of {len(times)} requests"
    return [(label, "{:.1f}, {:.1f} ms".format(*np.percentile(times, [50, 95])))]
