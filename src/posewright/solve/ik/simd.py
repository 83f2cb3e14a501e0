"""Four columns of a matrix's row in one instruction. The compiler does not do this by itself for such short runs.

Matrices are C-ordered, and their width is a multiple of `LANES`. Nothing is checked.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

import posewright.core.jit  # noqa: F401  # So that a change here renews the cache of the kernels that use it
from posewright.core.arrays import Floats

LANES = 4

# (target, its row, source, its row, the first column, scale)
Operation = Callable[[Floats, int, Floats, int, int, float], None]


def _operation(adds: bool) -> Operation:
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

    return cast(Operation, intrinsic(typed))


set_lanes, add_lanes = _operation(adds=False), _operation(adds=True)
