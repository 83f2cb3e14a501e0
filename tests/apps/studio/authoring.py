"""What a user does in the Primitive, Scene and Live workspaces."""

import json
import re

from playwright.sync_api import expect

from tests.apps.studio.using import answer_dialog, button, choose


def pane(page, name):
    return page.get_by_role("region", name=name, exact=True)


def row(page, name):
    return page.get_by_role("treeitem", name=name, exact=True)


def field(page, label):
    return pane(page, "Properties").get_by_label(label, exact=True)


def pick(page, *items):
    """From the menu that is open, and those inside it."""
    for item in items:
        page.get_by_role("menuitem", name=item, exact=True).click()


def enter(page, values):
    """Type into fields of Properties, by their labels."""
    for label, value in values.items():
        field(page, label).fill(str(value))
        page.keyboard.press("Enter")


def select(page, name):
    row(page, name).click()
    expect(row(page, name)).to_have_attribute("aria-selected", "true")


def type_name(page, name):
    page.get_by_label("New name").fill(name)
    page.keyboard.press("Enter")


def rename(page, old, new):
    row(page, old).dblclick()
    type_name(page, new)
    expect(row(page, new)).to_be_visible()


def add_node(page, parent, name, component):
    select(page, parent)
    button(page, "Add a child node").click()
    rename(page, "Node", name)
    page.get_by_text("Right click here").click(button="right")
    pick(page, "Add", "Components", component)


def choose_clip(page, clip, seconds):
    button(page, "Browse clips").click()
    answer_dialog(page, clip)
    page.get_by_label("Time", exact=True).fill(str(seconds))
    page.keyboard.press("Tab")
    answer_dialog(page, "Use this pose")
    expect(field(page, "Speed")).to_contain_text("m/s")


def add_sequence(page, name, steps, pivot="None"):
    button(page, "Add a sequence").click()
    type_name(page, name)
    pane(page, name).get_by_label("Pivot").select_option(label=pivot)
    for step in steps:
        button(pane(page, name), "Add Target Pose").click()
        pick(page, step)


def steps_of(page, sequence):
    return pane(page, sequence).get_by_role("listitem").locator("button.grow")


def open_document(page, name):
    choose(page, "File", "Open…")
    answer_dialog(page, name)
    expect(page.locator(".document-name")).to_have_text(re.split("[:/]", name)[-1])


def saved(page, file):
    """Save the open document, and read its file."""
    with page.expect_response("**/files/write?*"):
        page.keyboard.press("ControlOrMeta+S")
    return json.loads(file.read_text())


def add_instance(page, file):
    button(page, "Add an item").click()
    pick(page, "Smart Primitive…")
    answer_dialog(page, file)
    expect(field(page, "Reference")).to_have_value(file)


def add_cube(page, parent, name, values):
    row(page, parent).click(button="right")
    pick(page, "Add child", "Solid cube")
    rename(page, "Cube", name)
    enter(page, values)


def readout(page, label):
    return page.get_by_role("status", name=label, exact=True)


def expect_event(page, words):
    expect(page.locator(".events")).to_contain_text(words)


def record_holding(page, key):
    """The key is down from the run's first frame, so the motion does not depend on how busy the machine is."""
    expect(readout(page, "State")).to_have_text("Idle")
    page.keyboard.press("Space")
    page.keyboard.down(key)
    button(page, "Record").click()
    expect(button(page, "Stop")).to_be_visible()


def save_route(page, name):
    choose(page, "File", "Save the route…")
    page.get_by_label("File name").fill(name)
    answer_dialog(page, "Save")
    expect(page.get_by_text(f"Saved {name}")).to_be_visible()
