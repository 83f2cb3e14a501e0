from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import posewright as pw
from benchmarks.wandering import joints_of
from posewright.authoring.coverage import Rehearsal, Way, cubes_of
from posewright.scene import behaviors
from posewright.scene.documents import Scene, Transform, read_document, read_primitive
from tests.scene.playing import AHEAD, BACK, GYM, cube, drive, gym_item, path_of, told, worst

LEANING = Path(__file__).parents[2] / "docs" / "leaning"


def rehearsal_of(name, character=None):
    gym = read_document(GYM, Scene)
    instance = next(each for each in gym.smart_primitives if each.name == name)
    primitive = read_primitive(GYM.parent / instance.reference)
    return Rehearsal(primitive, GYM.parent, character, cubes_of(gym, instance), instance.behavior)


@pytest.mark.parametrize("name", ["Jump", "Vault", "Bar", "Seat"])
def test_bundled_interaction_works_from_the_directions_that_its_pivot_allows(name):
    rehearsal = rehearsal_of(name)
    ways = [way for way in rehearsal.ways() if rehearsal.allows(way.degrees)]
    assert len({way.degrees for way in ways}) >= 12
    assert [(way, trial.faults) for way in ways[::7] if not (trial := rehearsal.trial(way)).works] == []


def test_coverage_says_why_an_approach_fails():
    jump = read_primitive(GYM.parent / "jump_0_5m.smart_primitive.json")
    tall = Rehearsal(jump, GYM.parent, cubes=[cube((0, 0, 0.5), (2, 0.4, 1.0))])
    assert 'into "Cube"' in tall.trial(Way(270)).faults[0]
    assert "never starts" in tall.trial(Way(270, offset=4)).faults[0]


@pytest.mark.parametrize(("run", "sequence"), [(False, "Walk"), (True, "Run")])
def test_sequence_is_chosen_by_the_characters_speed(run, sequence):
    assert told(drive(gym_item("Vault", 9), 6, AHEAD, run=run), "sequence_started") == [("sequence_started", sequence)]


@pytest.mark.parametrize("character", ["soma", "unitree_g1"])
def test_pinned_hand_is_on_the_box_at_its_transition(character):
    runtime = gym_item("Vault", 5, character=character)
    frames = drive(runtime, 6, AHEAD)
    at, event = next((k, each) for k, frame in enumerate(frames) for each in frame.events if each.pin_cm is not None)
    assert event.pin_cm < 1
    body = runtime.character
    wrist = body.skeleton.world(frames[at].offsets, frames[at].rotations)[0][body.bones["wrist_left"]] / runtime.scale
    assert 0.75 < wrist[1] < 0.9 and abs(wrist[2] - 15) < 0.2


def test_character_sits_holds_stands_and_leaves():
    runtime = gym_item("Seat", 3)
    sitting, holding = drive(runtime, 6, AHEAD), drive(runtime, 8, AHEAD)
    assert told(sitting, "sequence_finished") == [("sequence_finished", "Sit")] and told(holding) == []
    assert holding[-1].state == "interaction" and np.ptp(joints_of(runtime, holding)[:, 0], axis=0).max() < 3
    assert 0.45 < holding[-1].position[2] < 0.65
    leaving = drive(runtime, 1, interact=True) + drive(runtime, 4, BACK)
    assert told(leaving, "sequence_started") == [("sequence_started", "Stand")]
    assert leaving[-1].state == "locomotion" and path_of(leaving)[-1].imag - path_of(holding)[-1].imag > 2


def test_crouching_character_passes_under_the_bar_without_starting_anything():
    frames = drive(gym_item("Bar", 4.5), 9, AHEAD, mode="crouching", run=True)
    assert told(frames) == [] and np.diff(path_of(frames)[[0, -1]])[0].imag < -7


def test_without_auto_interact_only_a_press_starts_it():
    runtime = gym_item("Jump", 3.2, auto_interact=False)
    assert told(drive(runtime, 0.7, AHEAD)) == []
    assert told(drive(runtime, 0.1, AHEAD, interact=True)) == [("sequence_started", "Walk")]


def test_press_just_past_an_obstacle_does_not_go_back_through_it():
    runtime = gym_item("Bar", 5)
    while ("sequence_finished", "Walk") not in told([runtime.step(AHEAD)]):
        pass
    assert told(drive(runtime, 0.6, AHEAD) + drive(runtime, 2) + drive(runtime, 0.2, interact=True)) == []


def test_manuals_leaning_hold_leans_waits_for_a_press_and_leaves():
    played = pw.run_scene(LEANING / "wall.scene.json", LEANING / "wall.route.json", behaviors=[LEANING / "leaning.py"])
    started = [(event.name, event.at) for event in played.events if event.event == "sequence_started"]
    assert [name for name, _ in started] == ["Lean", "Leave"] and started[1][1] == pytest.approx(7.5, abs=0.1)
    assert max(event.miss_cm or 0 for event in played.events) < 3
    assert worst(played, "props") < 2
    assert (LEANING / "leaning.py").read_text() in (LEANING.parent / "scenes.md").read_text(encoding="utf-8")


def test_probe_starts_nothing_through_a_wall():
    scene = read_document(LEANING / "wall.scene.json", Scene)
    behind = replace(scene, character_start=replace(scene.character_start, transform=Transform((0.0, 3.0, 0.0))))
    frames = drive(pw.Runtime(behind, folder=LEANING, behaviors=[LEANING / "leaning.py"]), 4, AHEAD, interact=True)
    assert told(frames) == [("blocked", "Wall")] and path_of(frames).imag.min() > 0.4


def test_behaviour_is_never_loaded_from_a_path_in_a_document(tmp_path):
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    gym = read_document(GYM, Scene)
    for name in (str(tmp_path / "trap.py"), "trap.Trap", "os.system"):
        scene = replace(gym, smart_primitives=(replace(gym.smart_primitives[0], behavior=name),), solid_cubes=())
        with pytest.raises(pw.PosewrightError, match="--behaviors FILE"):
            pw.Runtime(scene, folder=GYM.parent)
    assert not (tmp_path / "ran").exists()


def test_behaviour_is_found_through_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "waves.py").write_text("import posewright\nclass Waving(posewright.Behavior): pass")
    (info := tmp_path / "waves-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: waves\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[posewright.behaviors]\nWaving = waves:Waving\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert behaviors.behavior_named("Waving", {}).__module__ == "waves"


def test_behaviour_that_needs_a_missing_sequence_is_refused_when_the_scene_opens():
    gym = read_document(GYM, Scene)
    scene = replace(
        gym, smart_primitives=(replace(gym.smart_primitives[0], behavior="SittingBehavior"),), solid_cubes=()
    )
    with pytest.raises(pw.PosewrightError, match='needs a sequence named "Sit"'):
        pw.Runtime(scene, folder=GYM.parent)
