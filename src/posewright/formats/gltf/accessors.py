"""An accessor's numbers, however they are laid out: interleaved, sparse, normalised or quantised."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Floats, Ints
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_TRIANGLES, MAX_VERTICES
from posewright.formats.gltf.document import COMPONENTS, WIDTHS, Document, Json
from posewright.formats.gltf.references import damaged


def stored(document: Document, index: int) -> NDArray[Any]:
    """A copy (count, width) of an accessor's values, in the type in which they are stored."""
    accessor = document.all("accessors")[index]
    if accessor["type"] not in WIDTHS:
        raise damaged(f"accessor {index} cannot be a {accessor['type']} where it is used")
    count, width, code = accessor["count"], WIDTHS[accessor["type"]], COMPONENTS[accessor["componentType"]]
    if count * width > max(3 * MAX_TRIANGLES, 4 * MAX_VERTICES):
        raise PosewrightError(f"accessor {index} has {count:,} entries, which is over the limit; simplify the model")
    values = (
        _strided(document, accessor, count, width, code) if "bufferView" in accessor else np.zeros((count, width), code)
    )
    if sparse := accessor.get("sparse"):
        rows = _strided(document, sparse["indices"], sparse["count"], 1, COMPONENTS[sparse["indices"]["componentType"]])
        if rows.max() >= count:
            raise damaged(f"sparse index {rows.max()} of accessor {index} is out of range")
        values[rows[:, 0]] = _strided(document, sparse["values"], sparse["count"], width, code)
    return values


def floats(document: Document, index: int, what: str, *widths: int, count: int | None = None) -> Floats:
    """Finite values (count, one of `widths`). `what` names them in errors."""
    values = _shaped(document, index, what, widths, count)
    if not np.isfinite(values).all():
        raise damaged(f"the {what} hold NaN or infinity")
    if document.all("accessors")[index].get("normalized") and values.dtype.kind != "f":
        return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1.0))
    return values.astype(float)


def integers(document: Document, index: int, what: str, width: int, count: int | None = None) -> Ints:
    values = _shaped(document, index, what, (width,), count)
    if values.dtype.kind != "u":
        raise damaged(f"the {what} are not stored as unsigned integers")
    return values.astype(np.int64)


def _shaped(document: Document, index: int, what: str, widths: tuple[int, ...], count: int | None) -> NDArray[Any]:
    values = stored(document, index)
    if values.shape[1] not in widths or count not in (None, len(values)):
        raise damaged(f"the {what} have the wrong shape, {len(values)} by {values.shape[1]}")
    return values


def _strided(document: Document, place: Json, count: int, width: int, code: str) -> NDArray[Any]:
    view, size = document.all("bufferViews")[place["bufferView"]], np.dtype(code).itemsize
    stride, start = view.get("byteStride") or width * size, place.get("byteOffset", 0)
    if stride < width * size:
        raise damaged(f"the stride of buffer view {place['bufferView']} is shorter than its entries")
    if start + stride * (count - 1) + width * size > view["byteLength"]:
        raise damaged(f"an accessor runs past the end of buffer view {place['bufferView']}")
    return np.ndarray((count, width), code, document.binary, view["byteOffset"] + start, (stride, size)).copy()
