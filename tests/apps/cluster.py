"""A Dask cluster on this machine, started with the manual's commands."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

DASK = Path(sys.executable).with_name("dask")
PATIENCE = 120  # Seconds


@contextlib.contextmanager
def dask_cluster(folder, workers):
    """Yields the scheduler's address and the workers' processes. They share no working folder with the client."""
    started = []

    def start(*arguments):
        with (folder / f"{len(started)}.log").open("w") as log:
            command = [DASK, *arguments, "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            started.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, start_new_session=True))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address = _when(lambda: json.loads((folder / "scheduler.json").read_text())["address"])
        for _ in range(workers):
            start("worker", address, "--nworkers", "1", "--nthreads", "1", "--local-directory", ".")
        _when(lambda: (folder / "0.log").read_text().count("Starting worker compute stream") >= workers)
        yield address, started[1:]
    finally:
        for process in started:
            kill(process)


def kill(process):
    """With its children, so that no nanny brings the worker back."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _when(ready):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError, ValueError):
            if found := ready():
                return found
        time.sleep(0.05)
    raise TimeoutError("the cluster did not start")
