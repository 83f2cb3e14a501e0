"""Robots that are loaded from their models."""

import pickle
import sys

import mujoco
import numpy as np
import pytest
import trimesh

import posewright as pw
from posewright.apps.cli import run
from posewright.core.hinges import hinge_angles
from tests.solve.robots.models import G1, G1_URDF, T1, TODDY, build, mjcf, urdf

PARTS = {"hip": "thigh", "knee": "shin", "ankle": "foot", "shoulder": "arm", "elbow": "forearm", "wrist": "hand"}


def saved(folder, text, name="robot.xml"):
    (folder / name).write_text(text)
    return folder / name


def counts(path):
    hinges = [each["joint"] for each in pw.probe(path)["hinges"]]
    return [hinges.count(joint) for joint in ("chest", "head", *(f"{joint}_left" for joint in PARTS), None)]


@pytest.mark.parametrize(
    ("model", "hinges"),
    [
        (G1, [3, 0, 3, 1, 2, 3, 1, 3, 0]),
        (G1_URDF, [3, 0, 3, 1, 2, 3, 1, 3, 0]),
        (T1, [1, 0, 3, 1, 2, 3, 1, 0, 0]),
        (TODDY, [2, 0, 3, 1, 2, 3, 1, 0, 0]),
    ],
)
def test_each_joint_of_a_real_robot_gets_its_hinges(shared, model, hinges):
    assert counts(shared / model) == hinges


@pytest.mark.parametrize(
    ("shape", "turn", "hinges"),
    [
        ({"leg": "zxy y y", "arm": "yx y", "waist": ""}, 0, [0, 0, 3, 1, 1, 2, 1, 0, 0]),
        (
            {"arm": "zyxz y zxy", "waist": "zxy", "neck": "zy", "fingers": 3, "toes": True},
            90,
            [3, 2, 3, 1, 2, 4, 1, 3, 8],
        ),
        ({}, 180, [1, 0, 3, 1, 2, 3, 1, 1, 0]),
    ],
)
def test_robot_of_any_build_and_heading_walks_on_its_own_legs(tmp_path, shape, turn, hinges):
    path = saved(tmp_path, mjcf(build(**shape), turn))
    assert counts(path) == hinges
    assert pw.probe(path)["joints"]["knee_left"] == "left_shin"
    motion = pw.animate("gait:walk", path)
    assert {motion.report[gate].status for gate in ("sliding", "floor", "body", "dynamics")} <= {"pass", "note"}


def test_urdf_gives_its_speeds_and_torques_and_keeps_the_motion_to_them(tmp_path):
    robot = pw.load_character(saved(tmp_path, urdf(build(ankle_torque=31), speed=4), "robot.urdf"))
    assert (set(robot.robot.speeds), set(robot.robot.torques)) == ({4}, {31, 120})
    clip = pw.animate("gait:run", robot).clip
    assert np.abs(np.diff(hinge_angles(clip.skeleton, robot.robot, clip.rotations), axis=0)).max() * clip.fps <= 4


def test_torques_on_actuators_are_read(shared):
    found = {each["name"]: each["torque"] for each in pw.probe(shared / T1)["hinges"]}
    assert (found["Left_Knee_Pitch"], found["Left_Ankle_Roll"]) == (65, 15)


def test_map_corrects_a_limb_and_what_probe_prints_is_a_map(tmp_path, capsys):
    path = saved(tmp_path, mjcf(build()))
    assert run(["probe", str(path), "--toml"]) == 0
    printed = saved(tmp_path, capsys.readouterr().out, "same.toml")
    assert pw.probe(path, printed) == pw.probe(path)
    edited = saved(tmp_path, 'version = 1\n[bones]\nwrist_left = ""\nhip_left = "left_thigh_1_joint"', "map.toml")
    joints = {each["name"]: each["joint"] for each in pw.probe(path, edited)["hinges"]}
    assert (joints["left_hand_joint"], joints["left_thigh_joint"]) == (None, "knee_left")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<mujoco><worldbody>", "not well-formed XML"),
        ("<svg/>", "MJCF"),
        ("<mujoco/>", "no jointed body"),
        ('<mujoco><include file="robot.xml"/></mujoco>', "include itself"),
        (mjcf(build()).replace('axis="0 0 1" range="-0.8 0.8"', 'type="ball"'), "ball joint"),
        (mjcf(build(), more='<asset><mesh file="gone.stl"/></asset>'), "gone.stl"),
        (mjcf(build(), more='<asset><model name="a" file="other.xml"/></asset>'), "names a file"),
        (mjcf(build(), more='<equality><joint joint1="left_shin_joint"/></equality>'), "equality constraint"),
        (mjcf(build(arm="y")), "shoulder|arm"),
        (mjcf(build()).replace("size=", "sise=", 1), "MuJoCo cannot read it"),
    ],
    ids=range(10),
)
def test_what_is_no_usable_humanoid_is_refused_with_its_cause(tmp_path, text, words):
    with pytest.raises(pw.PosewrightError, match=words):
        pw.load_character(saved(tmp_path, text))


