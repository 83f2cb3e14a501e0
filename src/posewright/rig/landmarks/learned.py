"""What was fitted to generated bodies: two small networks that read local features, and the prior on proportions."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from posewright.rig.landmarks.features import Singles

BUILT_IN = Path(__file__).with_name("learned.npz")


@cache
def learned() -> Mapping[str, Singles]:
    with np.load(BUILT_IN) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def run_network(name: str, features: Singles) -> Singles:
    """A perceptron with rectified layers. The last row of each layer is its bias."""
    layers = [values for key, values in sorted(learned().items()) if key.startswith(f"{name}.")]
    for layer in layers[:-1]:
        features = np.maximum(features @ layer[:-1] + layer[-1], 0)
    return np.asarray(features @ layers[-1][:-1] + layers[-1][-1])
