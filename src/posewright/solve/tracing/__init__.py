"""Fit a DenseMotion to a Character: plan the feet and the hips' height over the whole motion, then solve its frames."""

from posewright.solve.tracing.solver import solution_of, solve_dense, solve_poses

__all__ = ["solution_of", "solve_dense", "solve_poses"]
