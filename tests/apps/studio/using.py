"""What a user does in every workspace."""

import io
from pathlib import Path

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


def drop(page, name, data):
    """A file, from outside the browser."""
    page.evaluate(
        """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(text, (each) => each.charCodeAt(0))], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        [name, data.decode("latin-1")],
    )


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
