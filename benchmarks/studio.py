"""From a keystroke in the studio to the new motion, over the reference examples, with a real server and Chromium.

Each example is opened with one digit of its first step's duration wrong, and the right digit is typed. The clock runs
from the key's event until the page has the new motion on its character and its timeline. Filling the pixels is left
out: it is the graphics card's work, and a machine without one takes some 200 ms over it.
"""

import re
import statistics
import tempfile
import time
from pathlib import Path

import httpx
from playwright.sync_api import Page, sync_playwright

from tests.apps.studio.running import SOFTWARE_GL, Studio, chromium_path, serving
from tests.apps.studio.using import drawn
from tests.apps.studio.writing import code_of

EXAMPLES = Path(__file__).resolve().parents[2] / "shared" / "posecode" / "examples"
_DURATION = re.compile(r'(^\s*step ".*" +)([\d.]+)s', re.MULTILINE)
_WATCH = """() => {
    window.answered = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const watcher = new MutationObserver(() => resolve(performance.now() - timeStamp));
        watcher.observe(document.querySelector(".clock .faint"), { subtree: true, characterData: true });
    }, { once: true, capture: true }));
}"""


def _in_page(page: Page, studio: Studio, text: str) -> float:
    """Milliseconds."""
    right = f"{float(_DURATION.search(text)[2]):.2f}"
    wrong = f"{right[:-2]}{(int(right[-2]) + 2) % 10 or 1}{right[-1]}"
    link = code_of(_DURATION.sub(lambda step: f"{step[1]}{wrong}s", text, 1))
    unsaved = page.get_by_text("Unsaved").count()
    with page.expect_response("**/measure"):
        page.goto(f"{studio.origin}/#doc={link}")
        if unsaved:
            page.get_by_role("button", name="Discard").click()
    duration = page.locator(".word-duration").first
    duration.click(position={"x": duration.bounding_box()["width"] - 1, "y": 5})
    for key in ("ArrowLeft", "ArrowLeft", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    drawn(page)
    page.evaluate(_WATCH)
    with page.expect_response("**/measure"):
        page.keyboard.press(right[-2])
    return page.evaluate("window.answered")


def _on_server(client: httpx.Client, text: str) -> float:
    """Milliseconds, for both of a keystroke's requests."""
    started = time.perf_counter()
    client.post("/posecode/analyse", json={"text": text}).raise_for_status()
    assert b'"motion"' in client.post("/movement/solve", json={"what": {"text": text}}).content
    return 1000 * (time.perf_counter() - started)


def _figure(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms median, {statistics.quantiles(times, n=20)[-1]:.0f} ms at 95%"


def rows() -> list[tuple[str, str]]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.posecode"))]
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as studio:
        with studio.client() as client:
            for text in texts:  # Loads the compiled code, and measures the body.
                _on_server(client, text)
            on_server = _figure([_on_server(client, text) for text in texts])
        in_page = "needs Chromium"
        if path := chromium_path():
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=path, args=SOFTWARE_GL).new_page()
                with page.expect_response("**/measure", timeout=0):
                    page.goto(studio.url)
                in_page = _figure([_in_page(page, studio, text) for text in texts])
    return [
        (f"Studio, keystroke to new motion in Chromium, {len(texts)} examples", in_page),
        ("Studio, the server's share of that", on_server),
    ]
