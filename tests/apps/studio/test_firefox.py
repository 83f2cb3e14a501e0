"""The studio in a stock Firefox, which Playwright cannot drive. Its tabs also lose and gain the focus for real."""

import io
import shutil
import socket

import numpy as np
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from PIL import Image

from tests.apps.studio.running import PATIENCE
from tests.apps.studio.writing import BEND, code_of
from tests.conftest import unavailable

# With no display, WebGL comes from Mesa's software renderer.
SOFTWARE_GL = {"MOZ_WEBGL_FORCE_EGL": "1", "EGL_PLATFORM": "surfaceless"}


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        return Wait(self.driver, timeout=PATIENCE, interval=0.05).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def click(self, label):
        self.until(lambda: self.driver.find_elements(By.XPATH, f'//button[@aria-label="{label}" or .="{label}"]'))[
            -1
        ].click()

    def text(self):
        return self.driver.execute_script("return document.body.innerText")

    def shows(self, words):
        self.until(lambda: words in self.text())

    def press(self, text, control=False):
        keys = self.driver.actions.sequence("key", "keyboard")
        if control:
            keys.key_down(Keys.CONTROL).send_keys(text).key_up(Keys.CONTROL).perform()
        else:
            keys.send_keys(text).perform()

    def look_away_and_back(self):
        here = self.driver.current_window_handle
        self.driver.switch_to_window(self.driver.open("tab", focus=True)["handle"])
        self.driver.close()
        self.driver.switch_to_window(here)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if (path := shutil.which("firefox-esr") or shutil.which("firefox")) is None:
        unavailable("needs Firefox: sudo apt-get install firefox-esr")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SOFTWARE_GL.items():
            patch.setenv(name, value)
        prefs = {"webgl.force-enabled": True, "ui.prefersReducedMotion": 1}
        options = {"workspace": str(folder), "gecko_log": str(folder / "log.txt"), "startup_timeout": PATIENCE}
        driver = Marionette(bin=path, port=port, headless=True, prefs=prefs, **options)
    try:
        driver.start_session()
        driver.set_window_rect(width=900, height=680)
        yield Firefox(driver)
    finally:
        driver.quit(in_app=False, clean=True)
        driver.cleanup()


def test_a_movement_is_drawn_edited_saved_and_follows_its_file_when_the_tab_comes_back(firefox, studio):
    file = studio.folder / "bend.posecode"
    firefox.driver.navigate(f"{studio.url}#doc={code_of(BEND)}")
    firefox.shows("Contacts hold")
    shot = firefox.driver.screenshot(firefox.find(".viewport canvas"), format="binary")
    assert (np.ptp(np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int), axis=2) > 40).sum() > 500

    firefox.find(".cm-line:last-child").click()
    firefox.press("# mine")
    firefox.driver.refresh()
    firefox.shows("# mine")
    firefox.press("s", control=True)
    firefox.find("dialog")
    firefox.press(Keys.ENTER)
    firefox.shows("Saved bend.posecode")
    assert file.read_text() == f"{BEND}# mine"

    file.write_text(f"{BEND}# mine\n# theirs\n")
    firefox.look_away_and_back()
    firefox.shows("has been loaded again")
    firefox.press("z", control=True)
    firefox.press("s", control=True)
    firefox.shows("Undo has taken out a change")
    firefox.click("Load theirs")
    firefox.shows("# theirs")


def test_a_number_being_typed_is_saved_and_the_scene_plays(firefox, studio):
    firefox.driver.navigate(studio.url)
    firefox.click("Scene")
    firefox.find("[role=treeitem]")
    firefox.find('section[aria-label="Properties"] input[type=number]').click()
    firefox.press("a", control=True)
    firefox.press("1.25")
    firefox.press("s", control=True)
    firefox.find("dialog")
    firefox.press(Keys.ENTER)
    firefox.shows("Saved scene.scene.json")
    assert "1.25" in (studio.folder / "scene.scene.json").read_text()
    firefox.click("Live")
    firefox.shows("Idle")
    firefox.click("Movement")  # Which ends the run
