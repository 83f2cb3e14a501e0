"""Unsaved work, across tabs, runs and releases."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.apps.studio.authoring import row
from tests.apps.studio.packets import answer
from tests.apps.studio.running import serving
from tests.apps.studio.using import answer_dialog, button, choose, drafts_sent, expect_refusal, go_to, save_as
from tests.apps.studio.writing import BEND, at_end_of, code_of, editor, open_text, text_of

RELEASED = Path(__file__).parents[2] / "promises/7f97c48"


def remark(page, words):
    at_end_of(page, "Slowly")
    page.keyboard.insert_text(f" # {words}")
    drafts_sent(page)


def test_the_work_of_every_tab_is_there_in_a_run_on_another_port(bend, new_tab, studio):
    remark(bend, "first")
    second = new_tab()
    open_text(second, studio, BEND.replace("Bend", "Linked").replace("Down", "Other"))
    remark(second, "second")
    choose(second, "File", "New")
    answer_dialog(second, "Keep a draft")
    expect(button(second, "2 drafts")).to_be_visible()
    bend.close()
    second.close()
    with serving(studio.folder, studio.state) as later:
        page = new_tab()
        page.goto(later.url)
        expect(editor(page)).to_contain_text("# second")
        button(page, "1 draft").click()
        page.get_by_role("button", name=re.compile("^bend Movement")).click()
        expect(editor(page)).to_contain_text("# first")
        button(page, "1 draft").click()
        button(page, "Discard linked").click()
        answer_dialog(page, "Discard")
        drafts_sent(page)
        assert len(list(studio.state.rglob("*.json"))) == 1
        page.close()


def test_a_link_that_would_replace_unsaved_work_asks(bend, studio):
    remark(bend, "mine")
    bend.goto(f"{studio.url}#doc={code_of(BEND.replace('Slowly', 'Linked'))}")
    answer_dialog(bend, "Keep a draft")
    expect(editor(bend)).to_contain_text("Linked")
    expect(button(bend, "1 draft")).to_be_visible()


def test_two_tabs_on_one_file_lose_neither_edit(bend, new_tab, studio, console_errors):
    save_as(bend, "bend.posecode")
    remark(bend, "first")
    second = new_tab()
    second.goto(studio.url)
    remark(second, "second")
    second.keyboard.press("ControlOrMeta+S")
    expect(second.get_by_text("Saved bend.posecode")).to_be_visible()
    button(bend, "Save").click()
    answer_dialog(bend, "Save a copy")
    expect(bend.get_by_label("File name")).to_have_value("bend-copy.posecode")
    answer_dialog(bend, "Save")
    expect(bend.get_by_text("You are still editing bend.posecode")).to_be_visible()
    written = {file.name: re.findall("# .*", file.read_text()) for file in studio.folder.iterdir()}
    assert written == {"bend.posecode": ["# second"], "bend-copy.posecode": ["# first"]}
    expect_refusal(console_errors, 409)


def test_drafts_and_links_of_the_first_release_open(page, studio):
    (studio.folder / "bend.posecode").write_text(BEND)
    stored = json.loads((RELEASED / "studio-drafts.json").read_text(encoding="utf-8"))
    text = json.loads(stored["posewright:1:FOLDER:draft:movement"])["value"]
    items = {key.replace("FOLDER", str(studio.folder)): value for key, value in stored.items()}
    page.evaluate("(items) => Object.assign(localStorage, items)", items)
    page.reload()
    expect(editor(page)).to_contain_text("# plié, not saved")
    page.keyboard.press("ControlOrMeta+S")
    expect(page.get_by_text("Saved bend.posecode")).to_be_visible()
    assert (studio.folder / "bend.posecode").read_text(encoding="utf-8") == text
    choose(page, "File", "New")
    choose(page, "File", "Open a link…")
    page.get_by_label("Link", exact=True).fill((RELEASED / "share-link.txt").read_text())
    answer_dialog(page, "Open")
    expect(editor(page)).to_contain_text("plié")
    assert text_of(page) == text
    expect(page.locator(".notice")).to_have_count(0)
    go_to(page, "Scene")
    expect(row(page, "Cube")).to_be_visible()


def draft(serial, **changes):
    place = {"noun": "movement", "path": None, "revision": None, "owner": None, "behind": False}
    return {"id": "a1", "serial": serial, "version": 2, "time": 0, "saved": "", "value": serial} | place | changes


def test_a_late_request_neither_overwrites_nor_drops_a_newer_draft(api, studio):
    api.post("/drafts/change", json={"keep": draft(2), "drop": []})
    api.post("/drafts/change", json={"keep": draft(1), "drop": [{"id": "a1", "serial": 1}]})
    (next(studio.state.rglob("a1.json")).parent / "b2.json").write_text("{damaged")
    assert answer(api.post("/drafts/list", json={})) == [draft(2)]


@pytest.mark.parametrize("name", ["../a1", "a1\n", ""])
def test_a_drafts_id_is_never_a_path(api, studio, name):
    assert api.post("/drafts/change", json={"keep": draft(1, id=name), "drop": []}).status_code == 422
    assert not list(studio.state.iterdir())
