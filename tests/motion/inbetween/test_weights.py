import numpy as np
import pytest

import posewright as pw
from benchmarks import gaps
from posewright.motion.inbetween import network
from posewright.motion.inbetween.network import BUILT_IN, encode_weights, read_weights
from tests.apps.command import spawn


def test_built_in_weights_are_small_and_survive_being_written(tmp_path):
    assert BUILT_IN.stat().st_size < 5e6
    assert encode_weights(read_weights()) == BUILT_IN.read_bytes()


def test_generating_does_not_import_pytorch(tmp_path):
    done = spawn(tmp_path, "inbetween", "gait:walk", "gait:run", "-o", "a.bvh", PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    assert "| numpy" in done.stderr.replace("  ", "").replace("|numpy", "| numpy") and "torch" not in done.stderr


@pytest.mark.parametrize(
    "spoil",
    [
        lambda weights: b"",
        lambda weights: encode_weights(weights)[:100_000],
        lambda weights: encode_weights(dict(list(weights.items())[1:])),
        lambda weights: encode_weights(weights | {"follow.mean": weights["follow.mean"] * np.nan}),
    ],
)
def test_file_that_is_not_whole_weights_is_refused(tmp_path, spoil):
    (tmp_path / "w.npz").write_bytes(spoil(dict(read_weights())))
    with pytest.raises(pw.PosewrightError, match="make train"):
        read_weights(tmp_path / "w.npz")


def test_weights_of_a_later_version_ask_for_an_upgrade(tmp_path, monkeypatch):
    weights = read_weights()
    with monkeypatch.context() as patch:
        patch.setattr(network, "VERSION", 2)
        (tmp_path / "w.npz").write_bytes(encode_weights(weights))
    with pytest.raises(pw.PosewrightError, match="upgrade"):
        read_weights(tmp_path / "w.npz")


def test_gaps_in_unseen_takes_are_filled_far_better_than_by_interpolation(shared):
    takes = sorted((shared / "motion/cmu/test").glob("*.bvh*"))
    travel, ours, plain = np.concatenate([gaps.errors(path, 30, stride=60) for path in takes]).T
    assert ours.mean() < 0.6 * plain.mean()
    assert ours[travel > gaps.FAR].mean() < 0.45 * plain[travel > gaps.FAR].mean()
