"""The studio's two speeds, with a real server: from a keystroke to the new motion, and the live preview's frames.

In Chromium, each reference example is opened with one digit of its first step's duration wrong, and the right digit is
typed. The clock runs from the key's event until the page has the new motion on its character and its timeline. Filling
the pixels is left out: it is the graphics card's work, and a machine without one takes some 200 ms over it.

The live preview plays the bundled tour of the gym with every overlay on, and its frames are timed as they arrive.
"""

import json
import re
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import CDPSession, Page, sync_playwright

from posewright.sources.documents import document_file
from tests.apps.studio.packets import answer, unpacked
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
    return _typing_rows() + _live_rows()


def _live_rows() -> list[tuple[str, str]]:
    route = document_file("example:gym-tour").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as studio, studio.client() as api:
        scene = answer(api.post("/scenes/example", json={"name": "gym"}))
        started = answer(api.post("/live/start", json={"scene": scene, "who": {"name": "soma"}, "route": route}))
        server, arrivals = psutil.Process(studio.pid), []
        with studio.line_to(started["result"]["run"]) as line:
            line.send(json.dumps({"overlays": True}))
            before = sum(server.cpu_times()[:2])
            while unpacked(line.recv())[0]["replaying"]:
                arrivals.append(time.perf_counter())
            spent = sum(server.cpu_times()[:2]) - before
    gaps = 1000 * np.diff(arrivals)
    waits = f"{np.percentile(gaps, 99):.0f} ms at 99%, {gaps.max():.0f} ms at worst"
    return [
        (f"Studio, live preview, {len(arrivals)} frames of the gym", f"{1000 / gaps.mean():.1f} frames a second"),
        ("  the wait for a frame, which is due every 33 ms", waits),
        ("  the server's processor time for a frame", f"{1000 * spent / len(arrivals):.1f} ms"),
    ]


def _typing_rows() -> list[tuple[str, str]]:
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
