"""The motions and the models on which a robot's balance is measured."""

from functools import cache
from pathlib import Path

import numpy as np

import posewright as pw
from benchmarks.inputs import SHARED
from posewright.formats.g1_csv import encode_g1_csv
from posewright.sources.examples import example_names

MODELS = {
    "G1": SHARED / "robots/unitree_g1/g1_mocap_29dof.xml",
    "T1": SHARED / "robots/booster_t1/t1_mocap.xml",
    "Toddy": SHARED / "robots/stanford_toddy/toddy_mocap.xml",
}
FPS = 30
_SIDES = ("left", "right")
_WALKS = ("09_12", "16_12", "16_18", "16_24", "16_30")
_RUNS = ("09_06", "127_06", "127_12", "127_18", "16_06", "16_36", "16_42", "16_48", "16_54")
# These are among the takes that the gaits were fitted to, but took no part in the work on robots.
_HELD_OUT = {
    "held-out walks": ("16_20", "16_22", "16_26", "16_28", "16_32", "16_34", "16_47"),
    "held-out runs and jumps": ("09_04", "09_08", "16_02", "16_09", "16_38", "16_43", "16_50", "16_53"),
}

loaded = cache(pw.load_character)


@cache
def groups() -> dict[str, list[str]]:
    """Examples count if they need nothing but their feet and a floor."""
    standing, jumping = [], []
    for source in (f"example:{name}" for name in example_names()):
        document = pw.check(source).document
        if document.start_pose in ("standing", "neutral") and not document.props and not document.tumbles:
            motion = pw.animate(source)
            places = motion.clip.skeleton.world(motion.clip.offsets, motion.clip.rotations)[0][..., 1]
            bones = motion.character.bones
            if places[:, [bones[f"{joint}_{side}"] for joint in ("wrist", "knee") for side in _SIDES]].min() > 0.09:
                (jumping if motion.subject.support.gaps.min(axis=1).max() > 2 else standing).append(source)
    return {
        "walks": ["gait:walk", *map(_take, _WALKS)],
        "standing examples": standing,
        "runs and jumps": ["gait:run", *jumping, *map(_take, _RUNS)],
    } | {group: [_take(name, "train") for name in names] for group, names in _HELD_OUT.items()}


def _take(name: str, folder: str = "test") -> str:
    return str(SHARED / f"motion/cmu/{folder}/{name}.bvh.gz")


def name_of(source: str) -> str:
    return Path(source).name.partition(".")[0].rpartition(":")[2]


def solved(source: str, model: Path, fps: float = FPS, **options: bool) -> pw.Motion:
    return pw.animate(source, loaded(model), fps=fps, loops=4 if source.startswith("gait:") else 1, **options)


def rows_of(motion: pw.Motion) -> np.ndarray:
    """(frames, 7 + hinges), read back from the file that a user gets."""
    return np.loadtxt(
        encode_g1_csv(motion.character, motion.clip, "unitree", motion.fps).decode().splitlines(), delimiter=","
    )
