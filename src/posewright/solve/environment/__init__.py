"""The ground that a motion is solved on: a level floor, boxes at any angle and triangle meshes."""

from posewright.solve.environment.environment import FLAT_FLOOR, Environment

__all__ = ["FLAT_FLOOR", "Environment"]
