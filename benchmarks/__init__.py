"""Measured figures. Each module's `rows` gives labels and figures; `python -m benchmarks` prints them all."""
