"""A clip on any humanoid skeleton, restated as a DenseMotion that any character can follow."""

from posewright.motion.retarget.from_clip import dense_motion_of

__all__ = ["dense_motion_of"]
