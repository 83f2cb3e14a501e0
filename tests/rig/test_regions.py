"""The regions file: reading it, writing it, and what it does to a rig."""

import re
from functools import cache

import numpy as np
import pytest

from posewright.core.errors import PosewrightError
from posewright.rig.bare import rig_bare
from posewright.rig.mesh.regions import Region, Regions, parse_regions, read_regions, regions_text
from tests.rig import figures

V1 = "version = 1\n"
SWORD = figures.tube('Odd "name"\\\n\x7f剣', (-0.78, 1.42, -0.1), (-0.78, 1.42, 0.8), [0.02], 4)


@cache
def doll():
    figure = figures.doll().wearing(SWORD)
    return figure, rig_bare(figure.parts, "doll")


def rig_with(text):
    return rig_bare(doll()[0].parts, "doll", parse_regions(V1 + text))


def test_saved_regions_make_the_same_rig():
    figure, first = doll()
    again = rig_bare(figure.parts, "doll", parse_regions(first.regions_text()))
    assert again.regions == first.regions
    for before, after in zip(first.character.parts, again.character.parts, strict=True):
        np.testing.assert_array_equal(after.bones, before.bones)
        np.testing.assert_allclose(after.weights, before.weights)


def test_the_suggested_joints_can_be_switched_on_without_moving_anything():
    figure, first = doll()
    regions = parse_regions(re.sub(r"^# (\w+ = )", r"\1", first.regions_text(), flags=re.MULTILINE))
    assert len(regions.joints) == len(first.character.bones)
    places = rig_bare(figure.parts, "doll", regions).character.skeleton.world()[0]
    np.testing.assert_allclose(places, first.character.skeleton.world()[0], atol=1e-3)


def test_a_joint_placed_by_hand_goes_there_and_takes_its_weights_along():
    rigging = rig_with("[joints]\nknee_left = [0.09, 0.3, 0]")
    character = rigging.character
    knee = rigging.similarity.undo(character.skeleton.world()[0][character.bones["knee_left"]])
    np.testing.assert_allclose(knee, [0.09, 0.3, 0], atol=1e-9)
    shin = next(part for part in character.parts if part.name == "Shin_left")
    assert (shin.bones[shin.positions[:, 1] > 0.4, 0] == character.bones["hip_left"]).all()
    assert next(joint.source for joint in rigging.findings.joints if joint.name == "knee_left") == "placed by hand"


def test_an_allow_list_overrides_the_proposal():
    character = rig_with('[[region]]\npart = "Head"\nbones = ["chest", "hand_left"]').character
    head = next(part for part in character.parts if part.name == "Head")
    assert set(head.bones[head.weights > 0]) <= {character.bones["chest"], character.bones["wrist_left"]}
    np.testing.assert_allclose(head.weights.sum(1), 1)


def test_facing_can_be_given():
    assert rig_with('facing = "-z"').similarity.rotation[2] == pytest.approx([0, 0, -1])


def test_joints_placed_by_hand_rig_a_shape_that_shows_none():
    pillar = [figures.tube("pillar", (0, 0, 0), (0, 1.8, 0), [0.3], rings=30, depth=0.5)]
    heights = {"shoulder": 1.45, "elbow": 1.2, "wrist": 0.95, "hip": 0.9, "knee": 0.5, "ankle": 0.1}
    joints = {
        f"{joint}_{side}": (sign * (0.25 if y > 0.9 else 0.1), y, 0.0)
        for joint, y in heights.items()
        for side, sign in figures.SIDES.items()
    }
    character = rig_bare(pillar, "pillar", Regions(joints=joints, up="+Y", facing="+Z")).character
    assert {character.bones[joint] for joint in ("head", "elbow_left", "knee_right")} <= set(
        character.parts[0].bones[:, 0]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_any_editor_read_alike(tmp_path, encoding):
    regions = Regions((Region(SWORD.name, ("wrist_right",), (0, 2), True),), {"head": (0.0, 1.5, 0.0)}, "+Z", "-Y")
    path = tmp_path / "regions.toml"
    path.write_bytes(regions_text(regions).replace("\n", "\r\n").encode(encoding))
    assert read_regions(path) == regions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'must be "version = 1"'),
        ("version = 2", "reads version 1"),
        (V1 + "up = ", "line 2|end of document"),
        pytest.param(V1 + "up = " + "9" * 5000, "number too long", id="long number"),
        (V1 + "colour = 3", "unknown field `colour`"),
        (V1 + 'up = "Y"\nfacing = "-Y"', "different axes"),
        (V1 + "[joints]\nleft_knee_ = [0, 0, 0]", 'no joint "left_knee_"'),
        (V1 + "[joints]\nknee_left = [0, nan, 0]", "three finite numbers"),
        (V1 + "[joints]\nknee_left = [9, 50, 0]", "outside the mesh"),
        (V1 + "[joints]\nindex1_left = [0.8, 1.42, 0]", "no finger"),
        (V1 + '[[region]]\npart = "Head"\nbones = ["pelvs"]', 'did you mean "pelvis"'),
        (V1 + '[[region]]\npart = "Head"\nbones = []', "allows no bone"),
        (V1 + '[[region]]\npart = "Head"\nheld = true', "needs one bone"),
        (V1 + '[[region]]\npart = "Head"\nrigid = "thumb1_left"', "does not have"),
        (V1 + '[[region]]\npart = "Haed"', 'did you mean "Head"'),
        (V1 + '[[region]]\npart = "Head"\npieces = [3]', "run from 0 to 0"),
    ],
)
def test_mistakes_are_refused_with_the_way_out(text, message):
    with pytest.raises(PosewrightError, match=message):
        rig_bare(doll()[0].parts, "doll", parse_regions(text))
