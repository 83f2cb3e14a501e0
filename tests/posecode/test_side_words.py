import re

import pytest

from posewright.posecode.side_words import exchanged

# A star marks each word that names a side.
CUES = """
weight right over your heels; no reps left
Keep the *right knee right over the *right ankle
That's right, only two left
3 reps left, then step *left
Get it right: your feet have left the floor
Find the right position and hold it the right way
Right now, breathe out
Stop right there and pick up where you left off
Use whatever strength is left in the *left leg
It should feel right
You have no excuses left
Come right up, then go right back down
Bend to a right angle, arms upright
Cross *left over *right
Turn slightly *right, then look to the *left
Shift your weight *left
Sway from *left to *right
*Left, *right, *left
*Right heel down, *LEFT big toe up
Step *right to the side
Lift the *left, lower the *right
Throw a *left hook with knee_*left soft
Lie on your *right side
"""


def both_readings(marked):
    other = {"left": "right", "right": "left", "Left": "Right", "Right": "Left", "LEFT": "RIGHT"}
    return marked.replace("*", ""), re.sub(r"\*(\w+)", lambda found: other[found[1]], marked)


@pytest.mark.parametrize("marked", CUES.strip().splitlines())
def test_in_a_cue_only_the_words_that_name_a_side_change(marked):
    text, image = both_readings(marked)
    assert exchanged(text) == image
    assert exchanged(image) == text


@pytest.mark.parametrize(
    "marked", ["Side plank *left", "Warrior 2 *right", "*Left down", "Lunge (*left)", "Get it right"]
)
def test_a_name_may_end_in_its_side(marked):
    text, image = both_readings(marked)
    assert exchanged(text, is_name=True) == image
