"""Several columns of a matrix's row in one instruction. The compiler does not do this by itself for such short runs.

Matrices come from `matrix`. Nothing is checked.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

from posewright.core.arrays import Floats
from posewright.core.jit import inlined

LANES = 8


def matrix(rows: int, columns: int) -> Floats:
    """Of zeros. Its rows are padded, and each starts on a line of the processor's cache."""
    width = LANES * (-(-columns // LANES) | 1)  # An odd number of lines, so that rows do not crowd each other out
    space = np.zeros(rows * width + LANES)
    start = -space.ctypes.data // space.itemsize % LANES
    return space[start : start + rows * width].reshape(rows, width)


def _operation(adds: bool) -> Callable[[Floats, int, Floats, Any, Any, float], None]:
    """Its arguments are a target and its row, a source and its row, the last column that matters, and a scale."""
    block = ir.VectorType(ir.DoubleType(), LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(place: int) -> Any:
            matrix = context.make_array(signature.args[place])(context, builder, arguments[place])
            start = builder.mul(arguments[place + 1], builder.extract_value(matrix.shape, 1))
            return builder.bitcast(builder.gep(matrix.data, [builder.add(start, arguments[4])]), block.as_pointer())

        scale = block(ir.Undefined)
        for lane in range(LANES):
            scale = builder.insert_element(scale, arguments[5], ir.IntType(32)(lane))
        values = builder.fmul(builder.load(address(2), align=8), scale)
        if adds:
            values = builder.fadd(builder.load(address(0), align=8), values)
        builder.store(values, address(0), align=8)
        return context.get_dummy_value()

    def typed(_: Any, target: Any, row: Any, source: Any, source_row: Any, column: Any, scale: Any) -> Any:
        return types.void(target, types.intp, source, types.intp, types.intp, types.float64), generate

    on_block = cast(Callable[..., None], intrinsic(typed))

    @inlined
    def on_row(target: Floats, row: int, source: Floats, source_row: int, last: int, scale: float) -> None:
        on_block(target, row, source, source_row, 0, scale)
        if last >= LANES:  # Few rows have more than two blocks, and starting a loop costs more than one.
            on_block(target, row, source, source_row, LANES, scale)
            for column in range(2 * LANES, last + 1, LANES):
                on_block(target, row, source, source_row, column, scale)

    return on_row


set_row, add_row = _operation(adds=False), _operation(adds=True)
