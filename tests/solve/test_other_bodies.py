"""The solver knows a body only through its skeleton and its skin."""

from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from benchmarks.quality import measure_example
from posewright.bodies.mannequin import mannequin
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from tests.conftest import SHARED
from tests.solve.solving import FEET, document, play

SQUAT = f"1s settle; hips: flex 90; knees: flex 110; pelvis: hinge 35; shoulders: flex 35; {FEET}"


def speck(name, points, bone, **fields):
    """A triangle that is wholly on one bone."""
    bones, weights = np.tile([bone, 0, 0, 0], (3, 1)), np.tile([1.0, 0, 0, 0], (3, 1))
    return Part(name, np.array(points), np.eye(3), np.array([[0, 1, 2]]), bones, weights, **fields)


EXAMPLES = sorted(path.stem for path in (SHARED / "posecode/examples").glob("*.posecode"))
# By example, the centimetres that it may slide on that rig until the solver holds its contacts
SLIDING = {"pirouette": 10}


@pytest.fixture(scope="module")
def big_headed(shared):
    return pw.load_character(shared / "characters" / "rigged" / "kenney.glb")


@pytest.mark.parametrize("name", EXAMPLES or ["squat"])
def test_a_reference_example_holds_on_a_big_headed_artists_rig(shared, big_headed, name, tmp_path, request):
    figures = measure_example(shared / f"posecode/examples/{name}.posecode", big_headed, tmp_path / "clip.glb")
    assert figures["sink_cm"] <= 1 and figures["torn_percent"] <= 1 and figures["slide_cm"] <= SLIDING.get(name, 1.5)
    if name in SLIDING:
        request.applymarker(pytest.mark.xfail(reason="a foot pivots between its two bones", strict=True))
    assert figures["slide_cm"] <= 1.5


@pytest.mark.parametrize("name", ["knight", "mage"])
def test_what_short_limbs_cannot_reach_is_reported(shared, name):
    character = pw.load_character(shared / "characters" / "bare" / f"{name}.glb")
    played = play((shared / "posecode" / "examples" / "touch-toes.posecode").read_text(), character)
    assert max(played.misses()) > 0.01
    assert played.lowest().min() > -0.02


def test_a_long_carried_item_stays_above_the_floor_and_bears_nothing():
    body = mannequin()
    wrist, elbow = body.skeleton.world()[0][[body.bones["wrist_right"], body.bones["elbow_right"]]]
    tip = wrist + 0.7 * (wrist - elbow) / np.linalg.norm(wrist - elbow)
    staff = speck("staff", [wrist, tip, tip + 0.01], body.bones["wrist_right"], held=True)
    armed, bare = play(document(SQUAT), replace(body, parts=(*body.parts, staff))), play(document(SQUAT))
    assert armed.lowest().min() > -0.003
    assert np.allclose(armed.at("pelvis"), bare.at("pelvis"), atol=0.01)
    assert not np.allclose(armed.at("wrist_right"), bare.at("wrist_right"), atol=0.05)


def test_skin_on_a_root_above_the_pelvis_travels_with_the_body():
    body = mannequin()
    old, still = body.skeleton, [[0.0, 0, 0, 1]]
    skeleton = Skeleton(
        ("root", *old.names), np.r_[-1, old.parents + 1], np.r_[[[0.0, 0, 0]], old.offsets], np.r_[still, old.rotations]
    )
    buckle = speck("buckle", [[0, 1, 0.1], [0.01, 1, 0.1], [0, 1.01, 0.1]], 0)
    rooted = replace(
        body,
        skeleton=skeleton,
        parts=(*(replace(part, bones=part.bones + 1) for part in body.parts), buckle),
        bones={joint: bone + 1 for joint, bone in body.bones.items()},
        stance=np.r_[still, body.stance],
        twists=tuple(replace(twist, bone=twist.bone + 1) for twist in body.twists),
    )
    played = play(document(f"2s flow; travel: 0 1; {FEET}"), rooted)
    assert played.skin(60)[-1, 2] == pytest.approx(1.1, abs=0.03)


@pytest.mark.parametrize(("name", "example"), [("female", "touch-toes"), ("kenney", "standing-quad-stretch")])
def test_a_touch_that_presses_the_body_on_itself_takes_hold_without_a_pop(shared, name, example):
    character = pw.load_character(shared / "characters" / "rigged" / f"{name}.glb")
    played = play((shared / "posecode" / "examples" / f"{example}.posecode").read_text(), character)
    assert np.degrees(np.abs(np.diff(played.solution.angles, 2, axis=0))).max() < 8


def test_hips_that_have_rolled_astray_ease_home_at_the_end_of_a_loop(shared):
    character = pw.load_character(shared / "characters" / "bare" / "sintel.glb")
    played = play((shared / "posecode" / "examples" / "glute-bridge.posecode").read_text(), character)
    assert np.abs(np.diff(played.at("pelvis")[played.keys[-2] :], 2, axis=0)).max() < 0.004


@pytest.mark.parametrize("name", ["female", "kenney"])  # One's toes would catch coming down, the other's going up.
def test_a_foot_does_not_catch_on_the_edge_of_a_box(shared, name):
    character = pw.load_character(shared / "characters" / "rigged" / f"{name}.glb")
    played = play((shared / "posecode" / "examples" / "step-up.posecode").read_text(), character)
    jolt = np.degrees(np.abs(np.diff(played.solution.angles, 2, axis=0))).max()
    assert jolt < 12
