"""Whether a point is inside a surface that need not be closed, and how deep."""
