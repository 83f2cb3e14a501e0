import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image

import posewright as pw
from posewright.formats.glb import encode_glb
from tests.apps.command import run
from tests.gates.defects import moving, wearing
from tests.gates.test_overlap_gates import ARM_IN_AT_A_QUARTER
from tests.gates.test_rig_gates import pouch, sword
from tests.gates.test_shape_gates import sleeved

EXPECTATIONS = """version = 1
[joints]
knee_left = [0.1, 0.5, 0.0]

[[region]]
part = "Thing"
rigid = "pelvis"
reason = "worn on the belt"

[[allow]]
pair = ["Thing", "arm_left"]
reason = "the hand brushes it"
"""


def test_the_mannequin_walks_through_every_gate():
    report = pw.gate("mannequin", "gait:walk")
    assert [fault.message for verdict in report.verdicts for fault in verdict.faults] == []
    assert len(report.closing.frames) == report.frame_count
    assert all(verdict.unseen for verdict in report.verdicts)


def test_without_a_motion_the_gates_that_need_one_do_not_claim_a_pass():
    report = pw.gate()
    assert {report[gate].status for gate in ("self_intersection", "sliding", "floor", "wrap", "joint_volume")} == {
        "skip"
    }


def test_the_page_draws_each_finding_with_its_mark_and_loads_nothing(tmp_path):
    body = wearing(pouch("hip_left", "<i>Pouch"), body=sleeved([-0.03, 0.03]))
    report = pw.gate(body, moving(body, ARM_IN_AT_A_QUARTER).clip, phases=[0, 0.25], allow=["head,trunk,a reason"])
    report.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    _, *pictures = re.findall(r'src="data:image/jpeg;base64,([^"]+)"', page)
    assert len(pictures) == sum(len(verdict.faults) for verdict in report.verdicts) >= 3
    for picture in pictures:
        red, green, _ = np.asarray(Image.open(io.BytesIO(base64.b64decode(picture))), int).T
        assert np.count_nonzero((red > 190) & (green < 60)) > 200
    assert not re.search(r'<i>|<script|(src|href)="(?!data:|#)', page)
    for words in ("fault of the surface", "surface topology", "a reason", "0.25 (frame 2)", "The other 7 frames"):
        assert words in page


def test_the_command_fails_a_bad_rig_and_passes_its_twin(tmp_path):
    (tmp_path / "expect.toml").write_text(EXPECTATIONS)
    for name, joint in (("bad", "hip_left"), ("good", "pelvis")):
        (tmp_path / f"{name}.glb").write_bytes(encode_glb(wearing(pouch(joint, "Thing"))))
    bad = run(
        tmp_path, "gate", "bad.glb", "--motion", "gait:walk", "--phases", "0,0.25", "--expect", "expect.toml", "--json"
    )
    data = json.loads(bad.stdout)
    assert (bad.returncode, data["gates"]["regions"]["faults"][0]["subject"]) == (1, "Thing")
    assert data["allowed_pairs"] == [{"first": "Thing", "second": "arm_left", "reason": "the hand brushes it"}]
    assert data["steps"][1]["measured"][1].endswith("bad.glb --motion gait:walk --expect expect.toml --phases 0,0.25")
    assert len(data["phases"]["gated"]) == 2
    good = run(tmp_path, "gate", "good.glb", "--expect", "expect.toml", "--report", "good.md")
    assert good.returncode == 0
    assert "| Thing | 96 | pelvis | pelvis 100% |" in (tmp_path / "good.md").read_text()
    assert run(tmp_path, "gate", "good.glb", "--phases", "25").returncode == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"allow": ["Swrd,trunk"]}, 'did you mean "Sword"'),
        ({"allow": ["Sword"]}, "two parts or limbs"),
        ({"phases": [0.5]}, "name one"),
        ({"phases": [float("nan")]}, "from 0 to 1"),
    ],
)
def test_a_bad_option_is_refused_with_the_way_out(options, words):
    with pytest.raises(pw.PosewrightError, match=words):
        pw.gate(wearing(sword("wrist_right")), **options)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "version = 1"),
        ('"pelvis"', '"pelvs"', 'did you mean "pelvis"'),
        ("rigid =", "rigd =", "unknown field `rigd`"),
        ('part = "Thing"', 'colour = "red"', "six hex digits"),
        ('rigid = "pelvis"', "share = [5, 2]", "least and greatest"),
        ('rigid = "pelvis"', "rigid = pelvis", "line 7"),
    ],
)
def test_a_bad_expectations_file_is_refused_with_its_cause(tmp_path, old, new, words):
    (tmp_path / "expect.toml").write_text(EXPECTATIONS.replace(old, new))
    with pytest.raises(pw.PosewrightError, match=words):
        pw.gate(expect=tmp_path / "expect.toml")


@pytest.mark.parametrize("name", ["female", "kenney", "knight", "sintel"])
def test_an_artists_rig_is_not_buried_in_findings(shared, name):
    body = pw.load_character(shared / "characters" / "rigged" / f"{name}.glb")
    clip = moving(body, frames=2).clip
    clip.offsets[:], clip.rotations[:] = body.skeleton.offsets, body.skeleton.rotations
    still = pw.gate(body, clip)
    assert still["self_intersection"].readings == still["penetration"].readings == ()
    assert {still[gate].status for gate in ("payload", "rest_pose", "joint_loops", "chirality", "turntable")} == {
        "pass"
    }
    walking = pw.gate(body, "gait:walk", phases=[0, 0.25, 0.5, 0.75])
    assert sum(len(verdict.faults) for verdict in walking.verdicts) <= 8


def test_a_bare_meshs_report_has_its_bones_before_and_after_the_allow_list(shared):
    closing = pw.gate(shared / "characters" / "bare" / "knight.glb").closing
    rigid = [region for region in closing.dominance if region.allowed in (("wrist_left",), ("wrist_right",), ("head",))]
    assert all(region.after == {region.allowed[0]: 100} for region in rigid)
    assert any(region.before != region.after for region in rigid)
