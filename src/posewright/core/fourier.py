"""Truncated Fourier series over one cycle, whose phase runs from 0 to 1.

Coefficients have terms first: the mean, then the cosine's and the sine's of each harmonic in turn.
"""

import numpy as np

from posewright.core.arrays import Floats


def basis(phases: Floats, harmonics: int) -> Floats:
    """(samples, 1 + 2 * harmonics): each term at each phase (samples,)."""
    angles = 2 * np.pi * np.outer(phases, np.arange(1, harmonics + 1))
    waves = np.stack([np.cos(angles), np.sin(angles)], axis=2).reshape(len(phases), 2 * harmonics)
    return np.concatenate([np.ones((len(phases), 1)), waves], axis=1)


def evaluate(terms: Floats, phases: Floats) -> Floats:
    """Values (samples, ...) of the series (terms, ...)."""
    return np.tensordot(basis(phases, len(terms) // 2), terms, axes=1)


def fit(phases: Floats, values: Floats, harmonics: int) -> Floats:
    """The least-squares series (terms, ...) through values (samples, ...), at phases in any order and spacing."""
    return np.tensordot(np.linalg.pinv(basis(phases, harmonics), rcond=1e-6), values, axes=1)
