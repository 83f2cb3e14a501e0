import io
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

import posewright as pw
from posewright.core.errors import PosewrightError
from posewright.formats import ufbx_process
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.accessors import floats
from posewright.formats.model import read_animation, read_model
from posewright.formats.side_files import ModelFiles
from posewright.formats.side_names import portable_side_files
from tests.formats.fbx_text import fbx_text
from tests.formats.samples import character_of, puppet, save, surface, wiggle

PUPPET = puppet()
WIGGLE = wiggle(PUPPET.skeleton, name="Armature|Wiggle")


def picture(kind):
    Image.new("RGB", (2, 2), (9, 99, 199)).save(encoded := io.BytesIO(), kind)
    return encoded.getvalue()


def gap(points, others):
    return max(KDTree(points).query(others)[0].max(), KDTree(others).query(points)[0].max())


def skin(model):
    return np.concatenate([part.positions for part in model.parts])


@pytest.mark.parametrize(("z_up", "encoding"), [(False, "utf-8"), (True, "utf-16")])
def test_a_text_file_saved_mid_take_reads_in_metres_at_its_bind_pose_and_plays(
    tmp_path, validate_glb, played, z_up, encoding
):
    text = fbx_text(PUPPET, [WIGGLE], saved_at=9, z_up=z_up).decode().replace("\n", "\r\n")
    model = read_model(path := save(tmp_path, text.encode(encoding), "puppet.FBX"))
    assert gap(skin(model), skin(PUPPET)) < 1e-5
    assert [each.name for each in model.facts.animations] == ["Armature|Wiggle"]
    clip = read_animation(path, "wiggle")
    assert clip.frame_count == 31 and read_animation(path).name == "puppet"
    assert gap(surface(model, clip, 20), surface(PUPPET, WIGGLE, 20)) < 1e-4
    written = encode_glb(character_of(model, own_rig=True))
    assert validate_glb(written, warnings=True) == []
    assert gap(played(written, 20 / 30), surface(PUPPET, WIGGLE, 20)) < 1e-4


def test_a_take_with_no_skin_rests_on_its_pre_rotations_and_not_on_the_frame_that_was_saved(tmp_path):
    turning = replace(WIGGLE, offsets=np.broadcast_to(PUPPET.skeleton.offsets, WIGGLE.offsets.shape))
    rest = read_animation(save(tmp_path, fbx_text(PUPPET, [turning], saved_at=9, with_mesh=False), "a.fbx")).skeleton
    assert gap(rest.world()[0], PUPPET.skeleton.world()[0]) < 1e-5


def test_a_blend_shape_keeps_its_name_its_offsets_and_its_keys(tmp_path):
    model = read_model(save(tmp_path, fbx_text(PUPPET, [WIGGLE], z_up=True, morph=np.array([0, 0.1, 0])), "a.fbx"))
    document = model.source
    (target,) = document.primitives()[0]["targets"]
    assert floats(document, target["POSITION"], "", 3).sum(axis=0) == pytest.approx([0, 0.1, 0], abs=1e-6)
    (take,) = document.all("animations")
    (keys,) = (take["samplers"][each["sampler"]] for each in take["channels"] if each["target"]["path"] == "weights")
    assert (model.facts.morph_targets, floats(document, keys["output"], "", 1).tolist()) == (("Smile",), [[0], [1]])


def test_an_embedded_texture_is_kept_once_as_it_came_and_is_no_side_file(tmp_path):
    path = save(tmp_path, fbx_text(PUPPET, image="skin.jpg", embedded=picture("JPEG")), "a.fbx")
    model = read_model(path)
    assert encode_glb(character_of(model, own_rig=True)).count(picture("JPEG")) == 1
    assert all(part.texture is not None for part in model.parts) and model.files == (path,)


def test_a_texture_from_another_machine_is_found_in_the_usual_folder_and_travels_with_the_model(tmp_path):
    path = save(tmp_path, fbx_text(PUPPET, image="..\\..\\art\\my skin.tga"), "a.fbx")
    assert "does not exist" in read_model(path).facts.notes[0]
    (tmp_path / "a.fbm").mkdir()
    save(tmp_path / "a.fbm", picture("TGA"), "my skin.tga")
    assert read_model(path).parts[0].texture[0, 0].tolist() == [9, 99, 199, 255]
    assert list(portable_side_files(ModelFiles(path))) == ["a.fbm/my skin.tga"]


def test_a_texture_outside_the_models_folder_is_not_taken(tmp_path):
    save(tmp_path, picture("PNG"), "private.png")
    (tmp_path / "download").mkdir()
    with pytest.raises(PosewrightError, match="outside its own folder"):
        read_model(save(tmp_path / "download", fbx_text(PUPPET, image="../private.png"), "a.fbx"))


def test_a_binary_character_is_the_same_as_its_gltf_twin(shared):
    ours = pw.load_character(shared / "cases/characters/kenney-from-blender.fbx")
    twin = pw.load_character(shared / "characters/rigged/kenney.glb")
    assert gap(skin(ours), skin(twin)) < 1e-4
    assert [ours.skeleton.names[bone] for bone in ours.bones.values()] == [
        twin.skeleton.names[bone] for bone in twin.bones.values()
    ]


def test_a_take_with_no_mesh_is_probed_and_played_as_a_clip(shared):
    path = shared / "cases/clips/cmu-91-48.fbx"
    found = pw.probe(path)
    assert (found["kind"], found["frames"], found["joints"]["knee_left"]) == ("clip", 111, "lShin")
    assert pw.animate(f"{path}#91_48", "soma").report.passed


@pytest.mark.parametrize(
    ("program", "cause"),
    [("import os; os.abort()", "library that reads FBX files crashed"), ("while True: pass", "took over")],
)
def test_a_crash_or_a_hang_of_the_library_is_our_own_error(tmp_path, monkeypatch, program, cause):
    monkeypatch.setattr(ufbx_process, "COMMAND", (sys.executable, "-c", program))
    monkeypatch.setattr(ufbx_process, "MAX_READING_SECONDS", 60 if "abort" in program else 0.1)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PosewrightError, match=rf"a\.fbx: .*{cause}"):
        read_model(save(tmp_path, b"; FBX of no sort", "a.fbx"))


def test_a_truncated_file_is_refused(shared, tmp_path):
    data = (shared / "cases/characters/kenney-from-blender.fbx").read_bytes()
    with pytest.raises(PosewrightError, match="truncated"):
        read_model(save(tmp_path, data[: len(data) // 2], "a.fbx"))
