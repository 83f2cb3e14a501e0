"""A wide layer on two rows at once. Fetching its weights is all the cost, so they are kept in sixteen bits."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from posewright.core.arrays import Singles2
from posewright.core.jit import kernel


@kernel
def multiply_pair(whole: Annotated[NDArray[np.int16], 2], pair: Singles2, products: Singles2) -> None:
    """Add to `products` (2, outputs), float32, from int16 weights (inputs, outputs) and float32 values (2, inputs).

    The outputs are the inner loop, which lets the compiler take several at once without reordering any sum.
    """
    for index in range(len(whole)):
        first, second = pair[0, index], pair[1, index]
        for output in range(whole.shape[1]):
            weight = np.float32(whole[index, output])
            products[0, output] += weight * first
            products[1, output] += weight * second
