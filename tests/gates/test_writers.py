import json
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from posewright.core.report import Reading, Report, Verdict
from posewright.gates.writers.data import report_json
from posewright.gates.writers.markdown import report_markdown
from posewright.gates.writers.page import report_page
from posewright.gates.writers.text import report_text

ODD_NAME = "<b>Bold</b> | *x* [y](z) \x1b[2J"
MET = Reading("foot_left", 0.2, 15, 6, "foot_left ends 0.2 cm from the floor", "never shown")
MISSED = Reading("hand_left", 12.5, 30, 11, f"hand_left ends 12.5 cm away in {ODD_NAME}", "hinge farther")
CONTACTS = Verdict("contacts", "Contact misses", "cm", 1.0, (MET, MISSED), "The way there.")
REPORT = Report(ODD_NAME, "fold.posecode", "mannequin", 61, 30.0, (CONTACTS,))


def rendered_markdown(report):
    return MarkdownIt().enable("table").render(report_markdown(report))


def test_json_has_every_reading_and_advice_for_the_faults():
    data = json.loads(report_json(REPORT))
    gate = data["gates"]["contacts"]
    assert (data["version"], data["passed"], gate["status"], gate["worst"]) == (1, False, "fail", 12.5)
    assert [(each["line"], each["seconds"], each["amount"]) for each in gate["readings"]] == [
        (6, 0.5, 0.2),
        (11, 1, 12.5),
    ]
    assert [fault["advice"] for fault in gate["faults"]] == ["hinge farther"]


def test_text_gives_each_fault_a_place_that_editors_can_open():
    text = report_text(REPORT)
    assert text.startswith("fold.posecode:11: fail: hand_left ends 12.5 cm")
    assert "never shown" not in text
    assert "\x1b" not in text


@pytest.mark.parametrize("render", [report_page, rendered_markdown])
def test_an_authors_words_stay_text_on_a_page(render):
    page = render(REPORT)
    assert page.count("&lt;b&gt;Bold&lt;/b&gt; | *x* [y](z)") >= 2
    assert "<b>Bold" not in page
    assert "<td>11</td>" in page or "line 11" in page
    assert "hinge farther" in page


def test_an_advisory_fault_fails_nothing():
    assert replace(REPORT, verdicts=(replace(CONTACTS, advisory=True),)).passed
