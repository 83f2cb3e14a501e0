import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import posewright as pw
from posewright.api.formatting import format_document
from posewright.authoring.editing import Draft
from posewright.core.humanoid import INDEX, JOINTS
from posewright.motion.timeline import timeline
from posewright.posecode.syntax import document_lines
from posewright.sources.examples import example_names, example_text
from tests.posecode.documents import document
from tests.solve.documents import random_document

UNTIDY = """\

// A note


posecode   exercise “Say "hi"”
rig humanoid

pose start=standing :
\thips : flex +10.0
# about the first step
step "Left turn" 1.50s ease-in-out:   // slowly

\t\tspine: rotate-in 020
\t\tground-lock: left foot ,right forearm
\t\t# knee_left: flex 5
step "Rest" .5s linear:
repeat 2.0
#end"""
TIDY = """\
# A note

posecode exercise "Say \\"hi\\""
  rig humanoid
  pose start = standing:
    hips: flex 10

  # about the first step
  step "Left turn" 1.5s settle:  # slowly
    spine: twist-left 20
    ground-lock: foot_left, elbow_right
    # knee_left: flex 5

  step "Rest" 0.5s linear:

  repeat 2

  #end
"""


def untidied(text, rng, remarks):
    """The same document, as a careless hand or another program might have saved it."""
    lines = []
    for line in text.splitlines():
        while rng.random() < 0.2:
            lines.append(
                rng.choice(["", " ", f"{' ' * rng.randrange(7)}{rng.choice(['#', '//'])}{rng.choice(remarks)}"])
            )
        line = rng.choice(["", "\t", "  ", "      ", "\u00a0"]) + line.strip()
        if '"' not in line:
            line = line.replace(": ", rng.choice([":", " :  "])).replace("foot_left,", "left foot,")
            line = re.sub(r"(?<=flex )(\d+)$", rng.choice([r"+\1", r"\1.0", r"0\1."]), line)
        elif rng.random() < 0.3:
            line = line.replace('"', "“", 1).replace('"', "”", 1).replace("settle:", "ease-out :")
        lines.append(line + rng.choice(["", "", "  ", f" # {rng.choice(remarks)}"]))
    return rng.choice(["\n", "\r\n"]).join(lines)


def remarks_of(text):
    return [line.comment.lstrip("#/").rstrip() for line in document_lines(text) if line.comment]


def assert_formats_soundly(text):
    tidy = format_document(text)
    assert format_document(tidy) == tidy
    assert pw.check(tidy).ir == pw.check(text).ir
    assert remarks_of(tidy) == remarks_of(text)
    assert format_document(format_document(text, mirror=True), mirror=True) == tidy


def test_the_canonical_form():
    assert format_document(UNTIDY) == TIDY


def test_the_built_in_examples_are_canonical():
    assert [name for name in example_names() if format_document(example_text(name)) != example_text(name)] == []


def test_the_whole_corpus_keeps_its_meaning_and_its_comments(shared):
    valid = [each for each in map(pw.check, (shared / "posecode").glob("*/*.posecode")) if not each.errors]
    assert len(valid) >= 100
    for checked in valid:
        assert_formats_soundly(checked.text)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6), st.lists(st.text(st.characters(exclude_characters="\r\n")), min_size=1, max_size=4))
def test_generated_documents_keep_theirs(seed, remarks):
    text = untidied(random_document(seed), random.Random(seed), [*remarks, " Left, then right", ' "'])
    assert_formats_soundly(text)
    draft = Draft(text)
    assert draft.changed(draft.formatting()).text.replace("\r\n", "\n") == format_document(text)


@pytest.mark.parametrize("cue", [r'"a \"b\" c"', r'"C:\"', r"“back\”", "«x»", '"# no // note"', '""'])
def test_any_cue_keeps_its_text(cue):
    assert_formats_soundly(document(f"cue {cue}"))


def test_prose_round_a_fence_is_left_alone():
    page = "Turn  left:\n\n```posecode\n{}```\n   Done.  \n"
    assert format_document(page.format(UNTIDY + "\n")) == page.format(TIDY)


def test_a_document_with_errors_is_refused():
    with pytest.raises(pw.PosewrightError, match="knees cannot"):
        format_document(document("knees: bend 90"))


def other_side(name):
    return name.replace("_left", "_?").replace("_right", "_left").replace("_?", "_right")


def test_a_mirrored_document_asks_for_the_mirror_image():
    twins = [INDEX[other_side(joint)] for joint in JOINTS]
    for text in map(random_document, range(80)):
        one, other = (timeline(pw.check(each).document, 30) for each in (text, format_document(text, mirror=True)))
        assert np.allclose(other.angles[:-1], one.angles[:-1, twins] * [1, -1, -1])
        assert np.allclose(other.places, one.places * [-1, 1])
        for phase, image in zip(one.phases, other.phases, strict=True):
            wanted = {(each.hold, other_side(each.effector), other_side(each.target)) for each in phase.contacts}
            assert {(each.hold, each.effector, each.target) for each in image.contacts} == wanted


def test_mirroring_changes_the_words_for_sides_and_no_others():
    text = document('cue "Left knee to a right angle, RIGHT arm upright" # left-hand', top='clip "left"')
    image = format_document(text, mirror=True)
    assert 'cue "Right knee to a right angle, LEFT arm upright"  # right-hand' in image
    assert 'clip "left"' in image
