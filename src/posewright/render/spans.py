"""The depth test on several samples of a row at once. Most spans are so short that a loop is mostly its own cost."""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from posewright.core.jit import inlined

LANES = 8


@intrinsic  # type: ignore[untyped-decorator]
def _keep_nearer(_: Any, nearness: Any, seen: Any, count: Any, first: Any, slope: Any, face: Any) -> Any:
    """As `fill_span`, for at most LANES samples, given the addresses of the first."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        single, whole = ir.FloatType(), ir.IntType(32)
        doubles, singles, wholes = (ir.VectorType(kind, LANES) for kind in (ir.DoubleType(), single, whole))

        def spread(value: Any) -> Any:
            lanes = builder.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, whole(0))
            return builder.shuffle_vector(lanes, lanes, wholes(None))

        places = [builder.inttoptr(arguments[k], kind.as_pointer()) for k, kind in enumerate((singles, wholes))]
        count, first, slope, face = arguments[2:]
        near = builder.fadd(spread(first), builder.fmul(spread(slope), doubles([float(k) for k in range(LANES)])))
        olds = [builder.load(place, align=4) for place in places]
        inside = builder.icmp_signed("<", wholes(list(range(LANES))), spread(builder.trunc(count, whole)))
        wins = builder.and_(inside, builder.fcmp_ordered(">", near, builder.fpext(olds[0], doubles)))
        news = builder.fptrunc(near, singles), spread(builder.trunc(face, whole))
        for place, new, old in zip(places, news, olds, strict=True):
            builder.store(builder.select(wins, new, old), place, align=4)

    return types.void(types.intp, types.intp, types.intp, types.float64, types.float64, types.intp), generate


@inlined
def fill_span(
    nearness: NDArray[np.float32], seen: NDArray[np.int32], at: int, count: int, first: float, slope: float, face: int
) -> None:
    """Keep a face in those of `count` samples where it is nearer. Its nearness is `first`, and then grows by `slope`.

    at: the first one's flat index. The arrays are contiguous, and have LANES more samples. Nothing is checked.
    """
    depths, faces = np.intp(nearness.ctypes.data) + 4 * at, np.intp(seen.ctypes.data) + 4 * at
    _keep_nearer(depths, faces, count, first, slope, face)
    if count > LANES:
        for done in range(LANES, count, LANES):
            _keep_nearer(depths + 4 * done, faces + 4 * done, count - done, first + slope * done, slope, face)
