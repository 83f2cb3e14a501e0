"""What is worn is not taken for a fault of the body."""

import numpy as np

import posewright as pw
from tests.gates.defects import place, rod, wearing


def test_a_cape_that_brushes_the_floor_bears_no_weight():
    top = place("chest") + np.array([0, 0, -0.2])
    cape = rod("Cape", top, [0, 0.01, -0.5], 0.01, "pelvis")
    motion = pw.animate("gait:idle", wearing(cape), fps=5)
    poses = motion.clip.skeleton.skinning_matrices(motion.clip.offsets, motion.clip.rotations)
    assert min(cape.posed(pose)[:, 1].min() for pose in poses) < 0.015
    assert motion.report["weight"].status == "pass"
