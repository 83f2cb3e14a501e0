"""A character that walks and runs over cubes as low as a step."""

from dataclasses import replace

import pytest

import posewright as pw
from posewright.scene.documents import Command, Route, Scene, Transform, read_document
from tests.scene.playing import AHEAD, BACK, GYM, cube, drive, scene_of, told, worst

# Three steps up, a landing 0.68 m high, and three steps down
TREADS = [(-1.5, 0.3, 1), (-1.8, 0.3, 2), (-2.1, 0.3, 3), (-2.75, 1.0, 4), (-3.4, 0.3, 3), (-3.7, 0.3, 2), (-4, 0.3, 1)]
BRIDGE = scene_of(*(cube((0, y, 0.085 * n), (3, depth, 0.17 * n), key) for key, (y, depth, n) in enumerate(TREADS, 2)))


def play(scene, seconds, *commands, **options):
    played = pw.run_scene(scene, Route(seconds=seconds, commands=commands), **options)
    assert max(worst(played, gate) for gate in ("sliding", "props")) < 1
    assert [each.gate for each in played.report.verdicts if each.status == "fail" and each.gate != "blocked"] == []
    _, heights, ahead = played.subject.joints.at("pelvis").T
    return played, heights - heights[0], ahead


@pytest.mark.parametrize(("run", "seconds"), [(False, 9), (True, 5)])
def test_character_goes_up_stairs_and_down_again(run, seconds):
    played, heights, ahead = play(BRIDGE, seconds, Command(0, AHEAD, run=run))
    ankles = [played.subject.joints.at(f"ankle_{side}")[:, 1] for side in ("left", "right")]
    assert max((each - each[0]).max() for each in ankles) > 0.68 and abs(heights[-1]) < 0.08
    assert ahead[-1] > 5.5 and not played.events


def test_character_turns_round_on_the_stairs():
    _, heights, ahead = play(BRIDGE, 6, Command(0, AHEAD), Command(2.8, BACK))
    assert heights.max() > 0.25 and abs(heights[-1]) < 0.05 and ahead[-1] < 0.5


@pytest.mark.parametrize(("name", "height"), [("stairs", 0.85), ("ramp", 0.7)])
def test_character_climbs_to_a_drop_and_stops_there(shared, name, height):
    played, heights, _ = play(shared / f"cases/scenes/{name}.scene.json", 7, Command(0, AHEAD))
    assert heights[-1] > height and [event.event for event in played.events] == ["blocked"]


def test_stairs_are_a_wall_from_their_high_side():
    scene = replace(BRIDGE, character_start=replace(BRIDGE.character_start, transform=Transform((3.0, -2.75, 0.0))))
    played, heights, _ = play(scene, 4, Command(0, (-1, 0)))
    assert heights.max() < 0.05 and [event.event for event in played.events] == ["blocked"]


def test_character_that_starts_on_a_low_cube_stands_on_it():
    (first,), (level,) = (
        drive(pw.Runtime(scene_of(*cubes)), 1 / 30) for cubes in ([cube((0, 0, 0.05), (3, 3, 0.1))], [])
    )
    assert first.position[2] - level.position[2] == pytest.approx(0.1, abs=0.01)


def test_interaction_starts_just_after_a_kerb():
    gym = read_document(GYM, Scene)
    vault = gym.smart_primitives[0]
    x, y, _ = vault.transform.translation
    cubes = [each for each in gym.solid_cubes if each.parent_id == vault.id]
    kerb = cube((x, y + 4, 0.05), (3, 1, 0.1), 999)
    events = [
        told(
            drive(
                pw.Runtime(scene_of(*cubes, *extra, instances=(vault,), start=(x, y + 6, 0.0)), folder=GYM.parent),
                9,
                AHEAD,
            )
        )
        for extra in ([], [kerb])
    ]
    assert events[0] and events[1] == events[0]
