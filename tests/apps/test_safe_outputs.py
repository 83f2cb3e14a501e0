"""No command and no `save` destroys an input, a file that the user did not name, or another output."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import posewright as pw
from posewright.bodies.adventurer import adventurer_glb
from posewright.formats.gltf.references import places
from posewright.sources.documents import document_file
from tests.apps.command import run
from tests.formats.samples import unpack
from tests.posecode.documents import document

ROUTE = json.dumps({"version": 1, "seconds": 0.2, "commands": []})


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    walk = pw.animate("gait:walk", "soma", loops=3)
    for name in ("take.bvh", "hero.glb", "take.png"):
        walk.save(folder / name)
    (folder / "bare.glb").write_bytes(adventurer_glb())
    (folder / "link.bvh").symlink_to("take.bvh")
    (folder / "hard.bvh").hardlink_to(folder / "take.bvh")
    (folder / "alias.html").symlink_to("new.html")
    (folder / "m.posecode").write_text(document("knees: flex 20", top='clip "take"'))
    (folder / "regions.toml").write_text("version = 1  # Mine\n")
    for name, seconds in (("r.route.json", "0.2"), ("route.json", "0.2"), ("long.route.json", "700")):
        (folder / name).write_text(ROUTE.replace("0.2", seconds))
    shutil.copy(Path(pw.__file__).parent / "motion/gait/builtin/walk.gait.json", folder / "stroll.json")

    textured = unpack((folder / "hero.glb").read_bytes())
    textured.json["images"] = [{"uri": "skin.png"}]
    (folder / "textured.glb").write_bytes(textured.to_glb())
    (folder / "mesh.obj").write_text("mtllib mesh.mtl\n")
    (folder / "mesh.mtl").write_text("newmtl skin\nmap_Bump -bm 2 skin.png\n")
    Image.new("RGB", (2, 2)).save(folder / "skin.png")

    primitive = json.loads(document_file("example:sit").read_text())
    for depth in range(12):
        for holder, key in places(primitive, "*." * depth + "clip"):
            holder |= {key: "hero.glb#walk", "sample_time_seconds": 0.1, "frame_index": 3}
    (folder / "sit.smart_primitive.json").write_text(json.dumps(primitive))
    scene = json.loads(document_file("example:gym").read_text())
    scene["smart_primitives"] = [scene["smart_primitives"][0] | {"reference": "sit.smart_primitive.json"}]
    (folder / "gym.scene.json").write_text(json.dumps(scene | {"solid_cubes": []}))
    return folder


@pytest.fixture
def folder(originals, tmp_path, monkeypatch):
    shutil.copytree(originals, tmp_path, symlinks=True, dirs_exist_ok=True)
    (tmp_path / "hard.bvh").unlink()
    (tmp_path / "hard.bvh").hardlink_to(tmp_path / "take.bvh")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


READ, TWICE, SUFFIX, LONG = "files that are read", "two outputs", "suffix picks the format", "a movie may last"
REFUSED = {
    "animate hero.glb#walk -o hero.glb": READ,
    "animate walk=hero.glb#walk --to 1 --character hero.glb -o hero.glb": READ,
    "animate take.bvh --from 1 --to 2 -o new.glb -o take.bvh": READ,
    "animate take.bvh -o link.bvh": READ,
    "animate link.bvh -o take.bvh": READ,
    "animate take.bvh -o hard.bvh": READ,
    "animate m.posecode --clips . -o take.bvh": READ,
    "animate stroll.json -o new.glb --report stroll.json": READ,
    "animate textured.glb#walk -o skin.png": READ,
    "animate gait:walk --character textured.glb -o skin.png": READ,
    "animate gait:walk --character mesh.obj -o skin.png": READ,
    "rig bare.glb -o bare.glb": READ,
    "rig hero.glb --replace -o hero.glb": READ,
    "rig bare.glb --regions regions.toml -o regions.toml": READ,
    "gate mannequin --motion stroll.json --report stroll.json": READ,
    "inbetween gait:run take.bvh -o take.bvh": READ,
    "gait fit textured.glb#walk -o new.gait.json --plot skin.png": READ,
    "check --solve example:sit --character textured.glb --picture skin.png": READ,
    "scene run example:gym --route route.json --events route.json -o new.bvh": READ,
    "scene run gym.scene.json --route r.route.json -o hero.glb": READ,
    "scene export gym.scene.json -o sit.smart_primitive.json": READ,
    "scene run example:gym --route r.route.json --events r.route.json -o new.bvh": SUFFIX,
    "scene export sit.smart_primitive.json -o take.bvh": SUFFIX,
    "scene export example:sit -o gym.scene.json": SUFFIX,
    "fmt m.posecode -o hero.glb": SUFFIX,
    "animate example:squat -o new.html --report new.html": TWICE,
    "animate example:squat -o new.html --report alias.html": TWICE,
    "scene run example:gym --route r.route.json -o new.bvh --events new.json --report new.json": TWICE,
    "animate example:squat --loops 400 -o new.glb -o new.mp4": LONG,
    "animate gait:walk --loops 700 -o new.gif": LONG,
    "scene run example:gym --route long.route.json -o new.mp4": LONG,
}


@pytest.mark.parametrize("command", REFUSED)
def test_a_command_that_would_lose_something_is_refused_before_any_work(folder, monkeypatch, command):
    for work in ("animate", "rig_mesh", "gate", "inbetween", "fit_gait", "run_scene"):
        monkeypatch.setitem(vars(pw), work, lambda *_, **__: pytest.fail("the work began"))
    before = contents(folder)
    result = run(folder, *command.split())
    assert result.returncode == 1 and REFUSED[command] in result.stderr
    assert contents(folder) == before


SAVES = {
    "clip": lambda: pw.animate("take.bvh", end=0.5).save("link.bvh"),
    "document's clip": lambda: pw.animate(pw.check("m.posecode"), clips=".", end=0.5).save("take.bvh"),
    "side file": lambda: pw.animate("gait:walk", pw.load_character("textured.glb")).save("skin.png"),
    "several": lambda: pw.save_motions([pw.animate("hero.glb#walk", end=0.5)], "hero.glb"),
    "own source": lambda: pw.animate("hero.glb#walk", "hero.glb", name="walk", end=0.5).save("hero.glb"),
    "report": lambda: pw.animate("stroll.json").save_report("stroll.json"),
    "gate": lambda: pw.gate("soma", "stroll.json", phases=[0]).save("stroll.json"),
    "inbetween": lambda: pw.inbetween("take.bvh", "gait:walk").save("take.bvh"),
    "gait": lambda: pw.fit_gait("textured.glb#walk").save_plot("skin.png"),
    "scene": lambda: pw.run_scene("gym.scene.json", "route.json").save("hero.glb"),
    "events": lambda: pw.run_scene("gym.scene.json", "route.json").save_events("route.json"),
    "rig": lambda: pw.rig_mesh("bare.glb").save("bare.glb"),
    "old rig": lambda: pw.animate("gait:walk", pw.rig_mesh("hero.glb", replace=True).character).save("hero.glb"),
}


@pytest.mark.parametrize("kind", SAVES)
def test_the_library_saves_over_nothing_that_it_read(folder, kind):
    before = contents(folder)
    with pytest.raises(pw.PosewrightError, match=READ):
        SAVES[kind]()
    assert contents(folder) == before


def test_an_input_is_known_after_the_current_folder_changes(folder, monkeypatch):
    motion = pw.animate("take.bvh", end=0.5)
    monkeypatch.chdir(folder.parent)
    with pytest.raises(pw.PosewrightError, match=READ):
        motion.save(folder / "take.bvh")


def test_animations_are_still_added_to_a_character_in_place(folder):
    assert run(folder, "animate", "hero.glb#walk", "--character", "hero.glb", "-o", "hero.glb").returncode == 0
    pw.animate("gait:run", "hero.glb").save("hero.glb")
    assert {each["name"] for each in pw.probe("hero.glb")["animations"]} == {"walk", "walk_2", "run"}


def test_an_export_keeps_a_file_that_has_the_name_of_one_of_its_clips(folder):
    (folder / "out.walk.bvh").write_text("mine")
    written = pw.export_document("sit.smart_primitive.json", "out.smart_primitive.json")
    assert (folder / "out.walk.bvh").read_text() == "mine"
    assert [path.name for path in written] == ["out.walk_2.bvh", "out.smart_primitive.json"]
    assert not pw.check_document("out.smart_primitive.json").errors
    assert pw.export_document("sit.smart_primitive.json", "out.smart_primitive.json") == written


def test_a_fit_keeps_a_picture_that_has_the_name_of_its_plot(folder):
    (folder / "new.gait.png").write_text("mine")
    assert "new.gait_2.png" in run(folder, "gait", "fit", "take.bvh", "-o", "new.gait.json").stdout
    assert (folder / "new.gait.png").read_text() == "mine" and Image.open("new.gait_2.png").width > 100


@pytest.mark.parametrize("within", [True, False])
def test_reports_hold_no_absolute_path(folder, within):
    (place := folder if within else folder / "elsewhere").mkdir(exist_ok=True)
    hero, take = folder / "hero.glb", folder / "take.bvh"
    run(place, "animate", take, "--to", 0.5, "-o", "a.html", "--report", "a.json")
    run(place, "inbetween", take, "gait:walk", "-o", "b.glb", "--report", "b.md")
    run(place, "gate", hero, "--motion", f"{hero}#walk", "--phases", 0, "--report", "c.json")
    written = {name: (place / name).read_bytes() for name in ("a.html", "a.json", "b.glb", "b.md", "c.json")}
    assert [name for name, data in written.items() if b"pytest-" in data] == []
    assert json.loads(written["a.json"])["source"] == "take.bvh"
    assert b"posewright gate hero.glb --motion 'hero.glb#walk'" in written["c.json"]
