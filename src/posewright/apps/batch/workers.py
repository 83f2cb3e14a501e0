"""What a batch asks of its workers, and the workers of this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Protocol, TypeVar

from posewright.apps.batch.job import Settings
from posewright.apps.batch.parcels import Parcel
from posewright.apps.batch.work import Body, Order, Product, load, make, refused
from posewright.apps.threads import use_one_blas_thread
from posewright.core.compiling import own_process
from posewright.core.stack import with_room

DIED = "the worker died on it twice, perhaps out of memory; use fewer jobs"
_SPAWN = multiprocessing.get_context("spawn")
Result = TypeVar("Result")


class Workers(Protocol):
    """`load` and `make` return at once, with futures of the workers' own kind."""

    def width(self) -> int:
        """How many pairs can be worked on at a time."""

    def load(self, character: Parcel, settings: Settings) -> Any: ...

    def make(self, body: Any, source: Parcel, order: Order, common: dict[str, Parcel]) -> Any: ...

    def first_done(self, futures: Collection[Any]) -> dict[Any, Product]:
        """Wait for at least one that `make` returned."""

    def close(self) -> None: ...


class Process:
    """A worker with a pipe of its own, which closes when it dies, so no call waits on half of an answer."""

    def __init__(self) -> None:
        self.body: Future[Body] | None = None  # The one that it holds
        self._pipe, theirs = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self._process.start()

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Raises EOFError or OSError if the worker dies first."""
        self._pipe.send((function, arguments))
        result: Result = self._pipe.recv()
        return result

    def kill(self) -> None:
        """A worker writes no file, so nothing is lost by giving it no notice."""
        self._process.kill()
        self._process.join()


class LocalWorkers:
    """A process for each thread here, and not one pool of them, so that a process that dies takes no other's work.

    They read the inputs where those lie, so a batch that is killed has no temporary files to leave behind.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count, initializer=_leave_ctrl_c_to_the_client)
        self._processes: dict[int, Process] = {}  # By thread
        self._starting, self._closed = threading.Lock(), False
        use_one_blas_thread()

    def width(self) -> int:
        return self._count

    def load(self, character: Parcel, settings: Settings) -> Future[Body]:
        name, died = character.name, Body(f"{character.name}: {DIED}")
        return self._threads.submit(self._twice, lambda process: process.call(load, name, settings), died)

    def make(self, body: Future[Body], source: Parcel, order: Order, common: dict[str, Parcel]) -> Future[Product]:
        def work(process: Process) -> Product:
            held, process.body = process.body, body
            return process.call(_make_on_held_body, None if held is body else body.result(), order)

        return self._threads.submit(self._twice, work, refused(f"{source.name}: {DIED}"))

    def first_done(self, futures: Collection[Future[Product]]) -> dict[Future[Product], Product]:
        while not (done := wait(futures, 0.2, FIRST_COMPLETED).done):  # On Windows, Ctrl-C ends no untimed wait.
            pass
        return {future: future.result() for future in done}

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown()

    def _twice(self, work: Callable[[Process], Result], died: Result) -> Result:
        """died: the result if two processes in turn die on it."""
        thread = threading.get_ident()
        for _ in range(2):
            with self._starting:
                if self._closed:
                    break
                if thread not in self._processes:
                    self._processes[thread] = Process()
            try:
                return work(self._processes[thread])
            except (EOFError, OSError):
                with self._starting:
                    self._processes.pop(thread).kill()
        return died


def _leave_ctrl_c_to_the_client() -> None:
    """A process inherits the signal mask of the thread that starts it, so this holds from its first instruction."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # Starting it would unblock the signal again.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


_held = Body()


def _make_on_held_body(body: Body | None, order: Order) -> Product:
    """A character may be far larger than what is made of it, so it is sent to a process only when it changes."""
    global _held
    _held = body or _held
    return make(_held, order)


def _serve(pipe: Connection) -> None:
    """A worker's whole life. If the client is killed, it goes too."""

    def end_with_the_client() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no signal masks.
    threading.Thread(target=end_with_the_client, daemon=True).start()
    own_process.set()
    with suppress(EOFError, OSError):
        while True:
            function, arguments = pipe.recv()
            pipe.send(with_room(function, *arguments))
