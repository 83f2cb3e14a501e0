"""Fit a gait to the strides of captured motion."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from posewright.core import fourier
from posewright.core.arrays import Floats
from posewright.core.dense_motion import DenseMotion
from posewright.core.errors import PosewrightError
from posewright.core.gait import ACTIONS, Channel, Gait
from posewright.core.ranges import kind_of
from posewright.motion.gait.curves import channels_of, mirrored
from posewright.motion.gait.strides import direction_of, steady_strides

HARMONICS = 4
_STILL = 0.05  # Degrees. A curve with no larger term is left out.
_FITTED = [joint for joint in ACTIONS if kind_of(joint) not in ("clavicle", "toe")]  # Those follow the arms and floor.


@dataclass(frozen=True, eq=False)
class Fit:
    """A gait, with the measurements that it was fitted to."""

    gait: Gait
    samples: Mapping[Channel, tuple[Floats, Floats]]  # Phases and degrees, each (samples,)
    notes: tuple[str, ...] = ()

    def residuals(self, channel: Channel) -> Floats:
        """(samples,), degrees."""
        phases, degrees = self.samples[channel]
        return fourier.evaluate(self.gait.curves[channel], phases) - degrees

    def rms(self, channel: Channel) -> float:
        return float(np.sqrt(np.mean(self.residuals(channel) ** 2)))


def fit_curve(phases: Floats, degrees: Floats, harmonics: int) -> Floats:
    """Refuses a series that its samples leave free to swing between them."""
    distinct = np.unique(np.round(phases % 1, 6) % 1)
    widest = np.diff(distinct, append=distinct[0] + 1).max()
    most = min(int(0.5 / widest + 1e-6), (len(distinct) - 1) // 2)
    if harmonics > most:
        way_out = f"use at most {most}" if most else "fill the gap"
        raise PosewrightError(f"samples {widest:.0%} of a cycle apart cannot fix {harmonics} harmonics; {way_out}")
    return fourier.fit(phases, degrees, harmonics)


def fit_motions(dense_motions: list[DenseMotion], name: str, source: str, harmonics: int = HARMONICS) -> Fit:
    """Going forward or back, both sides are fitted as one. Going sideways one leg leads, so each keeps its curves."""
    strides = steady_strides(dense_motions)
    stance, direction = float(np.mean([stride.stance for stride in strides])), direction_of(strides)
    if not 0.1 <= stance < 0.95:
        raise PosewrightError(
            f"the feet of {dense_motions[0].name} are down for {stance:.0%} of a stride, which is no gait"
        )
    phases = np.concatenate([stride.phases + stance * stride.from_lift for stride in strides])
    angles, joints = np.concatenate([stride.angles for stride in strides]), _FITTED
    if direction % 180 == 0:
        phases, angles = np.r_[phases, phases + 0.5], np.concatenate([angles, mirrored(angles)])
        joints = [joint for joint in joints if not joint.endswith("_right")]
    else:  # The body is faced so that it travels exactly in `direction`.
        angles[:, 0, 1] += np.radians(direction) - np.angle(sum(stride.travel for stride in strides))
    measured = channels_of(angles, joints)
    series = fit_curve(phases, np.stack(list(measured.values()), axis=1), harmonics).T
    curves = {channel: terms for channel, terms in zip(measured, series, strict=True) if np.abs(terms).max() > _STILL}
    gait = Gait(name, source, float(np.mean([stride.seconds for stride in strides])), stance, direction, curves)
    note = f"{len(strides)} steady stride{'s' * (len(strides) > 1)} fitted; residuals include how much they differ"
    return Fit(gait, {channel: (phases % 1, measured[channel]) for channel in curves}, (note,))
