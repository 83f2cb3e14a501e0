import gc
import itertools
import json
import sys

import numpy as np
import pytest

import posewright as pw
from benchmarks.scenes import crowded
from benchmarks.wandering import POP_CM, joints_of, pushes, wander
from posewright.scene.documents import Scene, read_document
from tests.apps.command import run
from tests.scene.playing import AHEAD, GYM, drive, worst

TOUR = ["Jump", "Vault", "Bar", "Seat", "Seat"]


# The G1's long fingers brush the high box, and the knight is stout for a gym that is scaled to its legs.
# Its shields and swords count as its hands.
@pytest.mark.parametrize(
    ("character", "deepest", "by_hand"), [(None, 2, 2), ("unitree_g1", 4, 4), ("characters/rigged/knight.glb", 14, 5)]
)
def test_any_character_tours_the_gym(request, character, deepest, by_hand):
    body = request.getfixturevalue("shared") / character if "/" in (character or "") else character
    played = pw.run_scene("example:gym", "example:gym-tour", body)
    assert [event.instance for event in played.events if event.event == "sequence_finished"] == TOUR
    assert max(event.miss_cm or 0 for event in played.events) < 3
    assert not any(event.impossible for event in played.events)
    assert worst(played, "floor") < 1
    for reading in played.report["props"].readings:
        assert reading.amount < (by_hand if reading.subject.startswith("hand") else deepest)


def test_same_route_gives_the_same_motion():
    first, second = (pw.run_scene("example:gym", "example:gym-tour").clip for _ in range(2))
    assert np.array_equal(first.rotations, second.rotations) and np.array_equal(first.offsets, second.offsets)


def test_instances_out_of_reach_change_nothing():
    gym = read_document(GYM, Scene)
    alone, among = (drive(pw.Runtime(each, folder=GYM.parent), 5, AHEAD) for each in (gym, crowded(gym, 200)))
    assert [frame.position for frame in alone] == [frame.position for frame in among]


def test_ten_minutes_of_random_input_have_no_nan_no_pop_no_stuck_state_and_no_growth():
    runtime, blocks, used = pw.Runtime("example:gym"), [], set()
    frames, before = wander(runtime, 600), []
    while minute := list(itertools.islice(frames, 1800)):
        joints = joints_of(runtime, before + minute)
        assert np.isfinite(joints).all() and pushes(joints).max() < POP_CM
        assert len({frame.state for frame in minute}) > 1
        used |= {event.instance for frame in minute for event in frame.events if event.event == "sequence_started"}
        before = minute[-2:]
        del minute, joints
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert used >= set(TOUR)
    assert blocks[-1] - blocks[4] < 1000  # One object kept for each frame would be 9,000.
    for _ in range(3):
        drive(runtime, 0.1, interact=True)
        last = drive(runtime, 7)[-1]
        if last.state == "idle":
            break
    assert last.state == "idle"


def test_command_plays_a_route_and_writes_its_events(shared, tmp_path):
    scene, route = (shared / "primitives" / f"leap.{kind}.json" for kind in ("scene", "route"))
    done = run(tmp_path, "scene", "run", scene, "--route", route, "-o", "leap.bvh", "--events", "events.json")
    assert (done.returncode, done.stderr) == (0, "")
    events = json.loads((tmp_path / "events.json").read_text())
    assert (events[0]["event"], events[-1]["event"]) == ("sequence_started", "sequence_finished")
    assert events[1:-1] and all(each["event"] == "target_reached" and each["miss_cm"] < 3 for each in events[1:-1])


def test_exported_gym_plays_from_its_baked_clips(tmp_path):
    assert run(tmp_path, "scene", "export", "example:gym", "-o", "gym.scene.json").returncode == 0
    assert {path.suffix for path in tmp_path.rglob("*.*")} == {".json", ".bvh"}
    played = pw.run_scene(tmp_path / "gym.scene.json", "example:gym-tour")
    assert [event.instance for event in played.events if event.event == "sequence_finished"] == TOUR


def test_check_reports_approach_coverage_with_a_picture(shared, tmp_path):
    primitive = shared / "primitives" / "leap.smart_primitive.json"
    done = run(tmp_path, "check", primitive, "--solve", "--json", "--picture", "fan.png")
    (coverage,) = json.loads(done.stdout)["coverage"]
    assert done.returncode == (0 if coverage["passed"] else 1)
    assert {each["run"] for each in coverage["approaches"]} == {False, True}
    assert any(not each["faults"] for each in coverage["approaches"])
    assert (tmp_path / "fan.png").read_bytes().startswith(b"\x89PNG")
