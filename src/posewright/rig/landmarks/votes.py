"""Evidence from local features: points of the body vote on where the landmarks are, and on which way it stands."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.landmarks.features import Occupancy
from posewright.rig.landmarks.learned import run_network
from posewright.rig.landmarks.measurements import SIGNS
from posewright.rig.landmarks.prior import LANDMARKS, LIMB, OF_SIDE

OFFSET_UNIT, SPREAD_UNIT = 0.1, 0.02  # Body heights in one unit of the network's outputs
FORWARD, BACKWARD, NEITHER = range(3)
REACH = 0.3  # A point has a vote on the landmarks that it takes to be this near.
AGREEMENT = 0.025  # Votes within about this of each other are for one place.
PLACES = 3  # The most that are kept for one landmark
_ROUND_A_LANDMARK = 0.016 * np.array([[x, y, z] for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1)])


@dataclass(frozen=True, eq=False)
class Votes:
    """For one landmark."""

    places: Floats  # (votes, 3)
    spreads: Floats  # (votes, 3), the mean error that each voter expects of itself along each axis
    weights: Floats  # (votes,)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The rival places of each landmark, with the best supported first."""

    places: Floats  # (landmarks, PLACES, 3)
    spreads: Floats  # (landmarks, PLACES, 3), standard deviations
    shares: Floats  # (landmarks, PLACES), of the votes


def standing_votes(occupancy: Occupancy) -> Floats:
    """(probes, 3): each probe's chances that the shape stands facing `FORWARD`, `BACKWARD`, or does `NEITHER`."""
    chances = np.zeros((len(occupancy.probes), 3))
    for sign in SIGNS.values():
        own = sign * occupancy.probes[:, 0] > -1e-9
        for facing, order in ((1, [FORWARD, BACKWARD, NEITHER]), (-1, [BACKWARD, FORWARD, NEITHER])):
            logits = run_network("standing", occupancy.features(occupancy.probes[own], np.diag([sign, 1.0, facing])))
            odds = np.exp(logits - logits.max(1, keepdims=True))
            chances[own] += (odds / odds.sum(1, keepdims=True))[:, order]
    return np.asarray(chances / chances.sum(1, keepdims=True))


def joint_votes(occupancy: Occupancy, facing: int, near: Floats | None = None) -> list[Votes]:
    """For each landmark, with the body turned to face +Z. facing: -1 if it now faces -Z, or else 1.

    near: (landmarks, 3), places round which more points are to vote, in place of those on the outside.
    """
    turn = np.array([facing, 1.0, facing])
    cast: list[list[Floats]] = [[] for _ in LANDMARKS]
    for side, sign in SIGNS.items():
        mirror = np.array([sign, 1.0, 1.0])
        if near is None:
            points = occupancy.probes[sign * facing * occupancy.probes[:, 0] > -1e-9] * turn
        else:
            points = (near[OF_SIDE[side][: len(LIMB) + 1], None] + _ROUND_A_LANDMARK).reshape(-1, 3)
        outputs = run_network("joints", occupancy.features(points * turn, np.diag(mirror * turn)))
        offsets, spreads = outputs.astype(float).reshape(len(points), 2, len(OF_SIDE[side]), 3).transpose(1, 2, 0, 3)
        for landmark, offset, spread in zip(OF_SIDE[side], OFFSET_UNIT * offsets, spreads, strict=True):
            cast[landmark].append(np.c_[points + offset * mirror, SPREAD_UNIT * np.exp(spread.clip(-3, 3)), offset])
    return [_weighed(np.concatenate(rows)) for rows in cast]


def _weighed(rows: Floats) -> Votes:
    apart = np.linalg.norm(rows[:, 6:], axis=1)
    kept = apart <= max(REACH, np.quantile(apart, 0.05))
    weights = np.exp(-(((apart[kept] - apart.min()) / (REACH / 2)) ** 2)) / (rows[kept, 3:6] ** 2).sum(1)
    return Votes(rows[kept, :3], rows[kept, 3:6], weights / weights.sum())


def tally(*rounds: list[Votes]) -> Evidence:
    """The modes of each landmark's votes, by mean shift. Each round of voting counts alike."""
    shape = len(LANDMARKS), PLACES
    found = Evidence(np.zeros((*shape, 3)), np.ones((*shape, 3)), np.zeros(shape))
    for landmark, each in enumerate(zip(*rounds, strict=True)):
        places, spreads = np.concatenate([v.places for v in each]), np.concatenate([v.spreads for v in each])
        left = np.concatenate([v.weights for v in each]) / len(rounds)
        for rank in range(PLACES):
            seeds = places[np.argsort(-left)[: len(left) // 2 + 1 : len(left) // 24 + 1]]
            place = seeds[(_agreement(places, seeds[:, None]) @ left).argmax()]
            for _ in range(6):
                weights = left * _agreement(places, place) + 1e-30
                place = weights @ places / weights.sum()
            own = left * _agreement((places - place) / 2, 0.0)
            shares = (own + 1e-30) / (own + 1e-30).sum()
            # Neighbouring voters err together, so many of them are no surer than one.
            found.spreads[landmark, rank] = np.sqrt(shares @ (spreads**2 + (places - place) ** 2))
            found.places[landmark, rank], found.shares[landmark, rank] = place, own.sum()
            left = left * (1 - _agreement((places - place) / 2, 0.0)) ** 2
            if left.sum() < 0.05:
                break
    return found


def _agreement(places: Floats, place: Floats | float) -> Floats:
    return np.asarray(np.exp(-((places - place) ** 2).sum(-1) / (2 * AGREEMENT**2)))
