import numpy as np
import pytest

from tests.apps.command import run


@pytest.fixture
def walk(shared, tmp_path):
    """A captured walk, with four frames of it on either side of a gap as from.bvh and to.bvh."""
    from bvhread import Bvh

    take = Bvh(shared / "motion/cmu/train/16_15.bvh.gz")
    (tmp_path / "from.bvh").write_text(take.text(40, 4))
    (tmp_path / "to.bvh").write_text(take.text(74, 4))
    return take


def places(path):
    from bvhread import Bvh

    clip = Bvh(path)
    return clip, clip.positions(*clip.local())


def test_output_is_just_the_frames_between_on_the_sources_skeleton(walk, tmp_path):
    done = run(tmp_path, "inbetween", "from.bvh", "to.bvh", "--frames", 30, "-o", "between.bvh")
    assert (done.returncode, done.stderr) == (0, "")
    clip, ours = places(tmp_path / "between.bvh")
    truth = walk.positions(*walk.local())
    assert clip.header == walk.header and len(ours) == 30
    assert np.linalg.norm(ours - truth[44:74], axis=2).mean() < 4
    assert np.linalg.norm(ours[[0, -1]] - truth[[44, 73]], axis=2).mean() < 1


@pytest.mark.parametrize("take", ["soma/run-and-leap.bvh", "other/bandai-walk.bvh", "other/cgspeed-salsa.bvh"])
def test_rows_can_follow_the_sources_own_whatever_its_channels(shared, tmp_path, take):
    from bvhread import Bvh

    source = shared / "motion" / take
    times = "--from-time", 0.4, "--to-time", 0.4 + 11 / 30
    assert run(tmp_path, "inbetween", source, source, *times, "--frames", 10, "-o", "a.bvh").returncode == 0
    whole, (clip, ours) = Bvh(source), places(tmp_path / "a.bvh")
    assert clip.header.split() == whole.header.split()
    truth = whole.positions(*whole.local())[round(13 / 30 / whole.frame_time)]
    assert np.linalg.norm(ours[0] - truth, axis=1).max() < 0.04 * np.ptp(truth[:, 1])
    assert np.abs(clip.table[0] - whole.table[round(12 / 30 / whole.frame_time)]).max() < 45


@pytest.mark.parametrize("poses", [1, 4])
def test_length_is_chosen_within_the_tokens(walk, tmp_path, poses):
    run(tmp_path, "inbetween", "from.bvh", "to.bvh", "--poses", poses, "-o", "between.bvh")
    assert len(places(tmp_path / "between.bvh")[1]) in range(22, 42, 4)
    run(tmp_path, "inbetween", "from.bvh", "to.bvh", "--poses", poses, "--tokens", 12, 12, "-o", "between.bvh")
    assert len(places(tmp_path / "between.bvh")[1]) == 42


def test_target_is_placed_from_where_the_source_ends(shared, tmp_path):
    placing = "--ahead", 1.5, "--left", 1, "--turn", 90, "--character", "soma"
    assert run(tmp_path, "inbetween", "example:squat", "example:squat", *placing, "-o", "a.bvh").returncode == 0
    clip, ours = places(tmp_path / "a.bvh")
    assert ours[-1, 0] - ours[0, 0] == pytest.approx([100, 0, 150], abs=2)
    across = ours[-1, clip.names.index("LeftLeg")] - ours[-1, clip.names.index("RightLeg")]
    assert across / np.linalg.norm(across) == pytest.approx([0, 0, -1], abs=0.05)


def test_request_that_cannot_be_met_says_so(tmp_path):
    done = run(tmp_path, "inbetween", "gait:run", "gait:idle", "--ahead", -3, "--frames", 20, "-o", "a.glb")
    assert done.returncode == 0 and "cannot be met" in done.stderr and "allow more frames" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--frames", 0), "frames must be from 1"),
        (("--poses", 5), "poses must be from 1 to 4"),
        (("--tokens", 9, 7), "the least first"),
        (("--to-time", 99), "has no pose at 99 s"),
        (("--ahead", 80), "too far"),
        (("--weights", "missing.npz"), "missing.npz"),
    ],
)
def test_bad_request_is_refused_with_its_cause(tmp_path, options, cause):
    done = run(tmp_path, "inbetween", "gait:walk", "example:squat", *options, "-o", "a.bvh")
    assert done.returncode == 1 and cause in done.stderr
    assert not list(tmp_path.iterdir())
