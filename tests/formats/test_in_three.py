"""Our GLBs, as three.js loads and plays them."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

import posewright as pw
from posewright.formats.glb import encode_glb
from tests.formats.samples import surface


@pytest.fixture(scope="module")
def play(node_with_three):
    def poses(data, times):
        command = [node_with_three, Path(__file__).with_name("play_in_three.mjs"), *map(str, times)]
        done = subprocess.run(command, input=data, capture_output=True)
        assert (done.returncode, done.stderr.decode()) == (0, "")  # It warns of a track that it cannot bind.
        return json.loads(done.stdout)

    return poses


@pytest.mark.parametrize("name", ["mannequin", "unitree_g1", "bare/zombie.glb", "rigged/kenney.glb"])
def test_joints_and_skin_are_where_we_put_them(request, play, name):
    path = request.getfixturevalue("shared") / "characters" / name if "/" in name else name
    motion = pw.animate("example:box-knee-drive", path)
    clip, frames = motion.clip, [0, 20, 61, motion.frame_count - 1]
    poses = play(encode_glb(motion.character, [clip]), [frame / clip.fps for frame in frames])
    for frame, pose in zip(frames, poses, strict=True):
        places = clip.skeleton.world(clip.offsets[frame], clip.rotations[frame])[0]
        assert np.array([pose["joints"][bone] for bone in clip.skeleton.names]) == pytest.approx(places, abs=1e-5)
        assert KDTree(surface(motion.character, clip, frame)).query(pose["skin"])[0].max() < 1e-4
