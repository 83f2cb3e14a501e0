"""Workers on a Dask cluster. Inputs travel inside the tasks, so the scheduler can run any of them again."""

import os
import tempfile
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import distributed

from posewright import __version__
from posewright.apps.batch.job import Settings
from posewright.apps.batch.parcels import CLIPS, OWN, Parcel
from posewright.apps.batch.work import Body, Order, Product, load, make, refused
from posewright.core.errors import PosewrightError
from posewright.sources.names import split_animation

CONNECT_SECONDS = 15


class ClusterWorkers:
    def __init__(self, address: str) -> None:
        self._address, self._submitted = address, 0
        try:
            # It must be the default client, for `distributed.wait` asks for that one.
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS)
        except (OSError, ValueError, TypeError):
            raise PosewrightError(
                f'no Dask scheduler answers at {address}; give the address that "dask scheduler" prints'
            ) from None
        self._threads: int = sum(self._client.nthreads().values())

    def width(self) -> int:
        """0 until a worker joins."""
        return self._threads

    def load(self, character: Parcel, settings: Settings) -> Any:
        return self._submit(_load, character, settings, __version__)

    def make(self, body: Any, source: Parcel, order: Order, common: dict[str, Parcel]) -> Any:
        return self._submit(_make, body, source, order, common)

    def first_done(self, futures: Collection[Any]) -> dict[Any, Product]:
        try:
            done = distributed.wait(futures, return_when="FIRST_COMPLETED").done
            self._threads = sum(self._client.nthreads().values())
            return {future: self._product(future) for future in done}
        except (CancelledError, OSError):
            raise PosewrightError(
                f"the scheduler at {self._address} is gone; what is finished is kept, so run the batch again"
            ) from None

    def close(self) -> None:
        self._client.close()

    def _submit(self, *call: Any) -> Any:
        """Earlier tasks come first, so that results do not pile up on the workers."""
        self._submitted += 1
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # What is scattered is lost with its worker.
            return self._client.submit(*call, pure=False, priority=-self._submitted)

    def _product(self, future: Any) -> Product:
        try:
            product: Product = future.result()
        except distributed.KilledWorker:
            return refused("several workers in turn died on it, perhaps out of memory")
        except (CancelledError, OSError):
            raise
        except Exception as error:  # The tasks catch their own faults, so this one is the cluster's.
            raise PosewrightError(
                f"the cluster cannot run the batch ({error!r:.200}); "
                f"install Posewright {__version__} for its scheduler and for every worker"
            ) from None
        return product


def _load(character: Parcel, settings: Settings, version: str) -> Body:
    """version: the client's, for another would give other bytes."""
    if version != __version__:
        return Body(f"a worker has Posewright {__version__}; install {version} there, as on this machine")
    with _unpacked(character, None) as (name, _, as_the_user_knows_it):
        body = load(name, settings)
        return replace(body, refusal=as_the_user_knows_it(body.refusal))


def _make(body: Body, source: Parcel, order: Order, common: dict[str, Parcel]) -> Product:
    with ExitStack() as stack:
        name, clips, as_the_user_knows_it = stack.enter_context(_unpacked(source, order.clips))
        opened = {option: stack.enter_context(_unpacked(parcel, None)) for option, parcel in common.items()}
        names: dict[str, Any] = {option: each[0] for option, each in opened.items()}
        made = make(body, replace(order, source=name, clips=clips, **names)).reworded(as_the_user_knows_it)
        for _, _, likewise in opened.values():
            made = made.reworded(likewise)
        return made


@contextmanager
def _unpacked(parcel: Parcel, clips: str | None) -> Iterator[tuple[str, str | None, Callable[[str], str]]]:
    """The input's name and its folder of clips on this worker, and what puts the client's paths back in a message.

    The files lie in the worker's own folder, which Dask clears even after the worker was killed.
    """
    with tempfile.TemporaryDirectory(dir=distributed.get_worker().local_directory) as name:
        folder, file = Path(name), split_animation(parcel.name)[0]

        def reword(message: str) -> str:
            message = message.replace(f"{folder / OWN}{os.sep}", file.removesuffix(Path(file).name))
            return message.replace(str(folder / CLIPS), str(Path(clips or "")))

        yield parcel.unpacked(folder), clips and str(folder / CLIPS), reword
