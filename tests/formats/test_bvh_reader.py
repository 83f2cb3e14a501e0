import gzip
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from posewright.core.errors import PosewrightError
from posewright.formats import bvh_reader
from posewright.formats.bvh_reader import parse_bvh, read_bvh

TEXT = """HIERARCHY
ROOT Hips
{
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Arm
  {
    OFFSET 10.5 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 20 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.0333
1 95 3 0 0 0 90 0 0
1.5 95 3 0 0 90 0 0 0
"""
TIPS = [[11.5, 115, 3], [1.5, 95, -27.5]]


def tips(clip):
    return clip.skeleton.world(clip.offsets, clip.rotations)[0][:, -1]


def six_channels(place):
    text = TEXT.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
    return text.replace("0 90 0 0\n", f"0 {place} 90 0 0\n").replace("90 0 0 0\n", f"90 {place} 0 0 0\n")


SAVED = {
    "plain": TEXT.encode(),
    "gzipped": gzip.compress(TEXT.encode()),
    "Windows": b"\xef\xbb\xbf" + TEXT.replace("\n", " \r\n").encode() + b"\r\n\x1a",
    "old Mac": TEXT.replace("\n", "\r").encode(),
    "UTF-16": TEXT.encode("utf-16"),
    "decimal commas": TEXT.replace(".", ",").encode(),
    "lower case": TEXT.lower().encode(),
    "braces beside names": TEXT.replace("\n{", " {").replace("\n  {", "{").replace("\n    {\n", " { ").encode(),
    "a title and empty rows": ("Exported by a tool\n" + TEXT.replace("\n", "\n\n")).encode(),
    "six numbers after OFFSET": TEXT.replace("10.5 0 0", "10.5 0 0 0 0 0").encode(),
    "whole places on every joint": six_channels("10.5 0 0").encode(),
    "changes of place on every joint": six_channels("0 0 0").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way):
    (tmp_path / "take.bvh.gz").write_bytes(SAVED[way])
    clip = read_bvh(tmp_path / "take.bvh.gz")
    assert (clip.name, clip.fps, clip.skeleton.names[1].lower()) == ("take", 30, "left arm")
    np.testing.assert_allclose(tips(clip), TIPS, atol=1e-9)


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("XYZ")])
def test_rotations_compose_in_the_order_of_their_channels(order):
    text = TEXT.replace("3 Zrotation Xrotation Yrotation", "3 " + " ".join(f"{axis}rotation" for axis in order))
    turn = parse_bvh(text.replace("0 90 0 0\n", "0 20 50 -70\n")).rotations[0, 1]
    assert abs(turn @ Rotation.from_euler(order, [20, 50, -70], degrees=True).as_quat()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("written", "fps"),
    [
        ("0.033", 30),
        (".0083333", 120),
        ("0.008", 120),
        ("0.04", 25),
        ("0.04167", 24),
        ("0.033367", 29.97),
        ("4e-2", 25),
    ],
)
def test_a_rounded_frame_time_gives_the_rate_that_was_meant(written, fps):
    assert parse_bvh(TEXT.replace("0.0333", written)).fps == pytest.approx(fps, abs=0.001)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT[:-8], r":20: frame 2 has 6 numbers instead of 9; the file is cut short"),
        (TEXT[: TEXT.index("1.5 95")], r":17: the number of frames is given as 2, but there are 1"),
        (TEXT[: TEXT.index("End Site")], r":9: the file ends before MOTION"),
        (TEXT[: TEXT.index("Frame Time")], r":17: the file ends before"),
        (TEXT.replace("Frames: 2", "Frames: 1"), r":17: the number of frames is given as 1, but there are 2"),
        (TEXT.replace("Frames: 2", "Frames: 99999999"), r":17: .* over the limit"),
        (TEXT.replace("1 95 3", "1 95 3 4"), r":19: frame 1 has 10 numbers instead of 9"),
        (TEXT.replace("1 95 3", "1 nan 3"), r":19: 'nan' is no real"),
        (TEXT.replace("1 95 3", "1 x 3"), r":19: expected a number, not 'x'"),
        (TEXT.replace("0.0333", "0"), r":18: Frame Time is in seconds"),
        (TEXT.replace("OFFSET 20 0 0", "OFFSET 20 0"), r":12: OFFSET needs 3 numbers"),
        (TEXT.replace("3 Zrotation", "3 Wrotation"), r":9: 'Wrotation' is no channel"),
        (TEXT.replace("}\nMOTION", "MOTION"), r":15: MOTION begins before .* closes 'Hips'"),
        ("posecode exercise", r":1: this is not a BVH file"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(PosewrightError, match="take.bvh" + message):
        parse_bvh(text, source="take.bvh")


def test_a_damaged_or_oversized_archive_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "take.bvh.gz"
    path.write_bytes(SAVED["gzipped"][:-30])
    with pytest.raises(PosewrightError, match="cut short or damaged"):
        read_bvh(path)
    monkeypatch.setattr(bvh_reader, "MAX_CAPTURE_BYTES", 10_000)
    path.write_bytes(gzip.compress(TEXT.encode() + b" " * 20_000))
    with pytest.raises(PosewrightError, match="over the limit"):
        read_bvh(path)


WORDS = TEXT.replace("\n", " \n ").split(" ")


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, len(WORDS) - 1), st.sampled_from([*WORDS, "-1", "1e99"])), max_size=3))
def test_a_garbled_file_is_read_soundly_or_refused(edits):
    words = list(WORDS)
    for index, word in edits:
        words[index] = word
    try:
        clip = parse_bvh(" ".join(words))
    except PosewrightError as error:
        assert str(error).split(":")[1].isdigit()
    else:
        assert np.isfinite(tips(clip)).all()
