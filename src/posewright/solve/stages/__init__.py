"""Stages of the solver that work on plain arrays, for any kind of source: footsteps, swing and pelvis."""
