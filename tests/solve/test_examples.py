"""Every built-in example is one that a user could hand out."""

import pytest

import posewright as pw
from posewright.sources.examples import example_names


@pytest.mark.parametrize("name", example_names())
def test_an_example_has_no_findings_and_passes_its_measures(name):
    checked = pw.check(f"example:{name}")
    assert not (checked.errors or checked.warnings or checked.hints)
    assert pw.animate(checked).measured.passed
