"""Gaits and clips on stairs, slopes and terrain."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh

import posewright as pw
from posewright.core import rotations
from posewright.core.humanoid import INDEX
from posewright.core.props import Block, Prop
from posewright.core.signals import runs
from posewright.gates.subject import Subject
from posewright.gates.suite import measure
from posewright.render.still import render_still
from posewright.solve.builders.ground import solve_on_ground
from posewright.solve.environment import Environment
from posewright.sources import grounds
from tests.solve.grounds import boxes, height_field, hills
from tests.solve.walking import standing

UP, DOWN = "stairs:0.17x0.28", "stairs:-0.17x0.28"


@cache
def solved(ground, source="gait:walk", character="mannequin", loops=2):
    return pw.animate(source, character, ground=ground, loops=loops)


def saved(mesh, folder, name="terrain.glb"):
    mesh.export(folder / name)
    return folder / name


@pytest.fixture(scope="module")
def terrain(tmp_path_factory):
    return saved(hills(), tmp_path_factory.mktemp("ground"))


def track(motion, joint):
    return motion.subject.joints.at(joint)


def mid_stances(motion, side):
    """The middle frame of each whole footfall."""
    spans = runs(motion.subject.intent.bearing(side))
    return [(first + last) // 2 for first, last in spans if first > 0 and last < motion.frame_count - 1]


def faults(motion):
    return [fault.message for verdict in motion.measured.verdicts for fault in verdict.faults]


def status(motion, gate, shift):
    """Of one gate, with the whole body moved by `shift`, (3,) or (frames, 3)."""
    offsets = motion.clip.offsets + np.asarray(shift)[..., None, :] * (motion.clip.skeleton.parents < 0)[:, None]
    solution = replace(motion.subject.solution, clip=replace(motion.clip, offsets=offsets))
    return measure(replace(motion.subject, solution=solution), "moved")[gate].status


@pytest.mark.parametrize(
    ("ground", "source", "character", "rise"),
    [
        (UP, "gait:walk", "mannequin", 0.68),
        (DOWN, "gait:walk", "mannequin", -0.68),
        (DOWN, "gait:run", "mannequin", -0.68),
        (UP, "gait:backward", "mannequin", 0.68),
        (UP, "gait:walk", "unitree_g1", 0.68),
        (DOWN, "gait:walk", "unitree_g1", -0.68),
    ],
)
def test_a_gait_takes_one_tread_a_step_and_passes_the_report(ground, source, character, rise):
    motion = solved(ground, source, character)
    part = "ankle_left" if motion.character.robot else "pelvis"  # Balancing moves a robot's pelvis.
    gone = track(motion, part)[-1] - track(motion, part)[0]
    assert (gone[1], abs(gone[2])) == pytest.approx((rise, 4 * 0.28), abs=0.04)
    assert faults(motion) == []


@pytest.mark.parametrize("ground", [UP, DOWN])
def test_each_foot_rests_on_a_tread_for_as_long_as_it_bears_weight(ground):
    motion = solved(ground)
    for side in ("left", "right"):
        gaps = motion.subject.support.gaps[:, motion.subject.skin.regions.index(f"foot_{side}")]
        assert gaps[motion.subject.intent.bearing(side)].max() < 1.0
        treads = track(motion, f"ankle_{side}")[mid_stances(motion, side), 1] - track(solved(None), "ankle_left")[10, 1]
        assert treads / 0.17 == pytest.approx(np.round(treads / 0.17), abs=0.15)


@pytest.mark.parametrize("degrees", [12, -12])
def test_soles_follow_a_slope(degrees):
    motion = solved(f"slope:{degrees}")
    gone = track(motion, "pelvis")[-1] - track(motion, "pelvis")[0]
    assert np.degrees(np.arctan2(gone[1], gone[2])) == pytest.approx(degrees, abs=0.3)
    toes = motion.subject.joints.turned("ankle_left", (0, 0, 1))[np.array(mid_stances(motion, "left")) - 2]
    assert np.degrees(np.arcsin(toes[:, 1])) == pytest.approx(degrees, abs=3)
    assert faults(motion) == []


def test_the_trunk_leans_into_a_climb_and_stays_upright_on_the_way_down():
    def lean(ground):
        _, up, ahead = (track(solved(ground), "neck") - track(solved(ground), "pelvis")).mean(axis=0)
        return np.degrees(np.arctan2(ahead, up))

    assert 7 < lean(UP) - lean(None) < 15
    assert abs(lean(DOWN) - lean(None)) < 3


def test_a_crouch_goes_downstairs_without_sliding():
    assert solved(DOWN, "gait:crouch", loops=3).measured["sliding"].worst < 0.5


@pytest.mark.parametrize("source", ["gait:walk", "gait:run"])
def test_a_sword_and_a_shield_are_carried_clear_of_the_stairs(shared, source):
    report = solved(UP, source, shared / "characters/rigged/knight.glb", 1).measured
    assert max(report[gate].worst for gate in ("props", "floor", "sliding")) < 1


def test_a_robot_that_starts_in_mid_stride_bends_its_knees_forward():
    assert faults(solved("slope:12", character="unitree_g1")) == []


def test_a_clip_crosses_terrain_below_zero_where_its_file_has_it(terrain, tmp_path):
    solved(None, loops=3).save(tmp_path / "take.bvh")
    motion = pw.animate(tmp_path / "take.bvh", ground=terrain)
    x, y, z = track(motion, "pelvis").T
    assert y - (0.3 * np.sin(0.7 * z) + 0.1 * np.sin(1.3 * x + z) - 1) == pytest.approx(0.92, abs=0.12)
    assert faults(motion) == []


def test_a_swing_that_the_end_of_a_clip_cuts_short_stays_low(shared):
    assert faults(pw.animate(shared / "motion/cmu/train/16_15.bvh.gz", ground=UP)) == []


def test_a_kerb_under_a_roof_is_stepped_on_to_and_off(tmp_path):
    mesh = boxes(((-2, 0, 1), (2, 0.15, 2.2)), ((-2, 2.4, -2), (2, 2.6, 5)))
    motion = pw.animate("gait:walk", ground=saved(mesh, tmp_path), loops=4)
    heights = track(motion, "pelvis")[:, 1]
    assert (heights.max() - heights[0], heights[-1] - heights[0]) == pytest.approx((0.17, 0), abs=0.05)
    assert faults(motion) == []


def test_terrain_that_is_wound_inside_out_gives_the_same_motion(terrain, tmp_path):
    flipped = hills()
    flipped.invert()
    motion = solved(saved(flipped, tmp_path, "terrain.ply"))
    assert track(motion, "pelvis") == pytest.approx(track(solved(terrain), "pelvis"), abs=2e-3)


def test_the_gates_see_sinking_floating_and_sliding_on_terrain(terrain):
    motion = solved(terrain)
    assert faults(motion) == []
    assert status(motion, "floor", (0, -0.02, 0)) == "fail"
    assert status(motion, "floating", (0, 0.1, 0)) == "fail"


@pytest.mark.parametrize("ground", [UP, "slope:12"])
def test_the_gates_see_a_body_that_drifts_across_the_ground(ground):
    motion = solved(ground)
    assert status(motion, "sliding", np.outer(np.linspace(0, 0.1, motion.frame_count), (1, 0, 0))) == "fail"


def test_the_ground_is_in_the_glb_and_in_the_picture(terrain, tmp_path):
    motion = solved(terrain)
    motion.save(tmp_path / "out.glb")
    assert trimesh.load(tmp_path / "out.glb").geometry["ground"].bounds == pytest.approx(hills().bounds, abs=1e-4)
    picture = render_still(motion.character, motion.clip, 0, (96, 96))
    assert (picture[-8:] < 215).all(axis=2).mean() > 0.9  # Darker than the backdrop and its grid


def test_an_output_does_not_replace_the_terrain(terrain):
    with pytest.raises(pw.PosewrightError, match="files that are read"):
        solved(terrain).save(terrain)


def test_queries_agree_with_a_turned_box():
    turn = rotations.about((1, 0, 0), -0.3)
    ground = Environment([Prop("ramp", (Block((-1, 0, 0), (1, 0.5, 2)),), turn=tuple(turn))])
    top, normal = rotations.rotate(turn, np.array([[0.2, 0.5, 1], [0, 1, 0]]))
    heights, normals, _ = ground.under(np.array([top + np.array([0, 1, 0]), (5, 1, 0)]))
    assert heights == pytest.approx([top[1], 0])
    assert normals == pytest.approx(np.array([normal, (0, 1, 0)]))
    assert ground.distances(top + np.outer([0.03, -0.02, 1], normal), 0.1) == pytest.approx([0.03, -0.02, 0.1])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ground": "stairs:0.7x0.3"}, "rises 0.70 m at each step, and these legs step at most 0.50 m"),
        ({"ground": "stairs:17x28"}, "a tread is 0.05 to 10 metres deep"),
        ({"ground": "stairs:0.17x0.06"}, "make the treads deeper|use lower steps"),
        ({"ground": "stairs:0,17x0,28"}, "is no ground; give stairs:RISExTREAD"),
        ({"ground": "slope:nan"}, "is no ground"),
        ({"ground": ""}, "is no ground"),
        ({"ground": "slope:60"}, "at most 35 degrees"),
        ({"ground": "nowhere.glb"}, "nowhere.glb"),
        ({"ground": UP, "in_place": True}, "held in place"),
        ({"ground": UP, "source": "example:squat"}, "for gaits and clips, not Posecode"),
    ],
)
def test_a_bad_ground_is_refused_with_its_cause(options, words):
    with pytest.raises(pw.PosewrightError, match=words):
        pw.animate(**{"source": "gait:walk", **options})


@pytest.mark.parametrize(
    ("mesh", "words"),
    [
        (height_field(lambda x, z: 0, ahead=1.5), r"leaves the ground at 1\.\d s"),
        (boxes(((-2, 0, 1), (2, 0.8, 9))), "rises 0.80 m"),
        (boxes(((-2, 0, 1), (2, 3, 1.1))), "rises 3.00 m"),
        (boxes(((-2, 1.1, 1), (2, 1.3, 1.1))), "runs into the terrain"),
        (height_field(lambda x, z: 1.2 * z), "steeper than 40 degrees"),
    ],
    ids=["edge", "ledge", "wall", "rail", "cliff"],
)
def test_terrain_that_cannot_be_crossed_is_refused_with_the_place(mesh, words, tmp_path):
    with pytest.raises(pw.PosewrightError, match=words):
        pw.animate("gait:walk", ground=saved(mesh, tmp_path), loops=4)


def test_terrain_past_the_limit_is_refused(terrain, monkeypatch):
    monkeypatch.setattr(grounds, "MAX_TERRAIN_TRIANGLES", 100)
    with pytest.raises(pw.PosewrightError, match="over the limit of 100; decimate"):
        pw.animate("gait:walk", ground=terrain)


def test_standing_on_one_foot_can_be_put_on_a_slope():
    dense, body = standing(12), pw.load_character()
    dense.angles[:, INDEX["knee_right"], 0] = 1.2
    played, solution = solve_on_ground(
        replace(dense, footfalls=dense.footfalls[:1]), body, grounds.read_ground("slope:8"), 1, None
    )
    report = measure(Subject(body, played, solution), "stand")
    assert report["floor"].status == report["floating"].status == "pass"
