"""Keep the trunk, and what the hands carry, off ground that rises before or behind the body.

Each turns toward the slope's normal, as little as will do. At the whole angle it is as clear as on a level floor.
"""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import from_vector
from posewright.core.humanoid import INDEX, PARENTS, SIDES
from posewright.solve.body.joints import LIMBS
from posewright.solve.kernels.records import Records
from posewright.solve.stages.banded import at_rate, smooth_envelope
from posewright.solve.tracing.sketch import Sketch

# Assumptions.
CLEARANCE = 0.04  # Legs
HEADROOM = 0.3  # Legs. A surface that is further above the joint is a roof.
TRUNK_SHARE, ARM_SHARE = 1.0, 2.0  # The most that each turns, in angles of the slope
_TRIALS = 9
_COSTS = (1.0, 100.0, 10_000.0)


def clear_trunk(sketch: Sketch, slopes: Floats) -> None:
    """slopes: (frames, 3), the world rotation vectors from level to the ground's mean slope. The legs turn too."""
    probes = sketch.body.probes
    _clear(
        sketch,
        "pelvis",
        probes[np.isin(probes["link"], [INDEX[j] for j in ("pelvis", "spine", "chest")])],
        TRUNK_SHARE * slopes,
    )


def clear_carried_items(sketch: Sketch, slopes: Floats) -> None:
    probes = sketch.body.held_probes
    for side in SIDES:
        _clear(sketch, f"shoulder_{side}", probes[np.isin(probes["link"], LIMBS[f"arm_{side}"])], ARM_SHARE * slopes)


def _clear(sketch: Sketch, joint: str, probes: Records, most: Floats) -> None:
    """Turn a joint by a share of `most` (frames, 3), until some of the probes that it moves are clear."""
    if not len(probes):
        return
    (pivots,), (turns,) = sketch.placed(joint)
    shares, needed = np.linspace(0, 1, _TRIALS), np.zeros(len(pivots))
    for span in sketch.spans():
        skin, gaps = sketch.points(probes, sketch.poses[span]) - pivots[span, :, None], []
        for share in shares:
            turned = rotations.to_matrix(from_vector(share * most[span])) @ skin
            gaps.append(
                pivots[span, 1] - sketch.environment.resting_heights(turned, pivots[span], HEADROOM * sketch.leg)
            )
            if gaps[-1].min() >= CLEARANCE * sketch.leg:
                break
        needed[span] = shares[np.minimum(gaps, CLEARANCE * sketch.leg).argmax(axis=0)]
    if needed.any():
        shares = smooth_envelope(needed, at_rate(_COSTS, sketch.fps)).clip(0)
        turns = rotations.multiply(from_vector(shares[:, None] * most), turns)
        if parent := PARENTS[joint]:
            turns = rotations.multiply(rotations.inverse(sketch.placed(parent)[1][0]), turns)
        sketch.turn(joint, turns)
