"""From a keystroke in the studio to the new motion, over the reference examples, with a real server and Chromium.

Each example is opened with one digit of its first step's duration wrong, and the right digit is typed. The clock runs
from the key's event until the page has the new motion on its character and its timeline. Filling the pixels is left
out: it is the graphics card's work, and a machine without one takes some 200 ms over it.
"""

import re
import statistics
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import CDPSession, Page, sync_playwright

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


def _keystroke(page: Page, devtools: CDPSession, studio: Studio, text: str) -> tuple[float, float]:
    """Milliseconds by the clock, and of processor time."""
    right = f"{float(_DURATION.search(text)[2]):.2f}"
    wrong = f"{right[:-2]}{(int(right[-2]) + 2) % 10 or 1}{right[-1]}"
    link = code_of(_DURATION.sub(lambda step: f"{step[1]}{wrong}s", text, 1))
    unsaved = page.get_by_text("Unsaved").count()
    with page.expect_response("**/measure"):
        page.goto(f"{studio.origin}/#doc={link}")
        if unsaved:
            page.get_by_role("button", name="Discard").click()
    duration = page.locator(".word-duration", has_text=f"{wrong}s").first  # Not the last document's
    duration.wait_for()
    drawn(page)
    duration.click(position={"x": duration.bounding_box()["width"] - 1, "y": 5})
    for key in ("ArrowLeft", "ArrowLeft", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    drawn(page)
    page.evaluate(_WATCH)
    with page.expect_response("**/measure"):
        before = _processor_seconds(devtools, studio)
        page.keyboard.press(right[-2])
        return page.evaluate("window.answered"), 1000 * (_processor_seconds(devtools, studio) - before)


def _processor_seconds(devtools: CDPSession, studio: Studio) -> float:
    """Of the page's main thread and of the server. Other programs do not add to it."""
    metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
    return metrics["TaskDuration"] + sum(psutil.Process(studio.pid).cpu_times()[:2])


def _figure(times: tuple[float, ...]) -> str:
    return f"{statistics.median(times):.0f} ms median, {statistics.quantiles(times, n=20)[-1]:.0f} ms at 95%"


def rows() -> list[tuple[str, str]]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.posecode"))]
    label = f"Studio, keystroke to new motion, {len(texts)} examples"
    if (path := chromium_path()) is None:
        return [(label, "needs Chromium: sudo apt-get install chromium")]
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as studio, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=SOFTWARE_GL)
        page = browser.new_page(viewport={"width": 900, "height": 520})
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        with page.expect_response("**/measure", timeout=0):
            page.goto(studio.url)
        clock, processor = zip(*(_keystroke(page, devtools, studio, text) for text in texts), strict=True)
    return [(label, _figure(clock)), ("  the same in processor time, of the server and the page", _figure(processor))]
