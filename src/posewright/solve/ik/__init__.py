"""Inverse kinematics: one bounded least-squares problem for each frame."""
