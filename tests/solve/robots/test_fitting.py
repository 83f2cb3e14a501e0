import numpy as np
import pytest

import posewright as pw
from posewright.core.hinges import hinge_angles
from posewright.solve.body.kinematic_tree import X, Z, channel, kinematic_tree_of
from posewright.solve.body.skin import stance_pose
from posewright.solve.builders.dense import solve_poses
from posewright.solve.posing import bone_tracks, tracks_on


@pytest.fixture(scope="module")
def g1():
    return pw.load_character("unitree_g1")


def angles_of(g1, turns):
    return dict(zip(g1.robot.names, np.degrees(hinge_angles(g1.skeleton, g1.robot, turns)).T, strict=True))


def standing(g1, frames):
    return np.tile(stance_pose(kinematic_tree_of(g1)), (frames, 1))


def test_short_spans_continue_as_one_long_one(g1):
    poses = solve_poses(pw.animate("gait:run", g1).subject.intent, g1)[:-1]
    offsets, turns = bone_tracks(g1, poses, 30)
    spans = [bone_tracks(g1, poses[:3], 30)]
    for first in range(3, len(poses), 3):
        spans.append(bone_tracks(g1, poses[first : first + 3], 30, before=spans[-1][1][-1]))
    assert np.concatenate([span[0] for span in spans]) == pytest.approx(offsets, abs=1e-3)
    assert np.concatenate([span[1] for span in spans]) == pytest.approx(turns, abs=0.01)


@pytest.mark.parametrize("source", ["example:star-jump", "gait:walk"])
def test_loop_ends_exactly_as_it_began(g1, source):
    clip = pw.animate(source, g1, in_place=source.startswith("gait")).clip
    assert clip.loops
    assert clip.offsets[-1] == pytest.approx(clip.offsets[0], abs=1e-4)
    assert np.abs((clip.rotations[-1] * clip.rotations[0]).sum(axis=1)) == pytest.approx(1, abs=1e-8)


def test_pelvis_tips_for_a_bend_that_the_waist_cannot_make(g1):
    poses = standing(g1, 20)
    poses[:, channel("spine", X)] = np.radians(np.linspace(0, 70, 20))
    offsets, turns = bone_tracks(g1, poses, 30)
    places, facings = g1.skeleton.world(offsets, turns)
    assert angles_of(g1, turns)["waist_pitch_joint"][-1] == pytest.approx(29.8, abs=0.1)
    assert np.degrees(2 * np.arcsin(facings[-1, g1.bones["chest"], 0])) > 55
    assert np.ptp(places[:, g1.bones["ankle_left"]], axis=0).max() < 0.001


def test_arm_that_goes_up_by_the_side_comes_down_by_the_front(g1):
    """Followed hinge by hinge, that path ends with the shoulder wound against its limits."""
    poses, ramp = standing(g1, 150), np.pi * np.linspace(0, 1, 50)
    poses[:50, channel("shoulder_left", Z)] = ramp
    poses[50:100, channel("shoulder_left", X)] = ramp - np.pi
    poses[50:100, channel("shoulder_left", X) + 1] = np.pi - ramp
    _, turns = bone_tracks(g1, poses, 30)
    angles = np.degrees(hinge_angles(g1.skeleton, g1.robot, turns))
    assert angles[-1] == pytest.approx(angles[0], abs=15)  # The hand may pass its thigh on either side.
    assert np.abs(np.diff(angles, axis=0)).max() < 25


def test_hands_and_feet_go_where_ball_joints_would_put_them(g1):
    ends = [g1.bones[joint] for joint in ("wrist_left", "wrist_right", "ankle_left", "ankle_right")]
    poses = solve_poses(pw.animate("gait:run", g1, kinematic=True).subject.intent, g1)
    tracks = bone_tracks(g1, poses, 30), tracks_on(kinematic_tree_of(g1), poses)
    hinged, jointed = (g1.skeleton.world(*each)[0][:, ends] for each in tracks)
    misses = np.linalg.norm(hinged - jointed, axis=2)
    assert np.median(misses[:, :2]) < 0.005  # A hand gives way where it would go into the body.
    assert misses[:, 2:].max() < 0.005


def test_wild_poses_stay_finite_and_within_the_ranges_and_speeds(g1):
    poses = standing(g1, 300) + np.random.default_rng(0).normal(0, 1.5, standing(g1, 300).shape)
    offsets, turns = bone_tracks(g1, poses, 30)
    angles = hinge_angles(g1.skeleton, g1.robot, turns)
    assert np.abs(offsets[:, 0] - poses[:, :3])[:, ::2].max() < 2
    assert (30 * np.abs(np.diff(angles, axis=0)) <= g1.robot.speeds).all()
    assert (np.abs(angles - g1.robot.limits.mean(axis=1)) <= np.ptp(g1.robot.limits, axis=1) / 2 + 1e-9).all()


@pytest.mark.parametrize("fps", [30, 120])
def test_a_jump_between_two_spans_takes_as_long_as_the_motors_need(g1, fps):
    poses = standing(g1, fps)
    before = bone_tracks(g1, poses[:1], fps)[1]
    poses[:, [channel("hip_left", X), channel("knee_left", X)]] = -1.2, 2.0
    turns = np.r_[before, bone_tracks(g1, poses, fps, before[0])[1]]
    assert (fps * np.abs(np.diff(hinge_angles(g1.skeleton, g1.robot, turns), axis=0)) <= g1.robot.speeds).all()
    assert angles_of(g1, turns)["left_knee_joint"][-1] > 110


@pytest.mark.parametrize("options", [{}, {"root_motion": True, "start": 0.31}])
def test_long_clip_is_fitted_at_a_lower_rate_and_written_at_the_one_asked_for(shared, tmp_path, monkeypatch, options):
    take, g1 = shared / "motion/soma/slow-walk.bvh", pw.load_character("unitree_g1")
    direct = pw.animate(take, g1, fps=120, kinematic=True, **options)
    monkeypatch.setattr("posewright.sources.requests.LONG_SECONDS", 1.0)
    motion = pw.animate(take, g1, fps=120, kinematic=True, **options)
    pw.save_g1_csv(motion, tmp_path / "a.csv")
    assert (motion.solved.fps, motion.clip.fps) == (pytest.approx(30, abs=0.5), 120)
    assert motion.frame_count == motion.clip.frame_count == direct.frame_count
    assert (tmp_path / "a.csv").read_bytes() == motion.encode(".csv")
    hips = [each.clip.offsets[:, 0] for each in (motion, direct)]
    assert np.linalg.norm(hips[0] - hips[1], axis=1).max() < 0.05
    assert motion.clip.rotations[0] == pytest.approx(motion.solved.rotations[0], abs=1e-6)
    assert motion.encode(".glb")[:4] == b"glTF"
