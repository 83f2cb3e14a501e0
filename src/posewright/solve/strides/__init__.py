"""Solves a `Transition` in a millisecond or two: the plan of `tracing`, compiled, for a short span with fixed ends."""

from posewright.solve.strides.solver import Pin, Strider

__all__ = ["Pin", "Strider"]
