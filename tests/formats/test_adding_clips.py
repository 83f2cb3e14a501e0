"""Several clips in one GLB, and clips added to an earlier export."""

from dataclasses import replace

import numpy as np
import pytest

from posewright.core.props import Block, Prop
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_animation, read_model
from tests.formats.samples import character_of, puppet, rigged_document, save, unpack, wiggle

BOX, WALL = (Prop(kind, (Block((0, 0, 0), (1, 1, 1)),)) for kind in ("box", "wall"))


def still(skeleton, frames=5, **fields):
    moving = wiggle(skeleton, frames, **fields)
    return replace(moving, offsets=moving.offsets[[0] * frames], rotations=moving.rotations[[0] * frames])


@pytest.fixture
def added(tmp_path, validate_glb):
    """A function from a GLB, and makers of clips from its skeleton, to the GLB with those clips."""

    def add(data, *makers):
        character = character_of(read_model(save(tmp_path, data)), own_rig=True)
        written = encode_glb(character, [make(character.skeleton) for make in makers])
        assert validate_glb(written, warnings=True) == []
        return written

    return add


@pytest.fixture
def props_shown(shared, tmp_path):
    """A function from a GLB to the props that each of its animations shows, by the reference reader."""
    from glbread import Glb

    def shown(data):
        glb = Glb(save(tmp_path, data, "shown.glb"))
        props, found = [part for part in glb.parts() if not part.skinned], {}
        for index, animation in enumerate(glb.json["animations"]):
            world = glb.world(glb.tracks(index), np.array([0.1]))[0]
            found[animation["name"]] = [part.name for part in props if np.ptp(part.posed(world)) > 0]
        return found

    return shown


def artists(document):
    for animation in document.all("animations"):
        del animation["extras"]
    return document


def names(data):
    return [animation["name"] for animation in unpack(data).all("animations")]


def test_a_name_that_the_user_gives_means_the_new_motion_and_the_file_does_not_grow(added, tmp_path):
    once = added(rigged_document(), lambda bones: wiggle(bones, 9, "wave", named=True, props=(BOX,)))
    again = added(once, lambda bones: wiggle(bones, 9, "wave", named=True, props=(BOX,)))
    other = added(again, lambda bones: wiggle(bones, 4, "wave", named=True))
    assert names(other) == ["wave"] and read_animation(save(tmp_path, other), "wave").frame_count == 4
    assert abs(len(again) - len(once)) < 100 and b'"prop"' not in other


def test_an_artists_animation_gives_up_its_name_but_is_kept(added, tmp_path):
    data = added(artists(rigged_document(clips=1)), lambda bones: wiggle(bones, 4, "old", named=True))
    assert [read_animation(save(tmp_path, data), name).frame_count for name in ("old", "old_2")] == [4, 31]


def test_a_name_that_the_user_did_not_give_replaces_nothing(added):
    makers = [lambda bones, named=named: wiggle(bones, name="new", named=named) for named in (False, True, True)]
    data = added(rigged_document(clips=1), lambda bones: wiggle(bones, name="old"), *makers)
    assert names(data) == ["old_2", "new_2", "new_3", "new", "old"]


def test_an_earlier_export_gains_the_tracks_of_a_later_one_and_plays_as_before(added, tmp_path):
    first = added(rigged_document(), lambda bones: still(bones, name="first"))
    both = added(first, wiggle)
    new, old = ({str(channel["target"]) for channel in each["channels"]} for each in unpack(both).all("animations"))
    assert new == old and len(new) == 5
    before, after = (read_animation(save(tmp_path, data), "first") for data in (first, both))
    assert after.rotations == pytest.approx(before.rotations, abs=1e-6)


def test_a_clip_undoes_the_scale_of_an_artists_animation_which_is_left_as_it_is(added):
    document = artists(rigged_document(clips=1))
    document.json["animations"][0]["channels"][0]["target"] = {"node": 2, "path": "scale"}
    new, old = unpack(added(document, lambda bones: wiggle(bones, props=(BOX,)))).all("animations")
    assert {"node": 2, "path": "scale"} in [channel["target"] for channel in new["channels"]]
    assert old["channels"] == document.json["animations"][0]["channels"]


def test_a_prop_shows_only_in_its_own_animations(added, props_shown):
    bones = puppet().skeleton
    data = encode_glb(puppet(), [wiggle(bones, name="step", props=(BOX,)), wiggle(bones, name="squat")])
    assert props_shown(data) == {"step": ["box"], "squat": []}
    data = added(data, lambda bones: wiggle(bones, name="lean", props=(WALL,)))
    assert props_shown(data) == {"lean": ["wall"], "step": ["box"], "squat": []}


@pytest.mark.parametrize("through", [lambda document: document, artists])
def test_the_prop_of_a_lone_animation_stands_still_until_another_is_added(added, props_shown, through):
    document = through(unpack(encode_glb(puppet(), [wiggle(puppet().skeleton, name="step", props=(BOX,))])))
    assert "scale" not in document.all("nodes")[-1]
    assert props_shown(added(document, wiggle)) == {"wiggle": [], "step": ["box"]}
