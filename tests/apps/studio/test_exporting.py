"""Directing a picture in the studio's Export dialog."""

from PIL import Image
from playwright.sync_api import expect


def test_a_picture_is_exported_at_the_size_and_on_the_background_that_were_chosen(bend):
    bend.get_by_role("button", name="Export").click()
    dialog = bend.get_by_role("dialog")
    expect(dialog.get_by_label("Captions", exact=True)).to_have_count(0)
    dialog.get_by_text("Animated picture").click()
    expect(dialog.get_by_role("combobox", name="Background")).not_to_contain_text("Transparent")
    dialog.get_by_text("Pose sheet").click()
    dialog.get_by_role("combobox", name="View").select_option("side")
    dialog.get_by_role("combobox", name="Background").select_option("transparent")
    dialog.get_by_label("Captions", exact=True).uncheck()
    dialog.get_by_label("Set the size").check()
    dialog.get_by_label("Width in pixels").fill("300")
    dialog.get_by_label("Height in pixels").fill("120")
    with bend.expect_download() as download:
        dialog.get_by_role("button", name="Export").click()
    picture = Image.open(download.value.path())
    assert (picture.size, picture.getpixel((150, 110))[3] < 255) == ((300, 120), True)
