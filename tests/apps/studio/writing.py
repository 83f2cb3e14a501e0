"""What a user does in the Posecode editor."""

import base64
import re

from playwright.sync_api import expect

BEND = """posecode exercise "Bend"
  rig humanoid
  pose start = standing
  step "Down" 1s settle:
    elbows: flex 20
    ground-lock: feet
    cue "Slowly"
  step "Up" 2s settle:
    elbows: flex 0
    ground-lock: feet
"""


def editor(page):
    return page.get_by_role("textbox", name="Posecode")


def text_of(page):
    return "\n".join(page.locator(".cm-line").all_text_contents())


def code_of(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def open_text(page, studio, text):
    page.goto(f"{studio.url}#doc={code_of(text)}")
    expect(page.locator(".steps strong").first).to_have_text(re.search(r'step "(.*?)"', text)[1])


def at_end_of(page, words):
    page.locator(".cm-line", has_text=words).first.click()
    page.keyboard.press("End")
