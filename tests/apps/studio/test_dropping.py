"""Files and folders, dragged from outside the browser on to the studio."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

import posewright as pw
from posewright.formats.gltf.vrm import declare_rig
from posewright.formats.model import read_model
from tests.apps.studio.characters import (
    NOD,
    bare_glb,
    exported_motion,
    exported_rig,
    obj_files,
    rigged_glb,
    settled,
    write_files,
)
from tests.apps.studio.using import answer_dialog, drop_paths, expect_refusal, go_to
from tests.formats.fbx_text import fbx_text
from tests.formats.samples import unpack

VRM_VERSIONS = ["VRM", "VRMC_vrm"]
TEXTURED = re.compile(r"[1-9]\d* texture")


@pytest.fixture
def bench(page):
    go_to(page, "Character")
    expect(page.get_by_text("Drop in a character")).to_be_visible()
    return page


def probe(page):
    return page.get_by_role("region", name="Probe")


def texture_colour(page, folder):
    (folder / "exported.glb").write_bytes(exported_rig(page))
    return tuple(read_model(folder / "exported.glb").parts[0].texture[0, 0, :3])


def test_an_obj_takes_its_material_and_texture_when_they_come_later(bench, console_errors, tmp_path):
    mesh, material, texture = write_files(tmp_path, obj_files("red"))
    missing = bench.get_by_role("region", name="Missing files")
    drop_paths(bench, mesh)
    expect(missing).to_contain_text("doll.mtl")
    expect(probe(bench)).to_contain_text("0 textures")
    drop_paths(bench, material)
    expect(missing).to_contain_text("maps/skin.png")
    drop_paths(bench, texture)
    expect(probe(bench)).to_contain_text(TEXTURED)
    expect(missing).to_be_hidden()
    assert texture_colour(bench, tmp_path) == (255, 0, 0)

    texture.write_bytes(obj_files("blue")["maps/skin.png"])
    drop_paths(bench, texture)
    answer_dialog(bench, "Replace")
    expect(bench.get_by_text("Copied maps/skin.png")).to_be_visible()
    assert texture_colour(bench, tmp_path) == (0, 0, 255)
    expect_refusal(console_errors, 409)


def test_a_folder_and_a_zip_keep_their_subfolders_and_nothing_stops_them(bench, studio, tmp_path):
    others = {"source/doll.blend": b"BLENDER", "licence.txt": b"CC0", ".git/HEAD": b"main"}
    write_files(tmp_path / "Doll", obj_files() | others)
    drop_paths(bench, tmp_path / "Doll")
    expect(bench.get_by_text("Left out Doll/licence.txt, Doll/source/doll.blend")).to_be_visible()
    expect(probe(bench)).to_contain_text(TEXTURED)
    found = {file.relative_to(studio.folder).as_posix() for file in studio.folder.rglob("*") if file.is_file()}
    assert found == {f"Doll/{name}" for name in obj_files()}

    with zipfile.ZipFile(tmp_path / "poupée.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (obj_files("lime") | {"__MACOSX/._doll.obj": b"fork"}).items():
            archive.writestr(name, data)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "poupée.zip").read_bytes()[:500])
    drop_paths(bench, tmp_path / "cut.zip", tmp_path / "poupée.zip")
    expect(bench.get_by_role("alert")).to_contain_text("cut.zip cannot be unpacked")
    expect(bench.get_by_text("Copied poupée/doll.obj")).to_be_visible()
    settled(bench)
    assert texture_colour(bench, tmp_path) == (0, 255, 0)


def test_each_kind_of_file_is_answered_and_is_used_once_it_can_be(bench, studio, tmp_path):
    pw.animate(NOD).save(tmp_path / "nod.bvh")
    regions = b'version = 1\n[[region]]\npart = "Head"\nrigid = "neck"'
    files = {"photo.png": obj_files()["maps/skin.png"], "hero.blend": b"BLENDER", "hero.glb": bare_glb()}
    write_files(tmp_path, files | {"rules.toml": regions, "prices.csv": b"item,price\nhat,3"})
    for name, answer in [
        ("photo.png", "no open mesh names it"),
        ("hero.blend", "open it in Blender"),
        ("nod.bvh", "will play once you open a mesh"),
    ]:
        drop_paths(bench, tmp_path / name)
        expect(bench.get_by_text(answer)).to_be_visible()
    drop_paths(bench, tmp_path / "hero.glb")
    expect(bench.get_by_role("slider", name="Time")).to_be_visible()
    drop_paths(bench, tmp_path / "rules.toml")
    expect(bench.get_by_role("region", name="Decided")).to_contain_text("Head is rigid on neck")
    drop_paths(bench, tmp_path / "prices.csv")
    expect(bench.get_by_text("prices.csv is a table, and not a Unitree G1 clip")).to_be_visible()
    go_to(bench, "Movement")
    drop_paths(bench, tmp_path / "nod.bvh")
    expect(bench.get_by_text('add the line clip "nod"')).to_be_visible()


def test_an_fbx_character_and_an_fbx_take_that_are_dropped_together_each_find_their_use(bench, tmp_path):
    (tmp_path / "rigged.glb").write_bytes(rigged_glb())
    nod = pw.animate(NOD, tmp_path / "rigged.glb")
    files = {
        "a take.fbx": fbx_text(nod.character, [nod.clip], with_mesh=False),
        "hero.fbx": fbx_text(nod.character, image="C:\\art\\skin.png"),
        "skin.png": obj_files()["maps/skin.png"],
    }
    drop_paths(bench, *write_files(tmp_path, files))
    expect(probe(bench)).to_contain_text(TEXTURED)
    expect(bench.get_by_role("combobox", name="Motion")).to_have_value("a take.fbx")
    expect(bench.get_by_role("slider", name="Time")).to_be_visible()


def test_a_dropped_vrm_plays_on_its_own_rig_and_is_exported_with_its_bone_list(bench, tmp_path):
    (tmp_path / "rigged.glb").write_bytes(rigged_glb())
    body = pw.load_character(tmp_path / "rigged.glb")
    vrm = body.origin.model.source.copy()
    nodes = {node.get("name"): index for index, node in enumerate(vrm.all("nodes"))}
    vrm.json |= {"extensions": {name: {"humanoid": {}} for name in VRM_VERSIONS}, "extensionsUsed": VRM_VERSIONS}
    declare_rig(vrm, {joint: nodes[body.skeleton.names[bone]] for joint, bone in body.bones.items()})
    drop_paths(bench, *write_files(tmp_path, {"avatar.vrm": vrm.to_glb(), "nod.posecode": NOD.encode()}))
    expect(probe(bench)).to_contain_text("VRM")
    expect(bench.get_by_role("region", name="Timeline")).to_contain_text("Nod")
    written = unpack(exported_motion(bench)).json
    assert written["extensions"] == vrm.json["extensions"]
    assert len(written["animations"]) == 3
