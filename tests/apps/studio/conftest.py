"""A real studio, and a real Chromium to use it with."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.apps.studio.running import NO_PAINT, PATIENCE, SOFTWARE_GL, chromium_path, serving
from tests.apps.studio.using import drafts_sent
from tests.apps.studio.writing import BEND, open_text
from tests.conftest import unavailable


@pytest.fixture(scope="session")
def running_studio(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("studio")) as studio:
        yield studio


@pytest.fixture
def studio(running_studio):
    """One server for all tests, with its folder and its drafts emptied for each."""
    for entry in [*running_studio.folder.iterdir(), *running_studio.state.iterdir()]:
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    return running_studio


@pytest.fixture
def api(studio):
    """An HTTP client for the routes, with the token. `packets.answer` reads what they send."""
    with studio.client() as client:
        yield client


@pytest.fixture(scope="module")  # Playwright holds an event loop, which other tests must not find running.
def window():
    """It is small, for every pixel is drawn on the processor. Tests share it, for it is dearer than a tab."""
    if (path := chromium_path()) is None:
        unavailable("needs Chromium: sudo apt-get install chromium, or set POSEWRIGHT_CHROMIUM to its path")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=SOFTWARE_GL)
        context = browser.new_context(viewport={"width": 1100, "height": 660}, reduced_motion="reduce")
        context.set_default_timeout(1000 * PATIENCE)
        context.new_page()  # The window would close with its last tab.
        yield context


@pytest.fixture
def console_errors():
    """Any that is left here fails the test. One that provokes a refusal removes it."""
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def painted():
    """A test that looks at pixels asks for this. In any other, nothing is painted, which is most of a page's cost."""


@pytest.fixture
def new_tab(request, window, console_errors):
    """A function that opens a blank tab, which is closed after the test."""
    with ExitStack() as tabs:

        def open_tab():
            page = tabs.enter_context(window.new_page())
            page.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
            page.on("pageerror", lambda error: console_errors.append(error.stack))
            if "painted" not in request.fixturenames:
                page.add_init_script(NO_PAINT)
            tabs.callback(drafts_sent, page)  # Or one might arrive during the next test.
            return page

        yield open_tab


@pytest.fixture
def blank_page(window, new_tab, studio):
    """A page with nothing remembered."""
    page, forget = new_tab(), {"origin": studio.origin, "storageTypes": "local_storage"}
    window.new_cdp_session(page).send("Storage.clearDataForOrigin", forget)
    return page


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
