"""Fit rigging's networks and its prior to generated bodies: python -m training.rigging"""

import io
from pathlib import Path

import cyclopts
import numpy as np
from rich.console import Console
from rich.progress import track
from threadpoolctl import threadpool_limits

from posewright.formats.atomic import write_atomically
from posewright.rig.landmarks.features import WIDTH
from posewright.rig.landmarks.learned import BUILT_IN
from posewright.rig.landmarks.prior import BUILDS, LIMB, MIDDLE, PROPORTIONS, log_lengths
from training.rigging import lessons, perceptron
from training.rigging.split import FIRST_TRAINING


def train(*, output: Path = BUILT_IN, bodies: int = 7000, steps: int = 6000) -> None:
    """Fit the networks and the prior.

    Parameters
    ----------
    output
        By default, it replaces the built-in file.
    steps
        For the network that finds joints. The one that tells which way a body stands takes half as many.
    """
    seeds, random = range(FIRST_TRAINING, FIRST_TRAINING + bodies), np.random.default_rng(0)
    examples = [lessons.body_example(seed) for seed in track(seeds, "Making bodies", console=Console(stderr=True))]
    others = [lessons.other_example(seed) for seed in seeds[: bodies // 10]]
    joints = lessons.batches(random, examples, lessons.joint_lesson), lessons.joint_loss, steps
    standing = lessons.batches(random, examples + others, lessons.standing_lesson), lessons.standing_loss, steps // 2
    networks = {
        "joints": perceptron.train(random, [WIDTH, 320, 256, 256, 6 * len(LIMB + MIDDLE)], *joints),
        "standing": perceptron.train(random, [WIDTH, 128, 96, 3], *standing),
    }
    arrays = {
        f"{name}.{at}": layer.astype(np.float16) for name, net in networks.items() for at, layer in enumerate(net)
    }
    sizes = [np.array([PROPORTIONS @ log_lengths(e.places) for e in examples if e.build == build]) for build in BUILDS]
    arrays["prior means"] = np.array([each.mean(0) for each in sizes], np.float32)
    arrays["prior covariances"] = np.array([np.cov(each.T) for each in sizes], np.float32)
    np.savez_compressed(encoded := io.BytesIO(), **arrays)
    write_atomically(output, encoded.getvalue())
    print(f"Wrote {output}, from {bodies:,} bodies.")


with threadpool_limits(1):  # Sums over more threads come out in other orders, and the weights with them.
    cyclopts.run(train)
