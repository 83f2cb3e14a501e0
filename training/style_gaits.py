"""Write the gaits of the bundled locomotion documents: the fitted ones, restyled by eye.

python -m training.style_gaits
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import posewright
from posewright.core import fourier
from posewright.core.gait import Channel, Gait
from posewright.formats.atomic import write_atomically
from posewright.formats.gait_file import SUFFIX, encode_gait
from posewright.motion.gait.curves import CYCLE, angles_at, channels_of, scaled, twin
from posewright.motion.gait.library import builtin_gait
from training.fit_gaits import HARMONICS, mean, raised, reflected

FOLDER = Path(posewright.__file__).parent / "examples" / "world"
ARM = [("shoulder", "flex"), ("shoulder", "abduct"), ("shoulder", "rotate-in"), ("elbow", "flex"), ("wrist", "flex")]


def sided(gait: Gait) -> Gait:
    """With curves of its own for each side, so that one can be changed alone."""
    joints = sorted({each for joint, _ in gait.curves for each in (joint, twin(joint))})
    measured = channels_of(angles_at(gait, CYCLE), joints)
    return replace(
        gait, curves={key: fourier.fit(CYCLE, each, HARMONICS) for key, each in measured.items() if each.any()}
    )


def both(changes: Mapping[Channel, float]) -> dict[Channel, float]:
    limbs = ("hip", "knee", "ankle", "shoulder", "elbow", "wrist")
    return {
        (f"{joint}_{side}" if joint in limbs else joint, action): degrees
        for (joint, action), degrees in changes.items()
        for side in ("left", "right")
    }


def held(gait: Gait, side: str, degrees: tuple[float, ...], swing: float = 0.2) -> Gait:
    """One arm about the angles of ARM, with a share of its swing."""
    channels = [(f"{joint}_{side}", action) for joint, action in ARM]
    calmed = replace(
        gait, curves={key: terms * (swing if key in channels else 1) for key, terms in gait.curves.items()}
    )
    return raised(calmed, {key: angle - mean(calmed, key) for key, angle in zip(channels, degrees, strict=True)})


def arms(gait: Gait, degrees: tuple[float, ...], swing: float = 0.2) -> Gait:
    return held(held(gait, "left", degrees, swing), "right", degrees, swing)


def crouched(gait: Gait, depth: float = 1.0) -> Gait:
    """The thighs and shins fold alike, so the soles stay level."""
    legs = {("hip", "flex"): 62, ("knee", "flex"): 62, ("ankle", "dorsiflex"): 26, ("pelvis", "hinge"): 26}
    trunk = {("spine", "flex"): 24, ("neck", "flex"): -16, ("head", "flex"): -12}
    changes = {key: depth * degrees for key, degrees in (legs | trunk).items()}
    return arms(raised(sided(gait), both(changes)), (30, 14, 10, 70, 0), 0.4)


def gaits() -> Iterator[tuple[str, Gait]]:
    walk, jog, idle = (builtin_gait(name) for name in ("walk", "jog", "idle"))
    left = replace(scaled(builtin_gait("sideways-left"), 1.3), seconds=0.8, stance=0.6)
    yield from (("strafe-left", left), ("strafe-right", reflected(left, "")))
    yield (
        "crouch-idle",
        crouched(raised(sided(idle), both({("hip", "flex"): 9, ("knee", "flex"): 14, ("ankle", "dorsiflex"): 5}))),
    )
    yield "crouch-forward", replace(crouched(scaled(walk, 0.72)), seconds=1.0)
    yield "crouch-backward", replace(crouched(scaled(builtin_gait("backward"), 0.8)), seconds=1.0)
    yield from (("crouch-left", crouched(left)), ("crouch-right", crouched(reflected(left, ""))))
    yield "crouch-jog", crouched(scaled(jog, 0.7), 0.88)

    skip = raised(sided(scaled(jog, 0.85)), both({("hip", "flex"): 14, ("spine", "flex"): -8}))
    yield "skipping", replace(arms(skip, (10, 16, 0, 45, 0), 1.9), seconds=1.0, stance=0.24)
    sway = {("pelvis", "abduct"): 2.6, ("spine", "abduct"): 2.0, ("pelvis", "twist-left"): 1.8}
    vogue = sided(replace(walk, curves={key: terms * sway.get(key, 1) for key, terms in walk.curves.items()}))
    vogue = held(held(vogue, "left", (-22, 42, 62, 98, -20), 0.1), "right", (125, 42, -5, 112, 25), 0.1)
    yield "vogue", raised(vogue, {("spine", "flex"): -9, ("neck", "flex"): -6})
    hurt = raised(sided(scaled(walk, 0.75)), {("spine", "flex"): 26, ("spine", "abduct"): 9, ("chest", "flex"): 10})
    hurt = held(held(hurt, "right", (20, 12, 62, 92, 10), 0.05), "left", (20, 10, 0, 25, 0), 0.5)
    yield "injured-torso", replace(raised(hurt, {("neck", "flex"): -14}), seconds=1.3)
    limp = sided(scaled(walk, 0.7))
    stiff = {("knee_right", "flex"): 0.45, ("hip_right", "flex"): 0.75}
    limp = replace(limp, curves={key: terms * stiff.get(key, 1) for key, terms in limp.curves.items()})
    changes = {
        ("hip_right", "abduct"): 7,
        ("hip_right", "rotate-in"): -22,
        ("spine", "flex"): 16,
        ("spine", "abduct"): -9,
    }
    yield "injured-leg", replace(held(raised(limp, changes), "right", (16, 9, 20, 32, -10), 0.1), seconds=1.4)
    zombie = raised(sided(scaled(walk, 0.62)), {("spine", "flex"): 7, ("neck", "abduct"): 24, ("neck", "flex"): 12})
    yield "zombie", replace(held(held(zombie, "left", (88, 4, 0, 10, 35)), "right", (76, 6, 0, 16, 45)), seconds=1.45)
    yield "combat", replace(arms(crouched(scaled(walk, 0.8), 0.35), (42, 14, 18, 128, 0), 0.1), seconds=0.95)


def main() -> None:
    for name, gait in gaits():
        source = f"Authored: restyled by eye from another gait. That one's source: {gait.source}"
        write_atomically(
            FOLDER / f"{name}{SUFFIX}", encode_gait(replace(gait, name=name, source=source, authored=True))
        )


if __name__ == "__main__":
    main()
