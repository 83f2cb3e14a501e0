"""What the two networks are shown, and how their answers are scored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation
from scipy.special import log_softmax

from posewright.core.arrays import Floats
from posewright.rig.landmarks.features import Occupancy, Singles, occupancy_of
from posewright.rig.landmarks.prior import LANDMARKS, OF_SIDE
from posewright.rig.landmarks.votes import BACKWARD, FORWARD, NEITHER, OFFSET_UNIT, SPREAD_UNIT
from training.rigging.bodies import figure
from training.rigging.others import other_shape
from training.rigging.perceptron import BATCH
from training.rigging.shapes import SIGNS, joined

POINTS = 64  # From one view of one body
_QUARTER_TURNS = [turn for turn in Rotation.create_group("O").as_matrix().round() if turn[1, 1] < 1 or turn[2, 2] == 0]
_TRUNK = [LANDMARKS.index(f"{joint}_{side}") for joint in ("shoulder", "hip") for side in SIGNS]
Lesson = tuple[Singles, Singles]


@dataclass(frozen=True, eq=False)
class Example:
    occupancy: Occupancy
    places: Floats | None = None  # (landmarks, 3); None for a shape that is no humanoid
    build: str = ""


def body_example(seed: int) -> Example:
    made = figure(seed)
    mesh = joined(made.meshes)
    return Example(occupancy_of(mesh.points, mesh.faces), np.array([made.joints[n] for n in LANDMARKS]), made.build)


def other_example(seed: int) -> Example:
    mesh = other_shape(seed)
    return Example(occupancy_of(mesh.points, mesh.faces))


def batches(
    random: Generator, examples: list[Example], lesson: Callable[[Generator, Example], Lesson]
) -> Iterator[Lesson]:
    while True:
        chosen = random.integers(len(examples), size=16 * BATCH // POINTS)
        features, targets = map(np.concatenate, zip(*(lesson(random, examples[at]) for at in chosen), strict=True))
        for rows in random.permutation(len(features)).reshape(-1, BATCH):
            yield features[rows], targets[rows]


def _askew(random: Generator, sign: int) -> tuple[Floats, Floats]:
    """A view and a shift, as of a body that is shaped a little otherwise, and was not stood quite straight."""
    turn = Rotation.from_rotvec(random.normal(0, [2, 3, 1]) * (1 + 2.5 * (random.random() < 0.2)), degrees=True)
    stretch = np.exp(random.normal(0, [0.06, 0.015, 0.08])) * [sign, 1, 1]
    return turn.as_matrix() * stretch, random.normal(0, [0.004, 0.002, 0])


def joint_lesson(random: Generator, example: Example) -> Lesson:
    """Points of the outside and points near the landmarks, seen as if on the left, with the way to each landmark."""
    side = "left" if random.random() < 0.5 else "right"
    view, shift = _askew(random, SIGNS[side])
    places, probes = example.places[OF_SIDE[side]], example.occupancy.probes
    shift[0] -= (view @ example.places[_TRUNK].sum(0))[0] / 4
    probes = probes[probes @ view[0] + shift[0] >= 0]
    near = places[random.integers(len(places) - 1, size=POINTS // 2)] + random.normal(0, 0.022, (POINTS // 2, 3))
    points = np.r_[probes[random.integers(len(probes), size=POINTS // 2)], near]
    offsets = (places - points[:, None]) @ view.T
    return example.occupancy.features(points, view, shift), offsets.astype("f")


def joint_loss(outputs: Singles, offsets: Singles) -> tuple[float, Singles]:
    """The negative log-likelihood of a Laplace distribution along each axis. Near landmarks count for most."""
    guess, log_spread = outputs.reshape(len(outputs), 2, -1, 3).transpose(1, 0, 2, 3)
    weights = 0.02 + np.exp(-(offsets**2).sum(2, keepdims=True) / 0.2**2)
    weights /= 3 * weights.sum()
    precision = OFFSET_UNIT / SPREAD_UNIT * np.exp(-log_spread)
    misses = (guess - offsets / OFFSET_UNIT) * precision
    slopes = np.stack([np.clip(2 * misses, -1, 1) * precision, 1 - np.abs(misses)], axis=1) * weights[:, None]
    return float(((np.abs(misses) + log_spread) * weights).sum()), slopes.reshape(outputs.shape)


def standing_lesson(random: Generator, example: Example) -> Lesson:
    """Points of a shape that stands facing forward, stands facing backward, or does neither."""
    kind = NEITHER if example.places is None else random.choice([FORWARD, BACKWARD, NEITHER], p=(0.42, 0.42, 0.16))
    view, shift = _askew(random, random.choice([-1, 1]))
    probes = example.occupancy.probes
    if kind == BACKWARD:
        view = view * [1, 1, -1]
    elif kind == NEITHER and (example.places is not None or random.random() < 0.7):
        view = view @ _QUARTER_TURNS[random.integers(len(_QUARTER_TURNS))]
        view /= np.ptp(probes @ view[1])
        shift = -np.array([np.median(probes @ view[0]), (probes @ view[1]).min(), 0])
    probes = probes[probes @ view[0] + shift[0] >= np.median(probes @ view[0] + shift[0])]
    lowest = np.argsort(probes @ view[1])[: len(probes) // 8 + 1]  # Feet are few points, and say most.
    points = probes[np.r_[random.integers(len(probes), size=POINTS - POINTS // 4), random.choice(lowest, POINTS // 4)]]
    return example.occupancy.features(points, view, shift), np.tile(np.eye(3, dtype="f")[kind], (POINTS, 1))


def standing_loss(outputs: Singles, kinds: Singles) -> tuple[float, Singles]:
    logs = log_softmax(outputs, axis=1)
    return float(-(logs * kinds).sum(1).mean()), (np.exp(logs) - kinds) / len(kinds)
