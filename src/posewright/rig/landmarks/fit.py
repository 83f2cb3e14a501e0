"""The whole skeleton at once: the likeliest places for all landmarks, given their evidence and the prior."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.landmarks.features import Occupancy
from posewright.rig.landmarks.learned import learned
from posewright.rig.landmarks.prior import ASYMMETRIES, BUILDS, LANDMARKS, LIMB, PROPORTIONS, SPANS, log_lengths
from posewright.rig.landmarks.votes import PLACES, Evidence, joint_votes, tally

# Assumptions
TAIL = 4.0  # Degrees of freedom of the Student's t that evidence follows, so that a misread feature is outvoted
PRIOR_WEIGHT = 0.5  # The voters learned from the bodies that the prior did, so it must not count in full again.
SIDES_DIFFER = 0.02  # The standard deviation of the logarithm of one side's bone over the other's
RIVAL_SHARE = 0.1  # A place with this share of a landmark's votes is tried as a hypothesis.
RIVAL_COST = 4.0  # A hypothesis this much less likely than the best, in nats, gets no closer look.
STEPS = 8
NEAR = 0.03  # In body heights. A confidence is the chance of lying this near the true joint.
# The logistic curve from a fit's spread to that chance, fitted on the development bodies
HALF_CONFIDENT_SPREAD, CONFIDENCE_SLOPE = 0.0204, 5.9


@dataclass(frozen=True, eq=False)
class Fit:
    """In body space. Each array has a row for each of `LANDMARKS`."""

    places: Floats  # (landmarks, 3)
    spreads: Floats  # (landmarks,), the root mean square error that is expected
    cost: float  # The negative logarithm of the posterior, but for a constant
    build: str

    def place(self, landmark: str) -> Floats:
        return np.asarray(self.places[LANDMARKS.index(landmark)])

    def middle(self, pair: str) -> Floats:
        return (self.place(f"{pair}_left") + self.place(f"{pair}_right")) / 2

    def confidence(self, landmark: str) -> float:
        return float(0.99 / (1 + (self.spreads[LANDMARKS.index(landmark)] / HALF_CONFIDENT_SPREAD) ** CONFIDENCE_SLOPE))


def fit_skeleton(occupancy: Occupancy, facing: int = 1) -> Fit:
    """The outside votes first. Then points round each hypothesis vote, and all are weighed together.

    facing: -1 for a body that is taken to face -Z. It is fitted as if turned round.
    """
    outside = joint_votes(occupancy, facing)
    first = hypotheses(tally(outside))
    closer = [joint_votes(occupancy, facing, fit.places) for fit in first[:2] if fit.cost < first[0].cost + RIVAL_COST]
    fits = hypotheses(tally(outside, *closer))
    # A rival that is nearly as likely makes the winner less sure wherever the two differ.
    chances = np.exp([fits[0].cost - fit.cost for fit in fits])
    doubts = np.array([fit.spreads**2 + ((fit.places - fits[0].places) ** 2).sum(1) for fit in fits])
    return Fit(fits[0].places, np.sqrt(chances @ doubts / chances.sum()), fits[0].cost, fits[0].build)


def hypotheses(evidence: Evidence) -> list[Fit]:
    """The distinct skeletons that the evidence allows, likeliest first."""
    found: list[Fit] = []
    for fit in sorted((_descend(evidence, start) for start in _starts(evidence)), key=lambda fit: fit.cost):
        if all(np.abs(fit.places - other.places).max() > NEAR / 2 for other in found):
            found.append(fit)
    return found


def _starts(evidence: Evidence) -> Iterator[Floats]:
    """The favourites; then each rival place, with its twin's on the other side if that has one."""
    best = evidence.places[:, 0]
    yield best
    for rank in range(1, PLACES):
        rivals = evidence.shares[:, rank] > RIVAL_SHARE
        kinds = np.array([at % len(LIMB) if at < 2 * len(LIMB) else at for at in range(len(LANDMARKS))])
        for kind in np.unique(kinds[rivals]):
            yield np.where((rivals & (kinds == kind))[:, None], evidence.places[:, rank], best)


def _descend(evidence: Evidence, places: Floats) -> Fit:
    """Gauss-Newton, with the weights of rival places, of builds and of outliers estimated anew at each step."""
    for _ in range(STEPS):
        seen, pull, stiffness = _evidence_terms(evidence, places)
        usual, slope, curvature, build = _prior_terms(log_lengths(places))
        spans = SPANS @ places
        growth = (SPANS[:, :, None] * (spans / ((spans**2).sum(1, keepdims=True) + 1e-8))[:, None]).reshape(
            len(SPANS), -1
        )
        hessian = np.diag(stiffness.ravel()) + growth.T @ curvature @ growth
        step = np.linalg.solve(hessian, pull.ravel() - slope @ growth).reshape(-1, 3)
        places = places + step
        if np.abs(step).max() < 1e-4:
            break
    spreads = np.sqrt(np.diag(np.linalg.inv(hessian)).reshape(-1, 3).sum(1))
    return Fit(places, spreads, seen + usual, build)


def _evidence_terms(evidence: Evidence, places: Floats) -> tuple[float, Floats, Floats]:
    """The cost; and for each landmark and axis (landmarks, 3), its downhill slope and its curvature."""
    misses = evidence.places - places[:, None]
    swell = 1 + ((misses / evidence.spreads) ** 2).sum(2) / TAIL
    likelihoods = evidence.shares / evidence.spreads.prod(2) * swell ** (-(TAIL + 3) / 2) + 1e-300
    totals = likelihoods.sum(1, keepdims=True)
    stiffness = (likelihoods / totals * (TAIL + 3) / TAIL / swell)[..., None] / evidence.spreads**2
    return float(-np.log(totals).sum()), (stiffness * misses).sum(1), stiffness.sum(1)


def _prior_terms(logs: Floats) -> tuple[float, Floats, Floats, str]:
    """logs: (spans,). The cost, its slope (spans,) and curvature (spans, spans), and the likeliest build."""
    means, precisions, scales = _mixture()
    offs = PROPORTIONS @ logs - means
    slopes = np.einsum("bij,bj->bi", precisions, offs)
    freedom = 2 * offs.shape[1]  # Heavy tails here too, since artists make bodies that no generator does.
    swell = 1 + (offs * slopes).sum(1) / freedom
    costs = scales + 0.75 * freedom * np.log(swell)
    chances = np.exp(costs.min() - costs)
    weights = PRIOR_WEIGHT * 1.5 * chances / chances.sum() / swell
    unlike = ASYMMETRIES @ logs
    slack = 1 + (unlike / SIDES_DIFFER) ** 2 / TAIL
    firmness = (TAIL + 1) / TAIL / slack / SIDES_DIFFER**2
    cost = PRIOR_WEIGHT * (costs.min() - np.log(chances.sum())) + (TAIL + 1) / 2 * np.log(slack).sum()
    slope = weights @ slopes @ PROPORTIONS + (firmness * unlike) @ ASYMMETRIES
    curvature = (
        PROPORTIONS.T @ np.tensordot(weights, precisions, 1) @ PROPORTIONS + ASYMMETRIES.T * firmness @ ASYMMETRIES
    )
    return float(cost), slope, curvature, BUILDS[int(costs.argmin())]


@cache
def _mixture() -> tuple[Floats, Floats, Floats]:
    """For each build: the mean, the inverse covariance, and half the covariance's log-determinant."""
    means, covariances = (learned()[f"prior {key}"].astype(float) for key in ("means", "covariances"))
    return means, np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1] / 2
