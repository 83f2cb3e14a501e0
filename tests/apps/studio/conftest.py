"""A real studio in its own process, and a real Chromium to use it with."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.apps.command import COMMAND
from tests.apps.studio.writing import BEND, open_text
from tests.conftest import unavailable

PATIENCE = 240  # Seconds. A first run compiles the solver and the rigger, on a machine that may be busy.
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]


@dataclass
class Studio:
    folder: Path
    url: str  # With the token

    @property
    def origin(self):
        return self.url.partition("/?")[0]

    @property
    def token(self):
        return self.url.partition("token=")[2]


@contextmanager
def serving(folder):
    command = [*COMMAND, "studio", folder, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Studio(folder, next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line))))
        finally:
            server.send_signal(signal.SIGTERM)


@pytest.fixture(scope="session")
def running_studio(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("studio")) as studio:
        yield studio


@pytest.fixture
def studio(running_studio):
    """One server for all tests, with its folder emptied for each."""
    for entry in running_studio.folder.iterdir():
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    return running_studio


@pytest.fixture
def api(studio):
    """An HTTP client for the routes, with the token. `packets.answer` reads what they send."""
    headers = {"Authorization": f"Bearer {studio.token}"}
    with httpx.Client(base_url=f"{studio.origin}/api", headers=headers, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")  # Playwright holds an event loop, which other tests must not find running.
def browser():
    path = os.environ.get("POSEWRIGHT_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        unavailable("needs Chromium: sudo apt-get install chromium, or set POSEWRIGHT_CHROMIUM to its path")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=SOFTWARE_GL)


@pytest.fixture
def console_errors():
    """Any that is left here fails the test. One that provokes a refusal removes it."""
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def blank_page(browser, console_errors):
    """A page with nothing remembered. Its window is small, for every pixel is drawn on the processor."""
    with browser.new_context(viewport={"width": 1100, "height": 660}, reduced_motion="reduce") as context:
        context.set_default_timeout(1000 * PATIENCE)
        context.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
        context.on("weberror", lambda failure: console_errors.append(failure.error.stack))
        yield context.new_page()


@pytest.fixture
def page(blank_page, studio):
    """The studio, just opened."""
    blank_page.goto(studio.url)
    expect(blank_page.get_by_role("navigation", name="Workspaces")).to_be_visible()
    return blank_page


@pytest.fixture
def bend(blank_page, studio):
    """The studio, opened on a short movement."""
    open_text(blank_page, studio, BEND)
    return blank_page
