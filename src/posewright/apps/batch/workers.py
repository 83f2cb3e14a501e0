"""What a batch asks of its workers, and the workers of this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Protocol, TypeVar

from posewright import __version__
from posewright.apps.batch.parcels import Parcel, clear_scratch
from posewright.apps.batch.work import Body, Order, Product, load, make, refused
from posewright.apps.threads import use_one_blas_thread

DIED = "the worker died on it twice, perhaps out of memory; use fewer jobs"
_SPAWN = multiprocessing.get_context("spawn")
Result = TypeVar("Result")


class Workers(Protocol):
    """`load` and `make` return at once, with futures of the workers' own kind."""

    def width(self) -> int:
        """How many pairs can be worked on at a time."""

    def load(self, character: Parcel) -> Any: ...

    def make(self, body: Any, order: Order) -> Any: ...

    def first_done(self, futures: Collection[Any]) -> dict[Any, Product]:
        """Wait for at least one that `make` returned."""

    def close(self) -> None: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalWorkers:
    """A process for each thread here, and not one pool of them, so that a process that dies takes no other's work."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._lane = threading.local()  # Its `process`, and the `body` that the process holds
        self._closed = False
        self._others = set(multiprocessing.active_children())
        use_one_blas_thread()

    def width(self) -> int:
        return self._count

    def load(self, character: Parcel) -> Future[Body]:
        def loading() -> Body:
            return self._twice(lambda process: process.submit(load, character, __version__)) or Body(
                f"{character.name}: {DIED}"
            )

        return self._threads.submit(loading)

    def make(self, body: Future[Body], order: Order) -> Future[Product]:
        def submit(process: ProcessPoolExecutor) -> Future[Product]:
            held, self._lane.body = self._lane.body, body
            return process.submit(_make_on_held_body, None if held is body else body.result(), order)

        return self._threads.submit(lambda: self._twice(submit) or refused(f"{order.source.name}: {DIED}"))

    def first_done(self, futures: Collection[Future[Product]]) -> dict[Future[Product], Product]:
        return {future: future.result() for future in wait(futures, return_when=FIRST_COMPLETED).done}

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in set(multiprocessing.active_children()) - self._others:
            child.terminate()
        self._threads.shutdown()

    def _twice(self, submit: Callable[[ProcessPoolExecutor], Future[Result]]) -> Result | None:
        """None if two processes in turn died on it."""
        for _ in range(0 if self._closed else 2):
            if getattr(self._lane, "process", None) is None:
                self._lane.process, self._lane.body = ProcessPoolExecutor(1, _SPAWN, _begin), None
            try:
                return submit(self._lane.process).result()
            except BrokenProcessPool:
                self._lane.process = None
                if self._closed:
                    break
        return None


_held = Body()


def _make_on_held_body(body: Body | None, order: Order) -> Product:
    """A character may be far larger than what is made of it, so it is sent to a process only when it changes."""
    global _held
    _held = body or _held
    return make(_held, order)


def _begin() -> None:
    """Ctrl-C is for the client to act on; and if the client is killed, the worker goes too."""

    def outlive_nothing() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=outlive_nothing, daemon=True).start()


def _leave(*_: object) -> None:
    clear_scratch()
    os._exit(1)
