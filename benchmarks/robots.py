"""The cost of fitting the Unitree G1's hinges, and how well its feet and hands keep their places."""

import time
from functools import partial
from pathlib import Path

import numpy as np

import posewright as pw
from posewright.core.hinges import hinge_angles
from posewright.solve.body.kinematic_tree import kinematic_tree_of
from posewright.solve.builders.dense import solve_poses
from posewright.solve.posing import bone_tracks, tracks_on
from posewright.sources.examples import example_names

SHARED = Path(__file__).resolve().parents[2] / "shared"
SPAN = 24  # Frames: the shortest step that a scene generates


def _worst(motion, gate):
    verdict = next(each for each in motion.report.verdicts if each.gate == gate)
    return max((reading.amount for reading in verdict.readings), default=0.0)


def rows():
    g1 = pw.load_character("unitree_g1")
    captures = [pw.animate(path, g1, kinematic=True) for path in sorted((SHARED / "motion/soma").glob("*.bvh"))]
    poses = [solve_poses(motion.subject.intent, g1) for motion in captures]
    began = time.process_time()
    for each in poses * 5:
        before = None
        for first in range(0, len(each), SPAN):
            before = bone_tracks(g1, each[first : first + SPAN], 30, before)[1][-1]
    yield (
        f"G1 hinge fit, in spans of {SPAN}",
        f"{1e6 * (time.process_time() - began) / (5 * sum(map(len, poses))):.0f} µs a frame",
    )

    ends = [g1.bones["wrist_left"], g1.bones["wrist_right"]]
    hinged, jointed = (
        np.concatenate([g1.skeleton.world(*tracks(each))[0][:, ends] for each in poses])
        for tracks in (partial(bone_tracks, g1, fps=30), partial(tracks_on, kinematic_tree_of(g1)))
    )
    misses = 100 * np.linalg.norm(hinged - jointed, axis=2)
    yield (
        "G1 wrists from the ball-jointed solve, 99% and worst",
        f"{np.percentile(misses, 99):.1f}, {misses.max():.1f} cm",
    )

    examples = [pw.animate(f"example:{name}", g1) for name in example_names()]
    gaits = [pw.animate(f"gait:{name}", g1) for name in ("walk", "run")]
    for label, motions in (("walk, run and SOMA clips", gaits + captures), ("examples", examples)):
        for gate in ("sliding", "floor"):
            worst = np.array([_worst(motion, gate) for motion in motions])
            yield f"G1 {label}: {gate}, median and worst", f"{np.median(worst):.2f}, {worst.max():.2f} cm"
        speeds = (np.diff(hinge_angles(g1.skeleton, g1.robot, each.clip.rotations), axis=0) for each in motions)
        yield f"G1 {label}: fastest hinge", f"{30 * max(np.abs(each).max() for each in speeds):.0f} rad/s"
