import pytest

from posewright.posecode import parse
from tests.posecode.documents import document

NEXT = 'step "B" 1s settle:'


def hints(*lines, **parts):
    parsed = parse(document(*lines, **parts))
    assert parsed.errors == parsed.warnings == ()
    return [(hint.line, hint.message) for hint in parsed.hints]


@pytest.mark.parametrize(
    ("slip", "line", "words", "sound"),
    [
        (
            ("knee_left: flex 20", 'cue "Bend the right knee"'),
            *(6, "says right knee"),
            ("knee_left: flex 20", 'cue "Bend the left knee"'),
        ),
        (
            ("shoulder_left: flex 20", 'cue "Jab with the right"'),
            *(6, "says right"),
            ("shoulder_left: flex 20", 'cue "Reach to the right"'),
        ),
        (
            ("hip_left: flex 20", "ground-lock: foot_right", 'cue "Lift the right knee"'),
            *(7, "says right knee"),
            ("hip_left: flex 20", "ground-lock: foot_right", 'cue "Balance on the right foot"'),
        ),
        (("knees: flex 90",), 4, "way back", ("knees: flex 90", NEXT, "knees: hold neutral")),
        (
            ("ground-lock: feet", NEXT, "neck: flex 9"),
            *(6, "foot_left and foot_right"),
            ("ground-lock: feet", NEXT, "hip_left: flex 25", "ground-lock: foot_right"),
        ),
        (("neck: flex 9", 'cue "Hold"'), 6, "hold", ("neck: flex 9", NEXT, 'cue "Hold"')),
    ],
)
def test_a_slip_gets_a_hint_and_its_sound_twin_gets_none(slip, line, words, sound):
    ((found_line, message),) = hints(*slip)
    assert found_line == line
    assert words in message
    assert hints(*sound) == []


def test_travel_while_lying_gets_a_hint():
    assert [line for line, _ in hints("travel: 0 1", top="pose start = supine")] == [5]
    assert hints("travel: 0 1") == []
