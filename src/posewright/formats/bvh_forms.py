"""The names of the forms in which a BVH is written. The command line needs them before it may import NumPy."""

from typing import Literal

BvhForm = Literal["own", "kimodo", "kimodo-t-pose"]
