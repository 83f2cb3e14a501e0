"""The little that running a network takes, and the file that its weights are kept in."""

import io
import zipfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from posewright.core.errors import PosewrightError
from posewright.core.text import reading
from posewright.motion.inbetween.kernels.layers import multiply_pair

VERSION = 1
BUILT_IN = Path(__file__).with_name("weights.npz")
_LARGEST = 64 << 20  # Bytes, unpacked


class Weights(dict[str, np.ndarray]):
    """Each array by its name."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        super().__init__(arrays)
        self._whole: dict[str, tuple[np.ndarray, float]] = {}

    def in_whole_numbers(self, layer: str) -> tuple[np.ndarray, float]:
        """A layer's matrix as int16 (inputs, outputs), and what 1 stands for in it."""
        if layer not in self._whole:
            matrix = self[f"{layer}.weight"]
            unit = max(float(np.abs(matrix).max()), 1e-30) / np.iinfo(np.int16).max
            self._whole[layer] = (matrix.T / unit).round().astype(np.int16, order="C"), unit
        return self._whole[layer]


def dense(weights: Weights, layer: str, values: np.ndarray) -> np.ndarray:
    return np.asarray(values @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"])


def dense_pair(weights: Weights, layer: str, pair: np.ndarray) -> np.ndarray:
    """As `dense`, for float32 values (2, inputs). It is several times faster."""
    whole, unit = weights.in_whole_numbers(layer)
    products = np.zeros((2, whole.shape[1]), np.float32)
    multiply_pair(whole, np.ascontiguousarray(pair), products)
    return np.asarray(products * unit + weights[f"{layer}.bias"])


def silu(values: np.ndarray) -> np.ndarray:
    half = 0.5 * values
    return np.asarray(half + half * np.tanh(half))


def encode_weights(weights: Mapping[str, np.ndarray]) -> bytes:
    """Matrices are kept at half precision. The same weights give the same bytes."""
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        for name, values in {"version": np.array(VERSION), **weights}.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as file:
                np.save(file, values.astype(np.float16 if name.endswith(".weight") else np.float32))
    return stored.getvalue()


@lru_cache(maxsize=4)
def read_weights(path: Path = BUILT_IN) -> Weights:
    refusal = PosewrightError(f'{path} does not hold the generator\'s weights; "make train" writes such a file')
    with reading(path), path.open("rb") as file:
        try:
            with np.load(file) as archive:
                if sum(member.file_size for member in archive.zip.infolist()) > _LARGEST:
                    raise refusal
                weights = Weights({name: archive[name].astype(np.float32) for name in archive.files})
            version = int(weights.pop("version"))
        except (ValueError, KeyError, TypeError, EOFError, MemoryError, zipfile.BadZipFile):
            raise refusal from None
    if version > VERSION:
        raise PosewrightError(f"{path} holds weights of version {version}; upgrade Posewright to use them")
    if path != BUILT_IN and _shapes(weights) != _shapes(read_weights()):
        raise refusal
    if not all(np.isfinite(values).all() for values in weights.values()):
        raise refusal
    return weights


def _shapes(weights: Weights) -> dict[str, tuple[int, ...]]:
    return {name: values.shape for name, values in weights.items()}
