"""A clip on any humanoid skeleton, restated as a Trace that any character can follow."""

from posewright.motion.retarget.tracing import trace_of

__all__ = ["trace_of"]
