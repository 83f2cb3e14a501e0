"""Vectors as arrays whose last axis holds their parts."""

import numpy as np

from posewright.core.arrays import Floats


def unit(vectors: Floats) -> Floats:
    """Each vector or quaternion (..., n) at a length of one. A zero stays zero."""
    return np.asarray(vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-30)[..., None])
