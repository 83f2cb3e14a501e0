from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import posewright as pw
from posewright.core.humanoid import INDEX
from posewright.formats.glb import encode_glb
from posewright.gates.motion.gait_direction import gait_direction
from posewright.gates.motion.sliding import sliding
from posewright.gates.motion.wrap import wrap
from tests.gates.defects import X, moving, rise


@cache
def walk():
    return pw.animate("gait:walk").subject


def stepping(hip, knee, speed):
    """The solved walk's legs, each joint's angle times a sign, played as it is."""
    angles = np.degrees(walk().solution.angles[..., X])
    signs = {f"{joint}_{side}": sign for joint, sign in (("hip", hip), ("knee", knee)) for side in ("left", "right")}
    turns = [(joint, X, sign * angles[:, INDEX[joint]]) for joint, sign in signs.items()]
    root = np.outer(np.linspace(0, speed, len(angles)), (0, 0, 1))
    return moving(turns=turns, frames=len(angles), root=root, loops=not speed)


@pytest.mark.parametrize("speed", [0, 1.4])
def test_a_gait_with_reversed_signs_is_caught_on_the_spot_and_travelling(speed):
    faults = gait_direction(stepping(-1, -1, speed)).faults
    assert faults[0].amount > 90
    assert [fault.subject for fault in faults[1:]] == ["knee_left", "knee_right"]
    assert gait_direction(stepping(1, 1, speed)).status == "pass"


def test_a_moonwalk_is_caught_and_an_honest_backward_walk_is_not():
    (fault,) = gait_direction(stepping(1, 1, -1.4)).faults
    assert "lifted foot goes backwards" in fault.message
    verdict = gait_direction(pw.animate("gait:backward").subject)
    assert (verdict.status, verdict.readings[0].subject[:4]) == ("pass", "foot")


def test_a_cycle_that_ends_elsewhere_pops():
    (fault, *_) = wrap(moving(turns=[("elbow_left", X, -np.linspace(0, 10, 9))], loops=True)).faults
    assert (fault.subject, fault.frame) == ("hand_left", 8)
    assert 5 < fault.amount < 9
    assert wrap(moving(turns=[("elbow_left", X, -10 * rise())], loops=True)).status == "pass"


def test_a_cycle_that_joins_with_a_kink_pops():
    bounce = np.sin(np.linspace(0, np.pi, 31))
    (fault,) = wrap(moving(turns=[("shoulder_left", X, -60 * bounce)], frames=31, loops=True)).faults
    assert "changes its step" in fault.message
    assert wrap(moving(turns=[("shoulder_left", X, -60 * bounce**2)], frames=31, loops=True)).status == "pass"


def test_a_cycle_that_travels_round_a_bend_joins_itself():
    subject = pw.animate("gait:walk", radius=2).subject
    assert wrap(subject).status == "pass"
    assert wrap(replace(subject, intent=None)).status == "skip"


@pytest.mark.parametrize(("cm_a_second", "status"), [(3, "fail"), (0.5, "pass")])
def test_a_long_clip_slides_by_its_worst_second(cm_a_second, status):
    verdict = sliding(moving(frames=151, root=np.outer(np.arange(151) / 30, (0, 0, cm_a_second / 100))))
    assert (verdict.status, verdict.worst) == (status, pytest.approx(cm_a_second, rel=0.01))


def test_a_walk_on_the_spot_that_rocks_far_to_the_sides_is_judged_along_its_facing():
    for sign, status in ((1, "pass"), (-1, "fail")):
        subject = stepping(sign, sign, 0)
        subject.clip.offsets[:, 0, 0] += 0.15 * np.sin(np.linspace(0, 2 * np.pi, subject.clip.frame_count))
        verdict = gait_direction(subject)
        assert (verdict.severity(verdict.readings[0]), verdict.readings[0].subject[:4]) == (status, "foot")


@pytest.mark.parametrize("gait", ["gait:walk", "gait:run"])
@pytest.mark.parametrize(("sway", "status"), [(0.0, "pass"), (0.03, "fail")])
def test_a_files_own_cycle_is_gated_as_it_is_and_on_a_moving_floor(tmp_path, gait, sway, status):
    motion = pw.animate(gait, in_place=True)
    clip = motion.clip
    clip.offsets[:, 0, 0] += sway * np.sin(np.linspace(0, 2 * np.pi, clip.frame_count))
    (path := tmp_path / "hero.glb").write_bytes(encode_glb(motion.character, [clip]))
    report = pw.gate(path, f"{path}#{clip.name}", phases=[0])
    assert (report["sliding"].status, report["wrap"].status, report["gait"].status) == (status, "pass", "pass")
    assert "on the spot" in report["sliding"].unseen


@pytest.mark.parametrize("gait", ["walk", "jog"])
def test_long_feet_on_short_legs_step_soundly_on_the_spot(shared, tmp_path, gait):
    pw.animate(f"gait:{gait}", shared / "characters/bare/mage.glb", in_place=True).save(path := tmp_path / "a.glb")
    report = pw.gate(path, f"{path}#{gait}", phases=[0])
    assert (report["sliding"].status, report["gait"].status) == ("pass", "pass")
    assert report["gait"].readings[0].subject.startswith("foot")
