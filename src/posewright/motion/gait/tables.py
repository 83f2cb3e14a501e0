"""Fit a gait's legs to a table of angles, and take the rest of the body from another gait."""

from dataclasses import replace

import numpy as np

from posewright.core import fourier
from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.core.gait import Channel, Gait
from posewright.formats.angle_table import AngleTable
from posewright.formats.gait_file import SHORTEST_CYCLE
from posewright.motion.gait.curves import CYCLE
from posewright.motion.gait.fitting import HARMONICS, Fit, fit_curve
from posewright.motion.gait.strides import LONGEST_SECONDS

HIP, KNEE, ANKLE = LEG = ("hip_left", "flex"), ("knee_left", "flex"), ("ankle_left", "dorsiflex")

# Assumptions.
LEAST_SWING = 5.0  # Degrees. A hip or knee that moves less is not stepping.
KNEE_PEAK = (0.5, 0.9)  # The phases between which a swinging knee is most bent
FOOT_FLAT = (0.2, 0.5)  # The part of the stance in which the whole sole is down
ANKLE_ZERO = 2.0  # Degrees by which laboratories differ on a neutral ankle. Any more is the tilt of their pelvis.


def fit_table(table: AngleTable, walk: Gait, run: Gait, name: str, source: str, harmonics: int = HARMONICS) -> Fit:
    """walk, run: give what the table lacks, as its feet do or do not overlap on the floor."""
    samples, curves, notes = {}, {}, list(table.notes)
    for channel, degrees in zip(LEG, table.degrees.T, strict=True):
        phases, degrees = table.phases[np.isfinite(degrees)], degrees[np.isfinite(degrees)]
        terms = fit_curve(phases, degrees, harmonics)
        if _is_reversed(channel, fourier.evaluate(terms, CYCLE)):
            terms, degrees = -terms, -degrees
            notes.append(
                f"the table's {channel[0].removesuffix('_left')} {channel[1]}es when negative, so it is negated"
            )
        samples[channel], curves[channel] = (phases, degrees), terms
    hip, knee, ankle = (fourier.evaluate(curves[channel], CYCLE) for channel in LEG)
    _require_one_stride(hip, knee, table.seconds)
    stance = _toe_off(ankle, knee)
    body = walk if stance > 0.5 else run
    notes.append(
        f"the pelvis, trunk and arms{'' if table.seconds else ', and the time,'} are those of gait:{body.name}"
    )
    flat = (FOOT_FLAT[0] * stance <= CYCLE) & (FOOT_FLAT[1] * stance >= CYCLE)
    curves |= _tilted(body, float((knee - hip - ankle)[flat].mean()), CYCLE[flat])
    source = f"{source} All else: {body.source.rpartition('All else: ')[2]}"
    gait = replace(body, name=name, source=source, stance=stance, curves={**body.curves, **curves})
    return Fit(replace(gait, seconds=table.seconds or body.seconds), samples, tuple(notes))


def _is_reversed(channel: Channel, degrees: Floats) -> bool:
    """A knee bends one way; a leg lands ahead of where it pushes off; an ankle points after it is loaded."""

    def mean(start: float, end: float) -> float:
        return float(degrees[(start <= CYCLE) & (end > CYCLE)].mean())

    if channel == KNEE:
        return mean(0, 1) < 0
    return mean(0.8, 1) < mean(0.35, 0.55) if channel == HIP else mean(0.15, 0.35) < mean(0.5, 0.7)


def _require_one_stride(hip: Floats, knee: Floats, seconds: float | None) -> None:
    way_out = "a table holds one cycle, from one strike of a heel to its next"
    for joint, degrees in (("hip", hip), ("knee", knee)):
        if np.ptp(degrees) < LEAST_SWING:
            raise PosewrightError(f"its {joint} moves by only {np.ptp(degrees):.1f}° once a cycle; {way_out}")
    waves = np.abs(np.fft.rfft(hip))[1:]
    if waves.argmax():
        raise PosewrightError(f"its hip swings {waves.argmax() + 1} times; {way_out}")
    if not KNEE_PEAK[0] <= CYCLE[knee.argmax()] <= KNEE_PEAK[1]:
        raise PosewrightError(f"its knee is most bent at {CYCLE[knee.argmax()]:.0%}, not in the swing; {way_out}")
    if seconds is not None and not SHORTEST_CYCLE <= seconds <= LONGEST_SECONDS:
        raise PosewrightError(f"its rows span {seconds:g} s; {way_out}")


def _toe_off(ankle: Floats, knee: Floats) -> float:
    """Assumption: the foot leaves the floor midway between its fastest push and the end of that push."""
    span = np.flatnonzero((CYCLE > 0.2) & (CYCLE[knee.argmax()] > CYCLE))
    fastest = span[np.gradient(ankle)[span].argmin()]
    return float(CYCLE[fastest] + CYCLE[ankle[fastest : span[-1] + 1].argmin()] / 2)


def _tilted(body: Gait, pitch: float, phases: Floats) -> dict[Channel, Floats]:
    """The pelvis, tilted so that the sole is flat at `phases`, and the spine, bent so that the trunk stays as it was.

    pitch: degrees by which the toes would then point down under a level pelvis.
    """
    pelvis, spine = (np.array(body.curves.get(each, [0.0])) for each in (("pelvis", "hinge"), ("spine", "flex")))
    tilt = np.clip(pitch, -ANKLE_ZERO, ANKLE_ZERO) - pitch - fourier.evaluate(pelvis, phases).mean()
    pelvis[0] += tilt
    spine[0] -= tilt
    return {("pelvis", "hinge"): pelvis, ("spine", "flex"): spine}
