"""Workers on a Dask cluster. Inputs travel inside the tasks, so the scheduler can run any of them again."""

import warnings
from collections.abc import Collection
from concurrent.futures import CancelledError
from typing import Any

import distributed

from posewright import __version__
from posewright.apps.batch.parcels import Parcel
from posewright.apps.batch.work import Order, Product, load, make, refused
from posewright.core.errors import PosewrightError

CONNECT_SECONDS = 15


class ClusterWorkers:
    def __init__(self, address: str) -> None:
        self._address, self._submitted = address, 0
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise PosewrightError(
                f'no Dask scheduler answers at {address}; give the address that "dask scheduler" prints'
            ) from None
        self._threads: int = sum(self._client.nthreads().values())

    def width(self) -> int:
        """0 until a worker joins."""
        return self._threads

    def load(self, character: Parcel) -> Any:
        return self._submit(load, character, __version__)

    def make(self, body: Any, order: Order) -> Any:
        return self._submit(make, body, order)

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