def test_mesh_outside_the_models_folder_is_read_only_where_that_is_allowed(tmp_path, monkeypatch):
    for folder in ("urdf", "meshes"):
        (tmp_path / folder).mkdir()
    trimesh.creation.icosphere(1, 0.1).export(tmp_path / "meshes/ball.stl", "stl_ascii")
    path = saved(tmp_path, urdf(build(), mesh="package://maker/meshes/ball.stl"), "urdf/robot.urdf")
    with pytest.raises(pw.PosewrightError, match="POSEWRIGHT_SIDE_FOLDERS"):
        pw.load_character(path)
    monkeypatch.setenv("POSEWRIGHT_SIDE_FOLDERS", str(tmp_path))
    robot = pw.load_character(path)
    assert sum((part.bones[part.faces[:, 0], 0] == 0).sum() for part in robot.parts) == 80
    assert tmp_path / "meshes/ball.stl" in robot.robot.files


def test_without_mujoco_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    monkeypatch.delitem(sys.modules, "posewright.formats.robot_model", raising=False)
    with pytest.raises(pw.PosewrightError, match=r"posewright\[robots\]"):
        pw.load_character(saved(tmp_path, mjcf(build())))
    assert pw.animate("gait:walk", "unitree_g1_rev_1_0", kinematic=True).frame_count > 10


@pytest.mark.parametrize(("name", "model"), [("unitree_g1", "motion/g1/g1_29dof.xml"), ("unitree_g1_rev_1_0", G1_URDF)])
def test_built_in_g1_has_its_models_masses_and_torques(shared, name, model):
    ours, theirs = pw.load_character(name), pw.load_character(shared / model)
    assert ours.robot.names == theirs.robot.names
    assert np.array_equal(ours.robot.torques, theirs.robot.torques)
    assert ours.robot.masses == pytest.approx(theirs.robot.masses, abs=0.002)
    bodies = theirs.robot.bodies
    places = dict(zip(bodies.names, theirs.skeleton.world()[0][bodies.bones] + bodies.offsets, strict=True))
    assert (
        np.ptp(ours.skeleton.world()[0][1:30] - [places[each] for each in ours.skeleton.names[1:30]], axis=0).max()
        < 1e-5
    )
    assert name == "unitree_g1" or np.array_equal(ours.robot.speeds, theirs.robot.speeds)


@pytest.fixture(scope="module")
def files(shared, tmp_path_factory):
    """A robot whose root is its trunk, and whose file has its arms before its waist."""
    folder, motion = tmp_path_factory.mktemp("t1"), pw.animate("gait:walk", shared / T1, radius=1, kinematic=True)
    pw.save_g1_csv(motion, folder / "a.csv", "unitree")
    motion.save(folder / "a.npz")
    motion.save(folder / "a.pkl")
    return folder, mujoco.MjModel.from_xml_path(str(shared / T1))


def test_npz_has_the_bodies_and_speeds_that_mujoco_finds(files):
    folder, model = files
    found, data = np.load(folder / "a.npz"), mujoco.MjData(model)
    assert found["fps"].tolist() == [50]
    assert found["joint_names"].tolist() == [model.joint(each).name for each in range(1, model.njnt)]
    assert found["body_names"].tolist() == [model.body(each).name for each in range(1, model.nbody)]
    rows = np.c_[found["body_pos_w"][:, 0], found["body_quat_w"][:, 0], found["joint_pos"]].astype(float)
    data.qpos[:] = rows[10]
    mujoco.mj_differentiatePos(model, data.qvel, 2 / 50, rows[9], rows[11])
    mujoco.mj_forward(model, data)
    assert found["body_pos_w"][10] == pytest.approx(data.xpos[1:], abs=1e-5)
    assert np.abs((found["body_quat_w"][10] * data.xquat[1:]).sum(axis=1)) == pytest.approx(1, abs=1e-5)
    assert found["joint_vel"][10] == pytest.approx(data.qvel[6:], abs=1e-3)
    speeds = np.zeros((model.nbody, 6))
    for body, own in enumerate(speeds):
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_XBODY, body, own, 0)
    assert np.c_[found["body_ang_vel_w"][10], found["body_lin_vel_w"][10]] == pytest.approx(speeds[1:], abs=0.1)


