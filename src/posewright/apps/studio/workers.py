"""Long work, in other processes: it never holds the interpreter that answers the editor, and it can be stopped."""

import asyncio
import multiprocessing
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import anyio
from anyio import to_thread

from posewright.core.errors import PosewrightError
from posewright.outputs.encoders import Progress

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
MOST_AT_ONCE = 2
_GRACE_SECONDS = 1.5  # For a cancelled job to finish. A new process takes longer than this to get ready.


def unwatched(_done: int, _total: int) -> None:
    """Progress that nobody is shown."""


class Workers:
    """A process starts when it is first needed, and is kept for the next job."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._room = anyio.Semaphore(MOST_AT_ONCE)

    async def run(
        self,
        job: Callable[Concatenate[Progress, Arguments], Result],
        progress: Progress,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        """job: a module's own function. Its arguments and result are pickled. Cancelling the caller ends it."""
        async with self._room:
            worker = self._idle.pop() if self._idle else _Worker()
            asking = asyncio.ensure_future(worker.ask((job, arguments, keywords), progress))
            try:
                kind, value = await asyncio.shield(asking)
            except (EOFError, OSError):
                raise PosewrightError("the work stopped, perhaps for lack of memory; try again") from None
            except asyncio.CancelledError:
                with anyio.CancelScope(shield=True):
                    await asyncio.wait([asking], timeout=_GRACE_SECONDS)
                raise
            finally:
                if asking.cancel() or asking.cancelled() or asking.exception():
                    worker.stop()
                else:
                    self._idle.append(worker)
        if kind == "done":
            return cast(Result, value)
        raise PosewrightError(value) if kind == "refused" else RuntimeError(value)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy the server's threads mid-step.
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    async def ask(self, job: object, progress: Progress) -> tuple[str, Any]:
        await to_thread.run_sync(self._pipe.send, job, abandon_on_cancel=True)
        while True:
            kind, value = await to_thread.run_sync(self._pipe.recv, abandon_on_cancel=True)
            if kind != "progress":
                return kind, value
            progress(*value)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    with suppress(EOFError, OSError):  # The server has gone.
        while True:
            job, arguments, keywords = pipe.recv()
            try:
                pipe.send(("done", job(lambda *share: pipe.send(("progress", share)), *arguments, **keywords)))
            except PosewrightError as error:
                pipe.send(("refused", str(error)))
            except Exception:
                pipe.send(("failed", traceback.format_exc()))
