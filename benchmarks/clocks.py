"""Processor time, which other programs on the machine add little to."""

import resource
import subprocess
import time
from collections.abc import Callable

RUNS = 3


def seconds_of(work: Callable[[], object], runs: int = RUNS) -> float:
    """The least of several runs, so that one which loads the compiled kernels does not count."""
    times = []
    for _ in range(runs):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def command_seconds(*command: object, **options: object) -> float:
    """Of a whole process, and of those that it waits for."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(done.stdout[-1000:] + done.stderr[-2000:])
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
