"""Generates the motion from four poses to a target: a path and footsteps are planned, and two networks fill them in."""
