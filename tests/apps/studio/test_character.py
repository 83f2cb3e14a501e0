"""The Character workspace, used through the screen."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import posewright as pw
from posewright.bodies.adventurer import adventurer_glb
from posewright.rig.regions import read_regions
from tests.apps.studio.using import button, choose, drag, drawn, drop, exported, go_to, middle


@pytest.fixture(scope="module")
def bare_glb():
    return adventurer_glb()


@pytest.fixture
def bench(page, bare_glb):
    go_to(page, "Character")
    expect(page.get_by_text("Drop in a character")).to_be_visible()
    drop(page, "hero.glb", bare_glb)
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
