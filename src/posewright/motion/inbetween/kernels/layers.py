"""A wide layer on two rows at once. Fetching its weights is all the cost, so they are kept in sixteen bits."""

import numpy as np

from posewright.core.jit import lean_kernel


@lean_kernel
def multiply_pair(whole: np.ndarray, pair: np.ndarray, products: np.ndarray) -> None:
    """Fill `products` (2, outputs), float32, from int16 weights (outputs, inputs) and float32 values (2, inputs)."""
    for output in range(len(whole)):
        first = second = np.float32(0)
        for index in range(whole.shape[1]):
            weight = np.float32(whole[output, index])
            first += weight * pair[0, index]
            second += weight * pair[1, index]
        products[0, output], products[1, output] = first, second
