"""Cubes in the character's way: how deep it goes into them, and what is said when they stop it."""

import json
from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from posewright.authoring.approaches import Coverage
from posewright.authoring.coverage import Rehearsal, Way
from posewright.core import rotations
from posewright.core.props import Block, Prop
from posewright.gates.geometry.block_depth import BlockDepth
from posewright.scene.documents import Command, Route, Scene, Transform, read_document, read_primitive
from tests.apps.command import run
from tests.scene.playing import AHEAD, BACK, GYM, cube, scene_of, worst

DUCK = read_primitive(GYM.parent / "avoidance.smart_primitive.json")
WALL = cube((0, -2, 1), (6, 0.2, 2))


@pytest.fixture(scope="module")
def standing():
    """The depth in centimetres of a box, by its corners, in a body that stands at the origin."""
    subject = pw.run_scene(scene_of(), Route(seconds=0.1, commands=())).subject
    measure = BlockDepth(subject.mesh, subject.skin)

    def depth(low, high, turn=None):
        return measure.inside(Prop("Box", (Block(low, high),), turn=turn), subject.clip)[0].max() / subject.skin.to_cm

    return lambda *box: 100 * depth(*box), subject.mesh.posed(subject.pose(0))


@pytest.mark.parametrize("thickness", [0.001, 0.04, 0.2])
def test_bar_through_the_chest_is_as_deep_as_its_way_out_however_thin_it_is(standing, thickness):
    depth, _ = standing
    half = thickness / 2
    assert depth((-2, 1.25 - half, -half), (2, 1.25 + half, half)) - 100 * half == pytest.approx(10, abs=3)


def test_small_cube_that_is_wholly_inside_the_chest_is_found(standing):
    assert standing[0]((-0.005, 1.25, 0.0), (0.005, 1.26, 0.01)) > 5


@pytest.mark.parametrize("sunk", [-0.01, 0.005, 0.03])
def test_head_in_a_ceiling_is_as_deep_as_it_has_gone_in(standing, sunk):
    depth, skin = standing
    assert depth((-1, skin[:, 1].max() - sunk, -1), (1, 3, 1)) == pytest.approx(100 * max(sunk, 0), abs=0.01)


def test_edge_that_grazes_the_head_is_shallow(standing):
    depth, skin = standing
    turn = (np.sin(np.pi / 8), 0, 0, np.cos(np.pi / 8))
    x, y, z = rotations.rotate(rotations.inverse(np.array(turn)), skin[skin[:, 1].argmax()] - (0, 0.01, 0))
    assert 0.7 < depth((x - 1, y, z - 1), (x + 1, y + 1, z), turn) <= 1.001


@pytest.mark.parametrize("thickness", [0.04, 0.002])
def test_thin_bar_through_the_torso_fails_coverage(thickness):
    trial = Rehearsal(DUCK, GYM.parent, cubes=[cube((0, 0, 1.0), (4, thickness, thickness))]).trial(
        Way(270), None, True
    )
    assert trial.allowed and trial.figures["inside_cm"] > 6 and 'into "Cube"' in trial.faults[0]
    assert trial.motion.report["props"].worst > 6


def test_cubes_that_share_a_name_are_each_measured():
    low, high = (cube((0, 0, height), (4, 0.1, 0.1)) for height in (1.0, 2.5))
    for cubes in ([low, high], [high, low]):
        assert 'into "Cube"' in Rehearsal(DUCK, GYM.parent, cubes=cubes).trial(Way(270)).faults[0]


def test_primitive_that_walls_shut_in_does_not_pass_coverage():
    rehearsal = Rehearsal(DUCK, GYM.parent, cubes=[cube((0, 2.5, 1), (20, 0.2, 2))])
    assert not Coverage("Duck", rehearsal, [rehearsal.trial(Way(270))]).passed


def test_running_back_through_the_gym_ducks_under_each_bar_in_turn(shared):
    played = pw.run_scene("example:gym", shared / "cases" / "scenes" / "gym-run-back.route.json")
    started = [event.instance for event in played.events if event.event == "sequence_started"]
    assert started[-3:] == ["Seat", "Second bar", "Bar"]
    assert worst(played, "props") < 1


def test_primitive_beyond_a_bar_does_not_start_through_it():
    bar = replace(read_document(GYM, Scene).smart_primitives[2], transform=Transform((0.0, -5.0, 0.0)))
    scene = scene_of(cube((0, -2.4, 1.58), (4, 0.12, 0.12)), instances=(bar,))
    played = pw.run_scene(scene, Route(seconds=5, commands=(Command(0, AHEAD),)), folder=GYM.parent)
    assert [event.event for event in played.events] == ["blocked"]
    assert worst(played, "props") == 0


