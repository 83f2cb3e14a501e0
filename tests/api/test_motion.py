"""The public API, from text to files."""

import json

import numpy as np
import pytest

import posewright as pw
from tests.posecode.documents import document

OUT_OF_REACH = document("ground-lock: feet", "reach: hand_left floor", top="prop bar").replace("floor", "bar_left")


@pytest.fixture(scope="module")
def squat():
    return pw.animate("example:squat")


def test_a_path_its_text_and_its_check_give_one_motion(tmp_path):
    text = document("shoulders: flex 90", "ground-lock: feet")
    path = tmp_path / "raise.posecode"
    path.write_text(text, encoding="utf-16")
    body = pw.load_character("mannequin")
    first, *others = (pw.animate(source, body) for source in (text, path, str(path), pw.check(path)))
    assert first.frame_count == 61  # A second there, and a second back
    for other in others:
        np.testing.assert_array_equal(other.clip.rotations, first.clip.rotations)


def test_loops_and_frame_rate_set_the_length(squat):
    motion = pw.animate("example:squat", fps=60, loops=3)
    assert motion.clip.seconds == pytest.approx(3 * squat.clip.seconds, abs=0.1)
    assert motion.frame_count == round(60 * motion.clip.seconds) + 1
    assert len(motion.clip.markers) == 3 * len(squat.clip.markers)


def test_an_invalid_document_raises_with_every_error():
    with pytest.raises(pw.PosewrightError, match=r"(?s):5:5: error.*:6:11: error"):
        pw.animate(document("knee: flex 9", "hips: bend 9"))


def test_a_squat_passes_with_both_feet_measured_in_every_step(squat):
    assert squat.report.passed
    assert len(squat.report["contacts"].readings) >= 4


def test_a_reach_that_falls_short_is_reported_on_its_line():
    report = pw.animate(OUT_OF_REACH).report
    assert not report.passed
    fault = report["contacts"].faults[0]
    assert (fault.subject, fault.line) == ("hand_left", 6)
    assert 3 < fault.amount < 150


def test_saved_files_are_whole_and_alone(squat, tmp_path):
    squat.save(tmp_path / "squat.GLB")
    squat.save_report(str(tmp_path / "squat.json"))
    data = (tmp_path / "squat.GLB").read_bytes()
    assert (data[:4], int.from_bytes(data[8:12], "little")) == (b"glTF", len(data))
    assert json.loads((tmp_path / "squat.json").read_text())["frames"] == squat.frame_count
    assert len(list(tmp_path.iterdir())) == 2


def test_a_save_that_is_interrupted_leaves_the_earlier_file(squat, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    path = tmp_path / "squat.gif"
    path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        squat.save(path, interrupt)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]
