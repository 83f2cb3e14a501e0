"""Signs of life during long work, on standard error. Quick work shows none."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from posewright.core.printable import printable

_QUIET_SECONDS = 1.0  # Before a terminal shows anything
_TERMINAL_SECONDS = 0.1
_LOG_SECONDS = 5.0  # Between lines, where standard error is a file or a pipe
_BAR_WIDTH = 24
_CLEAR = "\r\x1b[K"


@contextmanager
def working(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show `label` and the time taken, until the block ends. Call the value with (done, total) to show a bar too."""
    started, finished, terminal = time.monotonic(), threading.Event(), sys.stderr.isatty()
    share: float | None = None

    def advance(done: int, total: int) -> None:
        nonlocal share
        share = done / max(total, 1)

    def keep_showing() -> None:
        wait = _QUIET_SECONDS if terminal else _LOG_SECONDS
        while not finished.wait(wait):
            line = _status(label, share, time.monotonic() - started)
            print(_CLEAR + line if terminal else line, end="" if terminal else "\n", file=sys.stderr, flush=True)
            wait = _TERMINAL_SECONDS if terminal else _LOG_SECONDS

    shower = threading.Thread(target=keep_showing, daemon=True)
    shower.start()
    try:
        yield advance
    finally:
        finished.set()
        shower.join()
        if terminal:
            print(_CLEAR, end="", file=sys.stderr, flush=True)


def _status(label: str, share: float | None, seconds: float) -> str:
    bar = "" if share is None else f" [{'#' * round(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {share:4.0%}"
    return f"{printable(label)[:40]}{bar} {seconds:.0f} s"


@cache
def announce_compiling() -> None:
    """Say so, once, if Numba has to compile a kernel that is not in its cache. This imports Numba."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _: object) -> None:
            if not self.announced:
                self.announced = True
                message = "Compiling for this machine. It takes up to 40 s, and only on first use."
                print(_CLEAR * sys.stderr.isatty() + message, file=sys.stderr, flush=True)

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Announcer())
