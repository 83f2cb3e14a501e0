"""Saving, recovering and exporting, through the screen."""

import re
from dataclasses import replace

from playwright.sync_api import expect

import posewright as pw
from posewright.scene.documents import Route
from tests.apps.command import run
from tests.apps.studio.using import (
    answer_dialog,
    body_rows,
    button,
    choose,
    expect_refusal,
    exported,
    save_as,
    view_pixels,
)
from tests.apps.studio.writing import BEND, at_end_of, editor, open_text, text_of
from tests.scene.playing import cube, scene_of

MARKUP = "<img src=x onerror=console.error(1)></script><b>bold</b>"


def test_unsaved_work_survives_a_reload_and_saved_work_is_on_disk(bend, studio):
    page = bend
    at_end_of(page, "elbows: flex 20")
    page.keyboard.insert_text(".5")
    page.reload()
    expect(editor(page)).to_contain_text("elbows: flex 20.5")
    expect(page.get_by_text("Unsaved")).to_be_visible()
    save_as(page, "moves/bend.posecode")
    assert (studio.folder / "moves/bend.posecode").read_text() == BEND.replace("20", "20.5")
    page.reload()
    expect(page).to_have_title(re.compile("^bend.posecode"))
    choose(page, "File", "New")
    expect(editor(page)).to_contain_text("My movement")
    choose(page, "File", "Open…")
    page.get_by_role("button", name="bend.posecode").click()
    expect(editor(page)).to_contain_text("elbows: flex 20.5")


def test_a_file_changed_on_disk_is_not_overwritten_without_asking(bend, studio, console_errors):
    page = bend
    file, theirs = studio.folder / "bend.posecode", BEND.replace("Slowly", "Theirs")
    save_as(page, file.name)
    at_end_of(page, "Slowly")
    page.keyboard.insert_text(" # mine")
    file.write_text(theirs)
    button(page, "Save").click()
    answer_dialog(page, "Load theirs")
    expect(editor(page)).to_contain_text("Theirs")
    page.keyboard.press("ControlOrMeta+Z")
    expect(editor(page)).to_contain_text("# mine")
    assert file.read_text() == theirs

    file.write_text(theirs + "# again\n")
    button(page, "Save").click()
    answer_dialog(page, "Overwrite")
    expect(page.get_by_text("Unsaved")).to_be_hidden()
    assert file.read_text() == text_of(page)
    expect_refusal(console_errors, 409)

    file.write_text(theirs)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(editor(page)).to_contain_text("Theirs")


def test_a_refused_name_can_be_put_right_in_its_dialog(bend, studio, console_errors):
    button(bend, "Save").click()
    bend.get_by_label("File name").fill("../bend")
    answer_dialog(bend, "Save")
    expect(bend.get_by_role("dialog").get_by_role("alert")).to_contain_text("leads outside")
    bend.get_by_label("File name").fill("bend")
    answer_dialog(bend, "Save")
    expect(bend.get_by_text("Saved bend.posecode")).to_be_visible()
    expect_refusal(console_errors, 422)


def test_an_export_is_the_file_that_the_command_line_writes(bend, tmp_path):
    page = bend
    button(page, "Export").click()
    page.get_by_label("Loops").fill("2")
    name, data = exported(page, "Motion capture")
    pw.animate(BEND, loops=2).save(tmp_path / "bend.bvh")
    assert (name, data) == ("bend.bvh", (tmp_path / "bend.bvh").read_bytes())


def test_names_and_cues_stay_text_in_the_studio_and_in_its_exported_player(blank_page, studio, tmp_path):
    page = blank_page
    open_text(page, studio, BEND.replace("Slowly", MARKUP).replace("Bend", MARKUP).replace("Down", MARKUP))
    expect(page.locator(".caption span")).to_have_text(MARKUP)
    assert page.locator("b").count() == 0
    button(page, "Export").click()
    (tmp_path / "player.html").write_bytes(exported(page, "Web player")[1])
    page.goto((tmp_path / "player.html").as_uri())
    expect(page.get_by_role("heading")).to_have_text(MARKUP)
    expect(page.locator(".caption span")).to_have_text(MARKUP)
    assert page.title() == MARKUP
    assert page.locator("b, img").count() == 0


def test_the_player_plays_in_a_sandboxed_iframe_and_fetches_nothing(blank_page, painted, tmp_path):
    page, fetched = blank_page, []
    assert run(tmp_path, "animate", "example:squat", "-o", "squat.html").returncode == 0
    (tmp_path / "page.html").write_text('<iframe src="squat.html" sandbox="allow-scripts" width="560" height="480">')
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    page.goto((tmp_path / "page.html").as_uri())
    player = page.frames[1]
    expect(player.locator(".caption")).to_contain_text("Send the hips back")
    top, bottom = body_rows(player)
    button(player, "Sit back").click()
    assert body_rows(player)[0] > top + 0.15 * (bottom - top)
    button(player, "Play").click()
    expect(player.locator(".caption")).to_contain_text("Push the floor away")
    assert fetched == ["page.html", "squat.html"]


def test_the_player_shows_cubes_of_one_name_each_in_its_colour(blank_page, painted, tmp_path):
    red = replace(cube((0.9, 0, 0.3), (0.5, 0.5, 0.6), key=2), color=(1, 0, 0))
    blue = replace(cube((-0.9, 0, 0.3), (0.5, 0.5, 0.6), key=3), color=(0, 0, 1))
    pw.run_scene(scene_of(red, blue), Route(seconds=0.5, commands=())).save(tmp_path / "cubes.html")
    blank_page.goto((tmp_path / "cubes.html").as_uri())
    reds, _, blues = view_pixels(blank_page).T
    assert (reds > blues + 120).sum() > 500
    assert (blues > reds + 120).sum() > 500
