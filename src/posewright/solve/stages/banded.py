"""Least squares over a whole motion, with a few unknowns a frame that change smoothly."""

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.solve.kernels.bands import solve_bands


class SmoothFit:
    """Gauss-Newton steps for `values` (frames, unknowns). The equations are banded, so a step takes linear time.

    costs: (3, unknowns), of the square of each value, of its change in a frame, and of that change's change.
    """

    def __init__(self, frames: int, costs: Floats) -> None:
        size = costs.shape[1]
        self.values = np.zeros((frames, size))
        self._smooth = np.zeros((2 * size + 1, frames, size))  # [d, f, u] couples an unknown with the dth after it.
        for cost, stencil in zip(costs, ([1], [1, -1], [1, -2, 1]), strict=True):
            starts = max(frames - len(stencil) + 1, 0)
            for i, one in enumerate(stencil):
                for apart, other in enumerate(stencil[i:]):
                    self._smooth[apart * size, i : i + starts] += one * other * cost
        self.bands, self.pull = self._smooth.copy(), np.zeros_like(self.values)  # The next step's equations

    def add(self, error: Floats, slopes: dict[int, Floats | float], weight: Floats | float) -> None:
        """One residual a frame: its error (frames,) at the present values, and its slope with each unknown."""
        aim = sum(slope * self.values[:, unknown] for unknown, slope in slopes.items()) - error
        for unknown, slope in slopes.items():
            weighted = weight * slope
            self.pull[:, unknown] += weighted * aim
            for other, other_slope in slopes.items():
                if other >= unknown:
                    self.bands[other - unknown, :, unknown] += weighted * other_slope

    def step(self) -> None:
        """Solve for the residuals added since the last step."""
        self.values = self.pull.copy()
        solve_bands(self.bands.reshape(len(self.bands), -1), self.values.reshape(-1))
        self.bands[:], self.pull[:] = self._smooth, 0


def smooth_envelope(
    least: Floats, costs: tuple[float, float, float], fps: float, fixed: Bools | bool = False
) -> Floats:
    """(frames,): the cheapest curve that is not under `least` (frames,). Where `fixed`, it is `least` or else zero.

    costs: as `at_rate` takes them.
    """
    fit, least = (
        SmoothFit(len(least), weights := at_rate(costs, fps)[:, None]),
        np.where(fixed, np.maximum(least, 0), least),
    )
    firm, active = 1e4 * weights.max(), np.zeros(len(least), bool)
    for _ in range(30 if least.max() > 0 else 0):  # It nearly always settles in a few.
        under = fixed | (fit.values[:, 0] < least)
        if (under == active).all():
            break
        active = under
        fit.add(fit.values[:, 0] - least, {0: 1.0}, firm * active)
        fit.step()
    return np.where(fixed, least, fit.values[:, 0])


def at_rate(costs: Floats | tuple[float, float, float], fps: float) -> Floats:
    """Costs (3, ...) that were set at 30 frames a second, for another rate."""
    return np.asarray((np.transpose(costs) * (fps / 30) ** np.array([0, 2, 4])).T)
