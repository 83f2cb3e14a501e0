"""The live preview: through the screen, and over its socket."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

import posewright as pw
from posewright.world.documents import document_data, new_scene, scene_edits
from tests.apps.studio.authoring import readout, record_holding, save_route
from tests.apps.studio.packets import answer, unpacked
from tests.apps.studio.running import PATIENCE
from tests.apps.studio.using import button, exported, go_to, save_as

EMPTY = {"data": document_data(new_scene())}
KEEP_SOCKETS = """
window.WebSocket = class extends WebSocket {
    constructor(url) { super(url); sockets.push(this); }
};
window.sockets = [];
"""
PLUG_IN = """
window.pad = { id: "Pad", connected: true, axes: [0, 0, 0, 0], buttons: Array.from({ length: 16 }, () => ({})) };
navigator.getGamepads = () => [null, pad];
"""


def frames_from(line, count):
    line.send(json.dumps({"controls": {"move": [0, -1]}}))
    return [unpacked(line.recv(PATIENCE))[0] for _ in range(count)]


def test_a_run_sends_every_frame_and_goes_on_after_a_cut(api, studio):
    run = answer(api.post("/live/start", json={"scene": EMPTY, "who": {"name": "soma"}}))["result"]["run"]
    with studio.line_to(run) as line:
        before = frames_from(line, 20)
        line.close_socket()  # With no goodbye
    with studio.line_to(run) as line:
        after = frames_from(line, 10)
    for frames in (before, after):
        assert np.diff([frame["seconds"] for frame in frames]) == pytest.approx(1 / 30)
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

    page.evaluate(PLUG_IN)
    expect(page.get_by_role("list", name="Controls")).to_contain_text("Left stick")
    page.evaluate("pad.buttons[3].pressed = true, pad.axes[0] = 1")
    expect(mode).to_have_value("strafing")
    expect(readout(page, "Position")).to_have_text(re.compile(r"^-(0\.[5-9]|[1-9])"))  # Facing -Y, its right is -X.
