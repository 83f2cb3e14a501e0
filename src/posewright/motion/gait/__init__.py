"""Gaits: fitted to tables and clips as Fourier series, and played on a character as DenseMotions."""
