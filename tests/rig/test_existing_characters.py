from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from posewright import PosewrightError
from posewright.formats.model import read_model
from posewright.rig.mapping import BoneMap, character_from_rig
from tests.rig.skeletons import moved

UNREAL = "pelvis head upperarm_l lowerarm_l hand_l thigh_l calf_l foot_l ball_l"
ARTISTS = {
    "female": UNREAL,
    "sintel": UNREAL,
    "kenney": "Hips Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot LeftToes",
    "knight": "hips head upperarm.l lowerarm.l wrist.l upperleg.l lowerleg.l foot.l toes.l",
}
CHECKED = ["pelvis", "head", *(f"{j}_left" for j in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe"))]


@pytest.fixture(scope="module")
def artists(shared):
    return cache(lambda name: read_model(shared / "characters" / "rigged" / f"{name}.glb"))


@pytest.mark.parametrize("name", ARTISTS)
def test_an_artists_rig_stands_with_its_limbs_straight_down(artists, name):
    body = character_from_rig(artists(name))
    assert [body.skeleton.names[body.bones[joint]] for joint in CHECKED] == ARTISTS[name].split()
    at = body.skeleton.world(turns=body.stance)[0]
    for side in ("left", "right"):
        for top, end in (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "ankle")):
            x, y, z = at[body.bones[f"{end}_{side}"]] - at[body.bones[f"{top}_{side}"]]
            assert y < 0
            assert np.hypot(x, z) < 1e-4


@pytest.mark.parametrize("name", ARTISTS)
def test_a_turned_scaled_nameless_copy_becomes_the_same_character(artists, name):
    model, turn = artists(name), Rotation.from_euler("yx", [180, 90], degrees=True)
    skeleton = replace(moved(model.skeleton, turn, 100), names=tuple(map(str, range(len(model.skeleton.names)))))
    parts = tuple(replace(part, name="mesh", positions=100 * turn.apply(part.positions)) for part in model.parts)
    copy, body = character_from_rig(replace(model, skeleton=skeleton, parts=parts)), character_from_rig(model)
    assert copy.bones == body.bones
    assert [part.held for part in copy.parts] == [part.held for part in body.parts]
    assert copy.parts[0].positions == pytest.approx(body.parts[0].positions, abs=1e-6)
    assert copy.skeleton.world(turns=copy.stance)[0] == pytest.approx(
        body.skeleton.world(turns=body.stance)[0], abs=1e-6
    )


def test_swords_and_shields_are_held_unless_the_bone_map_says_otherwise(artists):
    knight = artists("knight")
    for part in character_from_rig(knight).parts:
        assert part.held == ("Sword" in part.name or "Shield" in part.name)
    listed = character_from_rig(knight, BoneMap(held=("Knight_Cape",)))
    assert [part.name for part in listed.parts if part.held] == ["Knight_Cape"]
    with pytest.raises(PosewrightError, match='did you mean "Knight_Cape"'):
        character_from_rig(knight, BoneMap(held=("Knight_Cap",)))
