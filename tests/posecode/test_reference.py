"""Agreement with what the reference implementation makes of its documents."""

import json

import pytest

from posewright.posecode import parse
from posewright.posecode.published import published_ir


@pytest.mark.parametrize("folder", ["examples", "edge"])
def test_ir_warnings_and_first_error_match_the_reference(shared, folder):
    expected = json.loads((shared / "posecode" / folder / "expected.json").read_text(encoding="utf-8"))
    assert len(expected) > 50
    for name, wanted in expected.items():
        parsed = parse((shared / "posecode" / folder / name).read_text(encoding="utf-8"))
        found = {
            "ir": parsed.document and published_ir(parsed.document),
            "warning_lines": [warning.line for warning in parsed.warnings],
            "first_error_line": parsed.errors[0].line if parsed.errors else None,
        }
        if parsed.extensions:  # We read it, and say that the reference does not.
            found |= {"ir": None, "first_error_line": parsed.extensions[0].line}
        assert found == wanted, name


def test_reference_examples_get_no_hint_of_a_wrong_side_or_a_dropped_support(shared):
    paths = sorted((shared / "posecode" / "examples").glob("*.posecode"))
    hints = [hint.message for path in paths for hint in parse(path.read_text(encoding="utf-8")).hints]
    assert [hint for hint in hints if "way back" not in hint and "clip" not in hint] == []
    assert 0 < len(hints) < len(paths) / 5