def test_pkl_has_the_csvs_rows_and_needs_nothing_private_to_numpy(files):
    folder, model = files
    found, data = pickle.loads(raw := (folder / "a.pkl").read_bytes()), mujoco.MjData(model)
    rows = np.loadtxt(folder / "a.csv", delimiter=",")
    assert np.c_[found["root_pos"], found["root_rot"], found["dof_pos"]] == pytest.approx(rows, abs=1e-5)
    data.qpos[:] = np.r_[0, 0, 0, 1, 0, 0, 0, rows[5, 7:]]
    mujoco.mj_kinematics(model, data)
    assert found["local_body_pos"][5] == pytest.approx(data.xpos[1:], abs=1e-5)
    assert (found["fps"], found["link_body_list"][0], b"_core" in raw) == (30, "Trunk", False)


def test_any_robots_own_recording_is_replayed_as_it_is(shared, files):
    source, copy = files[0] / "a.csv", files[0] / "b.csv"
    assert run(["animate", str(source), "--character", str(shared / T1), "--csv-form", "unitree", "-o", str(copy)]) == 0
    assert np.loadtxt(copy, delimiter=",") == pytest.approx(np.loadtxt(source, delimiter=","), abs=1e-5)


def test_robot_with_even_feet_faces_the_way_that_its_knees_go(tmp_path):
    text = mjcf(build(), turn=180).replace('pos="0.03 0 -0.035"', 'pos="0 0 -0.035"')
    (model := tmp_path / "even.xml").write_text(text)
    character = pw.load_character(model)
    assert character.skeleton.names[character.bones["knee_left"]] == "left_shin"


def test_joints_lie_where_their_axes_meet_wherever_the_file_has_its_hinges(shared):
    character = pw.load_character(shared / TODDY)
    places = character.skeleton.world(turns=character.stance)[0]
    for joint in ("hip", "knee", "ankle", "shoulder", "elbow"):
        left, right = (places[character.bones[f"{joint}_{side}"]] for side in ("left", "right"))
        assert left * (-1, 1, 1) == pytest.approx(right, abs=1e-3)


@pytest.mark.parametrize("turn", ["-90 0 0", "0 90 0"])
def test_model_whose_up_is_not_z_is_stood_up(tmp_path, turn):
    upright = pw.load_character(saved(tmp_path, text := mjcf(build())))
    x, y, _ = np.radians([float(each) for each in turn.split()]) / 2
    frame = f'<worldbody><frame quat="{np.cos(x + y)} {np.sin(x)} {np.sin(y)} 0">'
    text = text.replace("<worldbody>", frame).replace("</worldbody>", "</frame></worldbody>")
    lying = pw.load_character(saved(tmp_path, text, "lying.xml"))
    assert lying.skeleton.world()[0] == pytest.approx(upright.skeleton.world()[0], abs=1e-6)


def test_foot_that_is_tilted_at_zero_stands_flat_and_a_link_with_no_shape_gets_a_rod(tmp_path):
    text = mjcf(build()).replace('pos="0.03 0 -0.035"', 'pos="0.03 0 -0.035" axisangle="0 1 0 0.4"')
    shin = '<geom type="box" pos="0 0 -0.16" size="0.03 0.03 0.13" mass="2"/>'
    text = text.replace(shin, '<inertial pos="0 0 -0.16" mass="2" diaginertia="0.01 0.01 0.002"/>')
    robot = pw.load_character(saved(tmp_path, text))
    pitch = hinge_angles(robot.skeleton, robot.robot, robot.stance)[robot.robot.names.index("left_foot_0_joint")]
    assert pitch == pytest.approx(-0.4, abs=0.05)
    assert "rods stand for 2 links with no shape" in robot.robot.notes


def test_mesh_is_found_in_a_package_whose_models_lie_deeper(tmp_path, monkeypatch):
    for folder in ("robots/one", "meshes"):
        (tmp_path / folder).mkdir(parents=True)
    trimesh.creation.icosphere(1, 0.1).export(tmp_path / "meshes/ball.stl")
    monkeypatch.setenv("POSEWRIGHT_SIDE_FOLDERS", str(tmp_path))
    path = saved(tmp_path, urdf(build(), mesh="package://maker/meshes/ball.stl"), "robots/one/model.urdf")
    assert tmp_path / "meshes/ball.stl" in pw.load_character(path).robot.files


def test_foot_may_be_paired_with_a_floor_that_only_a_scenes_file_has(tmp_path):
    text = mjcf(build(), more='<contact><pair geom1="shape" geom2="floor"/></contact>')
    paired = pw.load_character(saved(tmp_path, text.replace("<geom ", '<geom name="shape" ', 1)))
    assert len(paired.robot.shapes) == len(pw.load_character(saved(tmp_path, mjcf(build()), "b.xml")).robot.shapes)
