"""The Character workspace, used through the screen."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import posewright as pw
from posewright.bodies.adventurer import adventurer_glb
from posewright.gates.expectations_file import read_expectations
from posewright.rig.mapping import read_bone_map
from posewright.rig.mesh.regions import read_regions
from tests.apps.studio.characters import (
    NOD,
    bare_glb,
    bones_of,
    exported_motion,
    open_mesh,
    rigged_glb,
    settled,
    write_files,
)
from tests.apps.studio.using import answer_dialog, button, choose, drag, drawn, drop, exported, go_to, middle
from tests.apps.studio.writing import BEND, editor


@pytest.fixture
def bench(page):
    go_to(page, "Character")
    expect(page.get_by_text("Drop in a character")).to_be_visible()
    drop(page, "hero.glb", adventurer_glb())
    expect(page.get_by_role("region", name="Decided")).to_be_visible()
    return page


def rebind(page):
    expect(page.get_by_text("Rebind to bring your edits")).to_be_visible()
    button(page, "Rebind").click()
    expect(page.get_by_role("status")).to_be_hidden()


def places(character):
    return dict(zip(character.skeleton.names, character.skeleton.world()[0], strict=True))


def test_a_dragged_joint_is_rebound_and_saved_as_the_regions_that_rig_reads(bench, studio):
    expect(bench.get_by_role("region", name="Probe")).to_contain_text("None in the file")
    bench.get_by_role("tab", name="Joints").click()
    choose(bench, "Camera", "Front view")
    drawn(bench)
    knee = middle(button(bench.get_by_role("toolbar"), "Left knee"))
    bench.mouse.click(*knee.tolist())
    expect(bench.get_by_text(re.compile(r"Fitted .*; \d+% sure"))).to_be_visible()
    before = float(bench.get_by_label("Y, cm").input_value())
    drag(bench, knee, knee - (0, 15))
    moved = float(bench.get_by_label("Y, cm").input_value())
    assert moved > before + 3
    rebind(bench)
    button(bench, "Save").click()
    expect(bench.get_by_text("Saved hero.regions.toml")).to_be_visible()

    regions = studio.folder / "hero.regions.toml"
    assert set(read_regions(regions).joints) == {"knee_left", "knee_right"}
    rig = pw.rig_mesh(studio.folder / "hero.glb", regions=regions)
    left, right = places(rig.character)["knee_left"], places(rig.character)["knee_right"]
    assert 100 * left[1] == pytest.approx(moved, abs=0.1)
    np.testing.assert_allclose(right, left * (-1, 1, 1), atol=1e-3)
    choose(bench, "Export", "Export the rig…")
    rig.save(studio.folder / "expected.glb")
    assert exported(bench, "Rigged character") == ("hero-rigged.glb", (studio.folder / "expected.glb").read_bytes())


def test_a_parts_rule_survives_a_reload_and_a_finding_leads_to_its_frame(bench):
    bench.get_by_role("tab", name="Parts").click()
    bench.get_by_role("tabpanel").get_by_role("button", name=re.compile("^Pouch")).click()
    bench.get_by_label("Moved by").select_option("rigid")
    bench.get_by_label("Bone", exact=True).select_option("knee_right")
    bench.reload()
    pouch = bench.get_by_role("tabpanel").get_by_role("button", name=re.compile("^Pouch"))
    expect(pouch).to_contain_text("Rigid on the right knee")
    pouch.click()
    expect(bench.locator(".card")).to_contain_text("the right knee moves 100%")

    bench.get_by_label("Motion").select_option("gait:walk")
    expect(bench.get_by_role("region", name="Timeline")).to_contain_text("Left foot")
    button(bench, "Run gates").click()
    finding = bench.locator(".finding", has_text=re.compile(r"Pouch.*at phase")).first
    finding.click()
    phase = float(re.search(r"phase (\d\.\d+)", finding.text_content())[1])
    time = bench.get_by_role("slider", name="Time")
    assert float(time.get_attribute("aria-valuenow")) / float(time.get_attribute("aria-valuemax")) == pytest.approx(
        phase, abs=0.01
    )
    expect(bench.locator(".finding-marks circle").first).to_be_in_viewport()


def test_a_file_that_is_no_mesh_is_explained(page):
    go_to(page, "Character")
    drop(page, "hero.glb", b"version https://git-lfs.github.com/spec/v1")
    expect(page.get_by_text("hero.glb: it is a Git LFS pointer")).to_be_visible()


@pytest.fixture
def doll(page, studio):
    write_files(studio.folder, {"doll.glb": bare_glb(), "rigged.glb": rigged_glb()})
    open_mesh(page, "doll.glb")
    settled(page)
    return page


def select_joint(page, name):
    page.get_by_role("tab", name="Joints").click()
    page.get_by_role("tabpanel").get_by_role("button", name=re.compile(f"^{name}")).click()


def seconds_shown(page, seconds):
    expect(page.get_by_role("slider", name="Time")).to_have_attribute("aria-valuemax", f"{seconds:g}")


def test_a_typed_number_is_saved_without_enter_and_outlasts_a_rebinding(doll, studio):
    select_joint(doll, "Pelvis")
    expect(doll.get_by_label("X, cm")).to_be_disabled()  # Symmetry would take the number back.
    select_joint(doll, "Left hip")
    before = float(doll.get_by_label("Z, cm").input_value())
    typed = f"{before + 4.5:g}"
    doll.get_by_label("Z, cm").fill(typed)
    doll.keyboard.press("ControlOrMeta+S")
    expect(doll.get_by_text("Saved doll.regions.toml")).to_be_visible()
    assert read_regions(studio.folder / "doll.regions.toml").joints["hip_left"][2] == pytest.approx(0.045, abs=0.01)
    settled(doll)
    expect(doll.get_by_label("Z, cm")).to_have_value(typed)


def test_the_view_follows_the_movement_a_clip_and_the_mesh_as_each_changes(doll, studio):
    doll.get_by_label("Motion").select_option(label="The movement being written")
    expect(doll.get_by_role("region", name="Timeline")).to_contain_text("Reach up")
    go_to(doll, "Movement")
    editor(doll).click()
    doll.keyboard.press("ControlOrMeta+A")
    doll.keyboard.insert_text(NOD)
    go_to(doll, "Character")
    expect(doll.get_by_role("region", name="Timeline")).to_contain_text("Nod")
    mesh, clip = studio.folder / "doll.glb", studio.folder / "take.bvh"
    pw.animate(NOD, mesh).save(clip)
    assert exported_motion(doll, "Motion capture") == clip.read_bytes()

    drop(doll, "take.bvh", clip.read_bytes())
    seconds_shown(doll, pw.animate(clip).clip.seconds)
    button(doll, "Run gates").click()
    expect(doll.get_by_text(re.compile(r"\d+ passed"))).to_be_visible()
    pw.animate(NOD.replace("0.2s", "1s"), mesh).save(clip)
    seconds_shown(doll, pw.animate(clip).clip.seconds)
    expect(doll.get_by_text("Not measured yet")).to_be_visible()

    mesh.write_bytes(bare_glb(0.7))
    expect(doll.get_by_role("region", name="Probe")).to_contain_text("1.25 metres")
    expect(doll.get_by_label("Height, m")).to_have_value("1.25")


def test_movement_exports_the_rig_that_was_last_chosen_at_its_height(doll, studio):
    open_mesh(doll, "rigged.glb")
    expect(button(doll, "Make a new rig")).to_be_visible()
    doll.get_by_label("Height, m").fill("1.2")
    for choice, root in [("Make a new rig", "pelvis"), ("Use the file's own rig", "mixamorig:Hips")]:
        button(doll, choice).click()
        button(doll, "Animate it").click()
        expect(editor(doll)).to_be_visible()
        button(doll, "Export").click()
        (studio.folder / "out.glb").write_bytes(glb := exported(doll, "glTF")[1])
        assert bones_of(glb)[0] == root
        assert pw.probe(studio.folder / "out.glb")["height"] == pytest.approx(1.2, abs=0.01)
        go_to(doll, "Character")


def test_a_wrong_bone_in_the_map_is_blamed_and_an_overlap_can_be_allowed(doll, studio):
    open_mesh(doll, "rigged.glb")
    doll.get_by_role("tab", name="Bone map").click()
    doll.get_by_role("combobox", name="Left toe").select_option("")
    doll.get_by_role("combobox", name="Left knee").select_option("mixamorig:Head")
    expect(doll.get_by_text("At fault: Left knee is the bone mixamorig:Head.")).to_be_visible()
    button(doll, "Drop that edit").click()
    doll.get_by_label("Motion").select_option(label="Skate")
    button(doll, "Run gates").click()
    overlaps = doll.locator(".finding", has_text=re.compile(" goes .* into "))
    overlaps.first.click()
    first = re.search(r"(\S+).* goes .* into (\S+)", overlaps.first.inner_text())
    expect(overlaps.first).not_to_contain_text("--allow")
    button(doll, "Allow this overlap").click()
    expect(doll.get_by_text(re.compile(r"\d+ passed"))).to_be_visible()
    expect(doll.locator(".finding", has_text=first[0])).to_have_count(0)
    button(doll, "Save").click()
    expect(doll.get_by_text("Saved rigged.regions.toml")).to_be_visible()
    saved = studio.folder / "rigged.regions.toml"
    assert read_bone_map(saved).bones == {"toe_left": ""}
    assert [(each.first, each.second) for each in read_expectations(saved).allowed] == [first.groups()]


def test_saving_a_bad_edit_warns_and_no_bad_file_locks_its_mesh_out(doll, studio):
    select_joint(doll, "Left knee")
    doll.get_by_label("Z, cm").fill("90")
    button(doll, "Save").click()
    expect(doll.get_by_role("dialog")).to_contain_text("knee_left lies outside the mesh")
    answer_dialog(doll, "Save anyway")
    expect(doll.get_by_text("Saved doll.regions.toml")).to_be_visible()

    saved, good = studio.folder / "doll.regions.toml", '[[region]]\npart = "Head"\nrigid = "neck"'
    for text, blamed in [
        (None, "Left and right knee, placed by hand."),
        (f'up = "+Y"\nfacing = "-Y"\n{good}\n[[region]]\npart = "Cape"', "Facing is -Y; The rule for Cape."),
        ("[joints", "A regions file that cannot be read."),
    ]:
        if text:
            saved.write_text(f"version = 1\n{text}")
        doll.reload()
        expect(doll.get_by_text(f"At fault: {blamed}")).to_be_visible()
        doll.get_by_role("button", name=re.compile("^Drop (that|2)")).click()
        settled(doll)
        button(doll, "Save").click()
        if text == "[joints":
            answer_dialog(doll, "Replace")
        expect(doll.get_by_text("Saved doll.regions.toml")).to_be_visible()
        assert [region.part for region in read_regions(saved).regions] == ["Head"] * (good in (text or ""))


def test_movement_follows_a_mesh_on_disk_and_resizes_a_built_in_character(bend, studio):
    def pelvis_height():
        button(bend, "Export").click()
        return float(exported(bend, "Motion capture")[1].partition(b"Frame Time")[2].splitlines()[1].split()[1])

    def solved_on(body):
        return lambda response: response.url.endswith("/solve") and body in response.request.post_data

    button(bend, "Height…").click()
    bend.get_by_label("Height, m").fill("1.2")
    with bend.expect_response(solved_on('"height":1.2')):
        answer_dialog(bend, "Resize")
    small = pw.animate(BEND, pw.load_character(height=1.2)).clip
    assert pelvis_height() == pytest.approx(100 * small.offsets[0, 0, 1], abs=0.01)

    with bend.expect_response(solved_on("doll.glb")):
        drop(bend, "doll.glb", bare_glb())
    with bend.expect_response(solved_on("doll.glb")):
        (studio.folder / "doll.glb").write_bytes(bare_glb(0.7))


def test_a_motion_is_exported_as_it_is_adjusted_and_the_next_one_starts_plain(bench):
    bench.get_by_label("Motion", exact=True).select_option("gait:walk")
    settled(bench)
    plain = exported_motion(bench)
    bench.get_by_label("Mirror left and right").check()
    settled(bench)
    assert exported_motion(bench) != plain
    bench.get_by_label("Motion", exact=True).select_option("gait:run")
    expect(bench.get_by_label("Mirror left and right")).not_to_be_checked()


def test_a_gait_is_exported_on_the_ground_that_is_chosen(bench):
    expect(bench.get_by_label("Ground")).to_be_hidden()
    bench.get_by_label("Motion", exact=True).select_option("gait:walk")
    bench.get_by_label("Ground").select_option(label="Up stairs")
    settled(bench)
    assert b'"prop":"ground"' in exported_motion(bench)
