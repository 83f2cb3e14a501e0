import io

import numpy as np
import pytest

import posewright as pw
from posewright.api.motion import _replayed
from posewright.api.robots import save_g1_csv
from posewright.core import rotations
from posewright.formats.g1_csv import encode_g1_csv, read_g1_csv
from posewright.sources.names import is_document
from posewright.sources.requests import Options, resolve

CLIPS = ("jog-in-an-arc", "pick-and-place", "stumble")


@pytest.fixture(scope="module")
def g1():
    return pw.load_character("unitree_g1")


@pytest.fixture(scope="module")
def opening(shared):
    return "".join((shared / "motion/g1/stumble.csv").read_text().splitlines(keepends=True)[:6])


def table(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)


def read(tmp_path, g1, text, encoding="utf-8"):
    (path := tmp_path / "clip.csv").write_bytes(text.encode(encoding))
    assert not is_document(path)
    return read_g1_csv(path, g1)


@pytest.mark.parametrize("name", CLIPS)
def test_clip_survives_a_round_trip_through_both_forms(shared, tmp_path, g1, name):
    path = shared / f"motion/g1/{name}.csv"
    save_g1_csv(_replayed(resolve(path, Options(fps=120)), g1), tmp_path / "plain.csv", "unitree", 120)
    back = encode_g1_csv(g1, read_g1_csv(tmp_path / "plain.csv", g1, 120)).decode()
    assert back.partition("\n")[0] == path.read_text().partition("\n")[0]
    gap = table(back) - table(path.read_text())
    gap[:, 6] = (gap[:, 6] + 180) % 360 - 180  # The heading runs on past half a turn.
    assert np.abs(gap).max() < 0.001


def test_each_form_is_written_at_its_usual_rate(tmp_path, g1):
    clip = pw.animate("example:squat", g1).clip
    for form, rate in (("motionbricks", 120), ("unitree", 30)):
        back = read(tmp_path, g1, encode_g1_csv(g1, clip, form).decode())
        assert (back.fps, back.seconds) == (rate, pytest.approx(clip.seconds))
        assert back.rotations[:: rate // 30] == pytest.approx(clip.rotations, abs=1e-5)


def test_clip_plays_on_a_person_with_its_feet_planted(shared):
    motion = pw.animate(shared / "motion/g1/jog-in-an-arc.csv")
    assert motion.clip.seconds == pytest.approx(6, abs=0.05)
    assert 12 <= len(motion.subject.intent.footfalls) <= 16
    assert motion.report.passed


def test_clip_that_is_solved_again_stays_near_its_angles(shared, g1):
    path = shared / "motion/g1/stumble.csv"
    solved = table(encode_g1_csv(g1, pw.animate(path, g1, in_place=True).clip, fps=30).decode())
    assert np.abs(solved - table(path.read_text())[::4])[:, 7:].mean() < 3.5


def columns_reversed(text):
    return "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines())


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace("_dof", ""), "utf-8-sig"),
        (lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), "cp1252"),
        (lambda text: text.replace(",", "\t"), "utf-16"),
        (lambda text: "Take 3\n\n" + text.replace("\n", ",,\n") + ",,,\n", "utf-8"),
        (lambda text: '"' + text.strip().replace(",", '","').replace("\n", '"\n"') + '"', "utf-8"),
        (columns_reversed, "utf-8"),
        (lambda text: f"```csv\n# Take 3\n{text}```\n", "utf-8"),
    ],
)
def test_spreadsheets_ways_of_saving_give_the_same_clip(tmp_path, g1, opening, change, encoding):
    plain, changed = read(tmp_path, g1, opening), read(tmp_path, g1, change(opening), encoding)
    assert np.array_equal(plain.rotations, changed.rotations)
    assert np.array_equal(plain.offsets, changed.offsets)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("left_knee", "left_shin"), ':1: the header has no column "left_knee_joint"'),
        (lambda text: text[:-40], ":6: .* cut short"),
        (lambda text: text.replace("78.509", "NaN"), ':2: column 4 has "NaN"'),
        (lambda text: text.replace("\n3,", "\n9,"), ":5: frame 9 follows frame 2"),
        (lambda text: text.replace("\n0,", "\n#REF!,"), ':2: column 1 has "#REF!"'),
        (lambda _: "n/a,0,0.8,0,0,0,1" + ",0" * 29, ':1: column 1 has "n/a"'),
        (lambda text: text.partition("\n")[0], "no frames"),
        (lambda text: text.partition("\n")[2], "no unit quaternion"),
        (lambda _: "0,0,0.8,0,0,0,1" + ",45" * 29, "far past its limit"),
    ],
)
def test_broken_file_is_refused_with_its_line_and_cause(tmp_path, g1, opening, change, cause):
    with pytest.raises(pw.PosewrightError, match=cause):
        read(tmp_path, g1, change(opening))


def test_only_a_robot_is_written_as_a_csv():
    motion = pw.animate("gait:walk")
    with pytest.raises(pw.PosewrightError, match="--character unitree_g1"):
        encode_g1_csv(motion.character, motion.clip)


@pytest.mark.parametrize("form", ["unitree", "kimodo"])
@pytest.mark.parametrize("heading", [0, 90, 180])
@pytest.mark.parametrize("name", CLIPS)
def test_w_is_found_first_or_last_whichever_way_the_robot_faces(shared, tmp_path, g1, name, heading, form):
    clip = read_g1_csv(shared / f"motion/g1/{name}.csv", g1, 30)
    turn = rotations.about([0, 1, 0], np.radians(heading))
    clip.offsets[:, 0] = rotations.rotate(turn, clip.offsets[:, 0])
    clip.rotations[:, 0] = rotations.multiply(turn, clip.rotations[:, 0])
    text = encode_g1_csv(g1, clip, form).decode()
    w = np.loadtxt(io.StringIO(text), delimiter=",")[:, 3 if form == "kimodo" else 6]
    np.testing.assert_allclose(np.abs(w), np.abs(clip.rotations[:, 0, 3]), atol=1e-5)
    assert np.abs((read(tmp_path, g1, text).rotations[:, 0] * clip.rotations[:, 0]).sum(axis=1)).min() > 0.99999
