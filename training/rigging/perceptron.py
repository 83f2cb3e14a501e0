"""Training a small perceptron on one core, with NumPy alone."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from posewright.rig.landmarks.features import Singles

BATCH = 2048
RATE, MOMENTUM, DECAY = 0.02, 0.9, 0.02
Loss = Callable[[Singles, Singles], tuple[float, Singles]]  # From outputs and targets, to the loss and its gradient


def train(
    random: Generator, widths: list[int], batches: Iterator[tuple[Singles, Singles]], loss: Loss, steps: int
) -> list[Singles]:
    """Each layer's weights, with its bias as a last row. It follows orthogonalised momentum (the Muon optimiser)."""
    layers = [
        np.r_[random.normal(0, (1 / a) ** 0.5, (a, b)), np.zeros((1, b))].astype("f") for a, b in pairwise(widths)
    ]
    layers[-1] *= 0.1
    momenta, centre, losses = [np.zeros_like(layer) for layer in layers], None, []
    for step, (features, targets) in zip(range(steps), batches, strict=False):
        centre = features.mean(0) if centre is None else centre
        inputs = [features - centre]
        for layer in layers[:-1]:
            inputs.append(np.maximum(inputs[-1] @ layer[:-1] + layer[-1], 0))
        value, slope = loss(inputs[-1] @ layers[-1][:-1] + layers[-1][-1], targets)
        rate = RATE * min((step + 1) / 20, 1 - step / steps)
        for index in reversed(range(len(layers))):
            layer, gradient = layers[index], np.r_[inputs[index].T @ slope, slope.sum(0)[None]]
            if index:
                slope = slope @ layer[:-1].T * (inputs[index] > 0)
            momenta[index] = MOMENTUM * momenta[index] + gradient
            layer *= 1 - rate * DECAY
            layer -= rate * (0.3 if layer is layers[-1] else 1) * _orthogonal(gradient + MOMENTUM * momenta[index])
        losses.append(value)
        if (step + 1) % (steps // 10) == 0:
            print(f"  step {step + 1} of {steps}: loss {np.mean(losses[-(steps // 10) :]):.4f}", flush=True)
    layers[0][-1] -= centre @ layers[0][:-1]
    return layers


def _orthogonal(matrix: Singles) -> Singles:
    """With its singular values brought near 1, by Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x.T if tall else x
