"""The live preview: through the screen, and over its socket."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

import posewright as pw
from posewright.scene.documents import Transform, document_data, encode_document, new_scene, read_route, scene_edits
from tests.apps.command import run
from tests.apps.studio.authoring import (
    add_instance,
    enter,
    expect_event,
    field,
    open_document,
    readout,
    record_holding,
    rename,
    save_route,
    saved,
    select,
)
from tests.apps.studio.packets import answer, unpacked
from tests.apps.studio.running import PATIENCE
from tests.apps.studio.using import answer_dialog, button, choose, drawn, exported, go_to, save_as

EMPTY = {"data": document_data(new_scene())}
KEEP_SOCKETS = """
window.WebSocket = class extends WebSocket {
    constructor(url) { super(url); sockets.push(this); }
};
window.sockets = [];
"""
# As the Gamepad API has it: a new snapshot at each call, and null for an empty slot. A headset is listed first.
PLUG_IN = """
window.pad = { connected: true, axes: [0, 0, 0, 0], down: [] };
const button = (_, index) => ({ pressed: pad.down.includes(index), value: Number(pad.down.includes(index)) });
Navigator.prototype.getGamepads = () => pad.connected ? [
    { id: "Headset", index: 0, connected: true, mapping: "", timestamp: 0, axes: [0, 0, -1], buttons: [] },
    null,
    {
        id: "Pad", index: 2, connected: true, mapping: "standard", timestamp: performance.now(),
        axes: [...pad.axes], buttons: Array.from({ length: 17 }, button),
    },
    null,
] : [null, null, null, null];
"""


def seconds_shown(page):
    return float(page.locator(".run-clock").text_content().split()[0])


def frames_from(line, count):
    line.send(json.dumps({"controls": {"move": [0, -1]}}))
    return [unpacked(line.recv(PATIENCE))[0] for _ in range(count)]


def test_a_run_sends_every_frame_and_goes_on_after_a_cut(api, studio):
    name = answer(api.post("/live/start", json={"scene": EMPTY, "who": {"name": "soma"}}))["result"]["run"]
    with studio.line_to(name) as line:
        before = frames_from(line, 20)
        line.close_socket()  # With no goodbye
    with studio.line_to(name) as line:
        after = frames_from(line, 10)
    for frames in (before, after):
        assert np.diff([frame["seconds"] for frame in frames]) == pytest.approx(1 / 30)
    for frames in (before, after):  # Each connection is told the whole route, and each command once.
        assert [each["move"] for frame in frames for each in frame["played"]["commands"]] == [[0, -1]]
    assert after[0]["seconds"] > before[-1]["seconds"]
    assert after[0]["position"][1] < before[-1]["position"][1] < -0.1
    with studio.line_to("unknown") as line, pytest.raises(ConnectionClosed, match="4404"):
        line.recv(PATIENCE)


def test_no_scene_leads_to_a_file_outside_the_folder(api, studio, tmp_path):
    primitive = answer(api.post("/primitives/example", json={"name": "avoidance"}))["data"]
    (tmp_path / "far.smart_primitive.json").write_text(json.dumps(primitive))
    (tmp_path / "far.posecode").write_text("secret")
    near = json.dumps(primitive).replace("gait:walk", (tmp_path / "far.posecode").as_posix())
    (studio.folder / "near.smart_primitive.json").write_text(near)
    for reference in (str(tmp_path / "far.smart_primitive.json"), "near.smart_primitive.json"):
        scene = {"data": document_data(scene_edits.add_instance(new_scene(), reference))}
        refusal = answer(api.post("/live/start", json={"scene": scene, "who": {"name": "soma"}}))["error"]
        assert "outside the studio's folder" in refusal
        assert "outside the studio's folder" in str(answer(api.post("/scenes/inspect", json=scene)))


def test_a_recording_survives_a_dropped_connection_and_exports_as_its_route_plays(page, studio, tmp_path):
    page.evaluate(KEEP_SOCKETS)
    go_to(page, "Scene")
    save_as(page, "empty.scene.json")
    go_to(page, "Live")
    record_holding(page, "w")
    expect(readout(page, "State")).to_have_text("Locomotion")
    lines = page.evaluate("sockets.at(-1).close(), sockets.length")
    page.wait_for_function("(lines) => sockets[lines]?.readyState === WebSocket.OPEN", arg=lines)
    page.keyboard.press("p")
    expect(readout(page, "State")).to_have_text("Locomotion, crouching")
    page.keyboard.press("Space")  # Record was the last to be clicked, and must not take it.
    expect(page.get_by_text("Paused")).to_be_visible()
    save_route(page, "walk.route.json")
    route = json.loads((studio.folder / "walk.route.json").read_text())
    assert [(each["move"], each["mode"]) for each in route["commands"]] == [
        ([0, -1], "forward"),
        ([0, -1], "crouching"),
    ]

    button(page, "Export").click()
    name, data = exported(page, "Motion capture")
    pw.run_scene(studio.folder / "empty.scene.json", studio.folder / "walk.route.json").save(tmp_path / "walk.bvh")
    assert (name, data) == ("empty.bvh", (tmp_path / "walk.bvh").read_bytes())


def test_keys_and_a_controller_drive_in_every_mode(page):
    go_to(page, "Live")
    mode = page.get_by_label("Mode", exact=True)
    expect(readout(page, "State")).to_have_text("Idle")
    for label, mark in (("Probe box", ".probe"), ("Context poses", ".context")):
        page.get_by_label(label).click()
        expect(page.locator(f".marks {mark}").first).to_be_attached()
    page.keyboard.down("Control")
    expect(readout(page, "State")).to_have_text("Idle, crouching")
    page.keyboard.up("Control")
    styles = ["skipping", "vogue", "injured_torso", "injured_leg", "zombie", "combat", "forward"]
    for key, wanted in (("o", "strafing"), ("o", "forward"), *(("[", style) for style in styles)):
        page.keyboard.press(key)
        expect(mode).to_have_value(wanted)


def recordings(page):
    return page.locator(".recordings .item")


def record_a_walk(page):
    """It is still being recorded, with the key up."""
    record_holding(page, "w")
    expect(readout(page, "Position")).to_have_text(re.compile(r", -(0\.[3-9]|[1-9])"))
    page.keyboard.up("w")


def saved_route(page, studio):
    save_route(page, name := f"{len(list(studio.folder.iterdir()))}.route.json")
    return read_route(studio.folder / name)


def test_no_recording_is_lost_to_a_double_click_a_reload_or_a_connection_that_is_down(page, studio, console_errors):
    go_to(page, "Live")
    record_a_walk(page)
    button(page, "Stop").dblclick()
    assert saved_route(page, studio).commands[0].move == (0, -1)
    expect(button(page, "Record")).to_be_visible()
    expect(recordings(page)).to_have_count(1)

    record_a_walk(page)
    seen = seconds_shown(page)
    page.reload()
    expect(recordings(page)).to_have_count(2)
    assert saved_route(page, studio).seconds > seen - 0.1

    record_a_walk(page)
    seen = seconds_shown(page)
    page.context.set_offline(True)
    try:
        expect(page.get_by_text("The studio is not running")).to_be_visible()
        button(page, "Stop").click()
        expect(recordings(page)).to_have_count(3)
    finally:
        page.context.set_offline(False)
    assert saved_route(page, studio).seconds > seen - 0.1
    assert all("ERR_INTERNET_DISCONNECTED" in error for error in console_errors)
    console_errors.clear()


def test_replay_and_export_give_one_motion_of_the_scene_as_it_is_now(page, studio, tmp_path):
    go_to(page, "Scene")
    save_as(page, "yard.scene.json")
    go_to(page, "Live")
    record_a_walk(page)
    button(page, "Stop").click()
    changed = page.get_by_text("changed since this was recorded")
    expect(changed).to_have_count(0)

    go_to(page, "Scene")
    select(page, "Character start")
    enter(page, {"Translation X": 7})
    go_to(page, "Live")
    expect(changed).to_be_visible()
    assert saved(page, studio.folder / "yard.scene.json")["character_start"]["transform"]["translation"][0] == 7
    button(page, "Replay").click()
    expect(readout(page, "Position")).to_have_text(re.compile(r"^7\.0, -(0\.[3-9]|[1-9])"))
    save_route(page, "yard.route.json")
    button(page, "Export").click()
    name, data = exported(page, "Motion capture")
    done = run(studio.folder, "scene", "run", "yard.scene.json", "--route", "yard.route.json", "-o", tmp_path / "a.bvh")
    assert (done.returncode, name, data) == (0, "yard.bvh", (tmp_path / "a.bvh").read_bytes())

    choose(page, "File", "Open a scene…")
    answer_dialog(page, "example:gym")
    expect(page.get_by_text("1 of other scenes")).to_be_visible()
    expect(button(page, "Export")).to_be_disabled()
    choose(page, "File", "Open a scene…")
    answer_dialog(page, "yard.scene.json")
    expect(recordings(page)).to_have_count(1)


def test_a_bundled_instance_plays_its_edit_and_follows_its_file(page, studio):
    go_to(page, "Scene")
    add_instance(page, "example:sit")
    expect(field(page, "Behavior")).to_have_value("SittingBehavior")
    enter(page, {"Translation Y": -2})
    button(page, "Edit the primitive").click()
    rename(page, "ToSit", "Edited")
    save_as(page, "mine.smart_primitive.json")
    go_to(page, "Live")
    expect(readout(page, "State")).to_have_text("Idle")
    page.keyboard.down("w")
    expect_event(page, "Reached Edited")

    file = studio.folder / "mine.smart_primitive.json"
    file.write_text(file.read_text().replace("Edited", "Rewritten"))
    expect_event(page, "Reached Rewritten")


def test_a_controller_drives_records_and_is_unplugged_and_a_wall_is_named(page, studio):
    """Chromium cannot be given a device, so the page reads a stand-in through the Gamepad API. All else is real."""
    wall = scene_edits.add_cube(new_scene(), name="Wall", transform=Transform((0.0, -2.0, 0.5)))
    (studio.folder / "wall.scene.json").write_bytes(encode_document(wall))
    go_to(page, "Scene")
    open_document(page, "wall.scene.json")
    go_to(page, "Live")
    expect(readout(page, "State")).to_have_text("Idle")
    page.evaluate(PLUG_IN)
    expect(page.get_by_role("list", name="Controls")).to_contain_text("Left stick")
    button(page, "Record").click()
    expect(button(page, "Stop")).to_be_visible()

    page.evaluate("pad.axes = [0.05, -0.05, 0, 0]")  # A worn stick at rest
    drawn(page)
    page.evaluate("pad.axes = [0, -0.8, 0, 0], pad.down = [7]")
    expect_event(page, "Blocked by Wall")
    expect(page.get_by_text('Blocked by "Wall"')).to_be_visible()
    page.evaluate("pad.axes = [0, 0, 0, 0], pad.down = [3, 2]")
    expect(page.get_by_label("Mode", exact=True)).to_have_value("strafing")
    page.evaluate("pad.axes = [1, 0, 0, 0]")
    expect(readout(page, "Position")).to_have_text(re.compile(r"^-(0\.[6-9]|[1-9])"))  # Facing -Y, its right is -X.
    expect(page.get_by_text('Blocked by "Wall"')).to_have_count(0)
    page.evaluate("pad.connected = false")  # With the stick still over
    expect(readout(page, "State")).to_have_text("Idle")
    expect(page.get_by_role("list", name="Controls")).to_contain_text("W A S D")

    commands = saved_route(page, studio).commands
    pressed = [(each.move, each.run, each.mode) for each in commands if any(each.move)]
    assert list(dict.fromkeys(pressed)) == [((0, -0.8), True, "forward"), ((-1, 0), False, "strafing")]
    assert sum(each.interact for each in commands) == 1