def test_toes_stay_out_of_the_stool_when_the_character_is_steered_at_it_on_standing():
    gym = read_document(GYM, Scene)
    scene = scene_of(gym.solid_cubes[-1], instances=gym.smart_primitives[-1:], start=(0, -26.5, 0))
    route = Route(seconds=11, commands=(Command(0, AHEAD), Command(6, AHEAD, interact=True)))
    played = pw.run_scene(scene, route, folder=GYM.parent)
    assert (played.events[-1].event, played.events[-1].name, played.events[-1].instance) == ("blocked", "Stool", "Seat")
    assert worst(played, "props") < 0.5


def test_run_that_ends_blocked_by_a_cube_too_high_to_step_on_fails():
    played = pw.run_scene(scene_of(cube((0, -3, 0.2), (6, 2, 0.4))), Route(seconds=4, commands=(Command(0, AHEAD),)))
    assert [(event.event, event.name) for event in played.events] == [("blocked", "Cube")]
    assert played.report["blocked"].status == "fail" and not played.report.passed


@pytest.mark.parametrize(
    ("then", "events", "status"), [(BACK, ["blocked", "unblocked"], "note"), ((0, 0), ["blocked"], "fail")]
)
def test_only_walking_away_ends_a_blockage(then, events, status):
    played = pw.run_scene(scene_of(WALL), Route(seconds=6, commands=(Command(0, AHEAD), Command(3, then))))
    assert ([event.event for event in played.events], played.report["blocked"].status) == (events, status)


@pytest.mark.parametrize("height", [1.55, 1.7])
def test_character_that_a_bar_has_stopped_crouches_before_it_goes_under(height):
    route = Route(seconds=7, commands=(Command(0, AHEAD), Command(3, AHEAD, mode="crouching")))
    played = pw.run_scene(scene_of(cube((0, -2, height), (6, 0.1, 0.1))), route)
    assert [event.event for event in played.events] == ["blocked", "unblocked"]
    assert played.events[1].at < 5.5 and worst(played, "props") < 1


def test_walking_along_a_wall_is_no_blockage():
    played = pw.run_scene(scene_of(WALL), Route(seconds=5, commands=(Command(0, (0.9, -0.44)),)))
    assert (played.events, played.warnings, played.report["blocked"].status) == ((), (), "pass")


def test_command_says_which_cube_blocked_the_character(shared, tmp_path):
    cases = shared / "cases" / "scenes"
    (tmp_path / "on.route.json").write_text('{"seconds": 5, "commands": [{"at": 0, "move": [0, -1], "run": true}]}')
    outputs = ("-o", "run.bvh", "--events", "events.json", "--report", "report.md")
    done = run(tmp_path, "scene", "run", cases / "ramp.scene.json", "--route", "on.route.json", *outputs)
    assert 'blocked by "c0" until the run ends' in done.stderr and "Failed: blocked by a cube" in done.stdout
    assert [each["event"] for each in json.loads((tmp_path / "events.json").read_text())] == ["blocked"]


def test_run_is_measured_with_its_cubes_at_their_angles_and_its_footfalls(shared):
    cases = shared / "cases" / "scenes"
    subject = pw.run_scene(cases / "ramp.scene.json", cases / "ahead.route.json").subject
    (ramp,) = subject.clip.props
    (block,) = ramp.blocks
    up = rotations.rotate(np.array(ramp.turn), np.eye(3)[np.subtract(block.high, block.low).argmin()])
    assert np.degrees(np.arccos(abs(up[1]))) == pytest.approx(12) and up[1] * up[2] < 0  # It rises ahead.
    assert len(subject.intent.footfalls) > 2
    assert (subject.intent.bearing("left") | subject.intent.bearing("right")).all()


def test_a_sword_is_raised_before_a_wall_and_does_not_go_through_it(shared):
    scene, route = scene_of(cube((0, -6, 1.5), (6, 0.4, 3))), Route(seconds=6, commands=(Command(0, AHEAD),))
    played = pw.run_scene(scene, route, shared / "characters/rigged/knight.glb")
    clip, (wall,) = played.clip, played.clip.props
    poses = clip.skeleton.skinning_matrices(clip.offsets[::3], clip.rotations[::3])
    furthest = max(part.posed(pose)[:, 2].max() for part in played.character.parts if part.held for pose in poses)
    face = rotations.rotate(np.array(wall.turn), np.array([wall.blocks[0].low, wall.blocks[0].high]))[:, 2].min()
    assert [event.event for event in played.events] == ["blocked"]
    assert face - 0.1 < furthest < face + 0.04
