"""How a gait's legs carry one character: its stride, and its hips' sway and height, by forward kinematics."""

from dataclasses import dataclass

import numpy as np

from posewright.core import fourier
from posewright.core.arrays import Floats
from posewright.core.dense_motion import DenseMotion
from posewright.core.errors import PosewrightError
from posewright.core.gait import Gait
from posewright.core.humanoid import SIDES
from posewright.core.jumps import GRAVITY_IN_LEGS
from posewright.motion.gait.curves import angles_at
from posewright.solve.body.body_model import BodyModel
from posewright.solve.body.kinematic_tree import X, Y, Z
from posewright.solve.builders.dense import plan_of
from posewright.solve.plan import ContactInterval
from posewright.solve.stages.feet import read_feet
from posewright.solve.stages.foot_lock import level_feet, lock_feet

SHORTEST_STRIDE = 0.02  # Legs

_SAMPLES = 120
_PHASES = np.arange(_SAMPLES) / _SAMPLES
_SWAY_HARMONICS, _HEIGHT_HARMONICS = 2, 4  # A body's mass smooths away the rest.


@dataclass(frozen=True, eq=False)
class Footwork:
    """Lengths are in legs."""

    stride: float  # Along the gait's direction
    sway: Floats  # (terms, 3): the series of the hips' place, apart from their steady travel


def footwork_of(gait: Gait, body: BodyModel, seconds: float) -> Footwork:
    """The hips go wherever keeps the bearing feet still. seconds: the cycle's time, for a body of standard size."""
    heights, steps, ankles, says = map(np.array, zip(*(_over(gait, body, side) for side in SIDES), strict=True))
    borne = says.sum(axis=0) > 0

    def shared(values: np.ndarray) -> np.ndarray:
        """One value for each foot (2, samples) as one for the body, carried across any flight."""
        blend = (says * values).sum(axis=0)[borne] / says.sum(axis=0)[borne]
        return np.asarray(np.interp(_PHASES, _PHASES[borne], blend, period=1))

    way = np.exp(1j * np.radians(gait.direction))  # On the floor, z + ix turns by multiplication.
    height, step = shared(heights), shared(steps) / way
    if gait.stance < 0.5:
        height += GRAVITY_IN_LEGS / 2 * np.maximum(_PHASES % 0.5 - gait.stance, 0) * (0.5 - _PHASES % 0.5) * seconds**2
        # A runner's speed hardly changes, and a foot that is landing or leaving tells it badly.
        step[:] = np.average(step, weights=says.sum(axis=0))
    ground = np.cumsum(step - step.mean()) - step
    ground -= ground.mean()
    if gait.travels:
        tracks = np.average((ankles / way).imag, axis=1, weights=says)
        ground.imag = _rocking(shared(tracks[:, None]), height.mean(), seconds)
    ground *= way
    sway = fourier.fit(_PHASES, np.stack([ground.imag, height, ground.real], axis=1), _HEIGHT_HARMONICS)
    sway[1 + 2 * _SWAY_HARMONICS :, [X, Z]] = 0
    return Footwork(float(step.real.sum()) * gait.travels, sway)


def verify_signs(gait: Gait, footwork: Footwork, character: str) -> None:
    """With its signs reversed, a gait's planted foot pushes the body the wrong way."""
    if gait.travels and footwork.stride < SHORTEST_STRIDE:
        fault = "do not carry it along" if footwork.stride > -SHORTEST_STRIDE else "carry it against its direction"
        way_out = 'check its "direction", and that hip and knee flexion and ankle dorsiflexion are positive'
        raise PosewrightError(f'on {character}, the legs of the gait "{gait.name}" {fault}; {way_out}')


def _over(gait: Gait, body: BodyModel, side: str) -> tuple[np.ndarray, ...]:
    """What one planted foot asks at each of `_PHASES`, with places on the floor as z + ix.

    The hips' height, their step, the ankle's place from them, and the foot's say against the other's.
    """
    since, lag = np.arange(_SAMPLES + 1) / _SAMPLES, _SAMPLES // 2 * SIDES.index(side)
    angles = angles_at(gait, since + lag / _SAMPLES)
    plan = plan_of(DenseMotion(gait.name, _SAMPLES / gait.seconds, angles, np.zeros((len(since), 3))), body)
    plan.contacts = (ContactInterval(f"foot_{side}", 0, int(gait.stance * _SAMPLES + 1e-6)),)
    level_feet(plan, feet := read_feet(plan))
    lock_feet(plan, feet)
    hanging, locked = (feet[name][SIDES.index(side)] / plan.leg for name in ("path", "place"))
    hips = locked - hanging
    # Weight comes onto a foot and leaves it gradually.
    say = np.maximum(np.minimum(since, gait.stance - since) + 1e-6, 0) if gait.travels else np.ones(len(since))
    columns = hips[:, Y], np.diff(hips[:, Z] + 1j * hips[:, X]), hanging[:, Z] + 1j * hanging[:, X], say
    return tuple(np.roll(column[:_SAMPLES], lag) for column in columns)


def _rocking(support: Floats, height: float, seconds: float) -> Floats:
    """The hips' sway across their way, as an inverted pendulum rocks over a moving support (samples,).

    The legs would tell it too, but a degree of error at the hip is as much as the whole sway.
    """
    waves = np.fft.rfft(support - support.mean())
    rates = 2 * np.pi * np.arange(len(waves)) / seconds
    return np.fft.irfft(waves / (1 + rates**2 * max(height, 0) / GRAVITY_IN_LEGS))
