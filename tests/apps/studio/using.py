"""What a user does in every workspace."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import expect


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def go_to(page, workspace):
    button(page.get_by_role("navigation"), workspace).click()


def choose(page, menu, item):
    button(page, menu).click()
    page.get_by_role("menuitem", name=item, exact=True).click()


def answer_dialog(page, choice):
    button(page.get_by_role("dialog"), choice).click()


def save_as(page, name):
    page.keyboard.press("ControlOrMeta+Shift+S")
    page.get_by_label("File name").fill(name)
    answer_dialog(page, "Save")
    expect(page.get_by_text(f"Saved {name}")).to_be_visible()


def drafts_sent(page):
    """Wait until the server has all of the page's unsaved work."""
    if not page.is_closed() and page.url.startswith("http"):
        page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes(':unsent:'))", polling=20)


def exported(page, title):
    """Pick a format in the dialog that is open, and return the download's name and bytes."""
    page.get_by_role("radio", name=title).check()
    with page.expect_download() as download:
        answer_dialog(page, "Export")
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def drop_paths(page, *paths):
    """Drag files or folders from outside the browser, and let them go over the page."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    for event in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": event, "x": 400, "y": 300, "data": data})
    browser.detach()


def drop(page, name, data):
    """One file. The page reads it later, so it is kept until the page closes."""
    folder = TemporaryDirectory()
    page.on("close", lambda _: folder.cleanup())
    Path(folder.name, name).write_bytes(data)
    drop_paths(page, Path(folder.name, name))


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, start, *through):
    page.mouse.move(*map(float, start))
    page.mouse.down()
    for point in through:
        page.mouse.move(*map(float, point), steps=2)
    page.mouse.up()


def drawn(page):
    """Wait until what has changed is on the screen."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def view_pixels(page):
    """(rows, columns, 3): the 3D view alone."""
    drawn(page)
    shot = page.get_by_role("img", name="3D view").screenshot(style=".viewport > :not(canvas) { display: none }")
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def body_rows(page):
    """The first and last rows of the 3D view that have strong colour, which only a character has."""
    rows = np.flatnonzero((np.ptp(view_pixels(page), axis=2) > 40).any(1))
    return rows[0], rows[-1]


def expect_refusal(console_errors, status):
    """Chromium logs each refused request as an error."""
    assert console_errors
    assert all(f"status of {status}" in error for error in console_errors)
    console_errors.clear()
