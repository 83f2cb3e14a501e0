"""The type of NumPy record arrays, which keep the kernels' argument lists short and their fields named."""

from typing import Any, TypeAlias

Records: TypeAlias = Any  # Numba reads a field as an attribute, which NumPy's own types do not describe.
