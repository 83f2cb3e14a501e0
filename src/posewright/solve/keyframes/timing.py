"""The five timing modes. Each channel follows a Bézier curve whose control points never overshoot its keys."""

from collections.abc import Sequence

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.keyframes import Phase
from posewright.solve.kernels.series import ease, quartic_basis
from posewright.solve.keyframes.orientation import rolled

SNAP_SHARE = 0.5  # A snap arrives in this share of its time, and then stands still...
SNAP_ACCELERATION = np.radians(19_000)  # ...unless that takes more than this, per second squared (an assumption).


def key_velocities(keys: Floats, phases: Sequence[Phase], loops: bool) -> Floats:
    """Each channel's change a frame (keys, channels) as it passes its keys (keys, channels)."""
    velocities = np.zeros_like(keys)
    for key in range(1, len(phases) + loops):
        following = key % len(phases)
        before, after = phases[key - 1], phases[following]
        carries_on = before.timing == "flow" or (before.timing == "linear" and after.timing in ("flow", "settle"))
        if not carries_on:
            continue
        arriving = (keys[key] - keys[key - 1]) / before.frames
        leaving = (keys[following + 1] - keys[following]) / after.frames
        if "linear" in (before.timing, after.timing):
            speed = np.abs(arriving if before.timing == "linear" else leaving)
        else:
            speed = np.abs(arriving + leaving) / 2
        speed = np.minimum(speed, 2.5 * np.minimum(np.abs(arriving), np.abs(leaving)))
        velocities[key] = np.where(arriving * leaving > 0, np.copysign(speed, leaving), 0)
    if loops:
        velocities[0] = velocities[-1]
    return velocities


class Curve:
    """Channels on their way from one key to the next."""

    def __init__(
        self, phase: Phase, ends: Floats, velocities: Floats, fps: float, rolls: tuple[float, float] = (0.0, 0.0)
    ) -> None:
        """ends, velocities: (2, channels). The first three channels are a position, and the rest angles.

        rolls: of the body about its spine at each end, which `ends` are without.
        """
        self._active, self.rolls = 1.0, rolls
        if phase.timing == "snap":
            needed = fps * np.sqrt(9 * np.abs(ends[1, 3:] - ends[0, 3:]).max() / SNAP_ACCELERATION)
            self._active = min(1.0, max(SNAP_SHARE, needed / phase.frames))
        self._shape = _SHAPES[phase.timing]
        self._controls = self._shape.dot(np.concatenate([ends, velocities * (phase.frames * self._active / 4)]))

    def at(self, times: Floats) -> Floats:
        """(times, channels), for times from 0 to 1."""
        poses, (first, last) = np.asarray(self._basis(times).dot(self._controls)), self.rolls
        return rolled(poses, first + (last - first) * self.progress(times)) if first or last else poses

    def progress(self, times: Floats) -> Floats:
        """How far a channel that starts and ends at rest has come, from 0 to 1."""
        return np.asarray(self._basis(times).dot(self._shape[:, 1]))

    def _basis(self, times: Floats) -> Floats:
        basis = np.empty((len(times), 5))
        quartic_basis(times, self._active, basis)
        return basis


# Five control points, each from: the start, the end, and a quarter of the velocity at each.
_LATE = [[1, 0, 0, 0], [1, 0, 1, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 1, 0, 0]]
_SHAPES = {
    "linear": np.array([[1 - share, share, 0, 0] for share in np.linspace(0, 1, 5)]),
    "flow": np.array([[1, 0, 0, 0], [1, 0, 1, 0], [0.5, 0.5, 2 / 3, -2 / 3], [0, 1, 0, -1], [0, 1, 0, 0]]),
    "settle": np.array([[1, 0, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]], float),
    "drive": np.array(_LATE, float),
    "snap": np.array(_LATE, float),
}


def smoothstep(x: Floats) -> Floats:
    """For (count,) values: 0 up to 0, and 1 from 1, with an even start and end between."""
    eased = np.empty(len(x))
    ease(x, eased)
    return eased
