from dataclasses import replace

import numpy as np
import pytest

from posewright.bodies.mannequin import mannequin
from posewright.core.clip import Marker
from posewright.core.errors import PosewrightError
from posewright.core.prop_mesh import prop_part
from posewright.core.props import Block, Prop, Rod
from posewright.formats.glb import encode_glb
from tests.formats.samples import puppet, surface, unpack, wiggle

BAR = Prop("bar", (Block((0, 0, 0), (1, 0.1, 0.5)),), (Rod((0, 2, 0), (1, 2, 1), 0.1),))


def test_rounding_noise_does_not_reach_the_file():
    character = puppet((-1, 0, 1, 0))
    clip = wiggle(character.skeleton, 5)
    clip = replace(clip, rotations=clip.rotations * [1, 0, 1, 1])
    noisy = replace(clip, rotations=clip.rotations - [0, 1e-17, 0, 0])
    assert encode_glb(character, [noisy]) == encode_glb(character, [clip])


@pytest.mark.parametrize("frames", [(), (1,), (31,), (31, 2, 31)])
@pytest.mark.parametrize("parents", [(-1, 0, 1, 0), (-1, 0, -1, 2)])
def test_any_number_of_clips_and_roots_passes_the_validator(validate_glb, frames, parents):
    character = puppet(parents)
    clips = [wiggle(character.skeleton, count, props=(BAR,)) for count in frames]
    data = encode_glb(character, clips)
    assert validate_glb(data, warnings=True) == []
    assert len({animation["name"] for animation in unpack(data).all("animations")}) == len(frames)
    assert data == encode_glb(character, clips)


def test_mannequin_passes_the_validator(validate_glb):
    assert validate_glb(encode_glb(mannequin(), [wiggle(mannequin().skeleton)]), warnings=True) == []


def test_validator_finds_a_fault(validate_glb):
    document = unpack(encode_glb(puppet(), []))
    document.json["nodes"][0]["rotation"] = [0, 0, 0, 0.5]
    assert "ROTATION_NON_UNIT" in validate_glb(document.to_glb())[0]


def test_file_plays_as_the_clip_does(played):
    character = puppet()
    clip = wiggle(character.skeleton)
    for frame in (0, 13, 30):
        assert played(encode_glb(character, [clip]), frame / 30) == pytest.approx(
            surface(character, clip, frame), abs=1e-5
        )


def test_cues_are_kept_as_text_and_props_are_not_skinned():
    character = puppet()
    marker = Marker("Plié", 0.0, 1.0, 'say "</script>" 你好', 7)
    document = unpack(encode_glb(character, [wiggle(character.skeleton, markers=(marker,), props=(BAR,))]))
    extras = document.json["animations"][0]["extras"]["posewright"]
    assert (extras["version"], [Marker(**fields) for fields in extras["markers"]]) == (1, [marker])
    assert [node["name"] for node in document.all("nodes") if "mesh" in node and "skin" not in node] == ["bar"]


def test_still_tracks_are_short_and_are_written_only_where_another_clip_moves_them():
    character = puppet()
    moving = wiggle(character.skeleton)
    still = replace(moving, offsets=moving.offsets[[0] * 90], rotations=moving.rotations[[0] * 90])
    document = unpack(encode_glb(character, [moving, still]))
    first, second = document.all("animations")
    assert len(first["channels"]) == len(second["channels"]) == 5
    assert {document.json["accessors"][sampler["output"]]["count"] for sampler in second["samplers"]} == {2}
    assert document.json["accessors"][second["samplers"][0]["input"]]["max"] == pytest.approx([89 / 30])


def test_motion_with_nan_is_not_written():
    clip = wiggle(puppet().skeleton)
    clip.offsets[3, 0] = np.nan
    with pytest.raises(PosewrightError, match="not finite"):
        encode_glb(puppet(), [clip])


def test_prop_is_closed_and_faces_outwards():
    part = prop_part(BAR)
    a, b, c = part.positions[part.faces.T]
    assert (a * np.cross(b, c)).sum() / 6 == pytest.approx(0.05 + np.pi * 0.01 * 2**0.5, rel=0.015)
    assert np.cross(b - a, c - a).sum(axis=0) == pytest.approx([0, 0, 0], abs=1e-12)
