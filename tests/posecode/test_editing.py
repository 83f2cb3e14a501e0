import dataclasses
import json
import random

import pytest

from posewright import PosewrightError, check
from posewright.authoring.editing import Draft, joint_ranges
from posewright.posecode import meanings, parse, vocabulary
from posewright.posecode.joints import key_poses
from posewright.posecode.postures import POSTURES
from posewright.posecode.steps import STEP_KEYWORDS
from posewright.posecode.vocabulary import DECLARATIONS
from posewright.posecode.writing import document_text
from posewright.sources.examples import example_names, example_text
from tests.posecode.documents import document
from tests.solve.documents import random_document


def at_cursor(text):
    """The draft without its `|`, and where that was."""
    before = text[: text.index("|")].split("\n")
    return Draft(text.replace("|", "")), len(before), len(before[-1]) + 1


def offered(text):
    draft, line, column = at_cursor(text)
    return {each.label: each for each in draft.completions(line, column)}


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("|", ["posecode"]),
        ("posecode |", ["exercise", "stretch", "posture"]),
        (document("knees: |"), ["flex", "extend", "hold neutral"]),
        (document("ankle_left: do|r 10"), ["dorsiflex", "plantarflex", "invert", "evert", "hold neutral"]),
        (document("knees: hold |"), ["neutral"]),
        (document("knees: flex |"), []),
        (document("grip: |"), ["hands", "hand_left", "hand_right"]),
        (document("grip: hand_left |", top="prop bar"), ["bar", "bar_left"]),
        (document("grip: hands |", top="prop dip-bars"), ["bars"]),
        (document("pin: pelvis |", top="prop chair"), ["floor", "seat"]),
        (document(heading='step "A" 1s |'), ["flow", "settle", "drive", "snap", "linear"]),
        (document(top="pose start = |"), [name for name in POSTURES if name != "hanging"]),
        (document('cue "knees: |"'), []),
        (document("# knees: |"), []),
    ],
)
def test_only_the_words_that_fit_are_offered(text, labels):
    assert list(offered(text)) == labels


def test_a_line_begins_with_what_its_block_takes():
    in_step = offered(document("ground-lock: feet", "|"))
    assert {"knees", "reach", "cue", "step"} <= set(in_step)
    assert not {"pin", "grip", "repeat", "rig"} & set(in_step)
    in_start = offered(document(top="pose start = standing:\n    |"))
    assert {"knees", "reach"} <= set(in_start) and "cue" not in in_start
    assert "knees" not in offered(document(top="|"))


def test_a_completion_replaces_the_word_and_brings_its_punctuation():
    fresh, inside = offered(document("kn|"))["knees"], offered(document("kn|e: flex 9"))["knees"]
    assert (fresh.column, fresh.end_column, fresh.text) == (5, 7, "knees: ")
    assert (inside.column, inside.end_column, inside.text) == (5, 8, "knees")
    assert offered(document("knees:|"))["flex"].text == " flex "


def test_hover_gives_the_range_and_the_angle_before():
    draft, *cursor = at_cursor(document("forearms: pro|nate 10"))
    shown = draft.hover(*cursor)
    assert (shown.title, shown.column, shown.end_column) == ("forearms: pronate", 15, 22)
    assert "0 to 84 degrees" in shown.paragraphs[1]
    assert shown.paragraphs[2] == "Before this step: elbows: pronate 80"


def test_every_word_has_a_meaning():
    assert set(meanings.KEYWORDS) == {*DECLARATIONS, *STEP_KEYWORDS}
    assert set(meanings.ACTIONS) == {*vocabulary.ACTIONS, "hold"}
    for name in example_names():
        draft = Draft(example_text(name))
        for token in draft.tokens():
            assert token.kind in ("punctuation", "comment") or draft.hover(token.line, token.column), (name, token)


def test_tokens_are_classified_by_their_place():
    draft = Draft(document("reach: knees knee_left # why", "knees: hold neutral", "knies: flex 3"))
    kinds = [[each.kind for each in draft.tokens() if each.line == line] for line in range(4, 8)]
    assert kinds == [
        ["keyword", "string", "duration", "timing", "punctuation"],
        ["keyword", "punctuation", "effector", "target", "comment"],
        ["joint", "punctuation", "action", "action"],
        ["unknown", "punctuation", "unknown", "unknown"],
    ]


def test_the_outline_survives_errors():
    draft = Draft(document("knees: bend 9", 'step "B" 0.5s flow:', "knees: flex 0", "", "# the end"))
    spans = [(each.step, each.name, each.line, each.end_line, each.ends_at) for each in draft.outline()]
    assert spans == [(None, "Start", 3, 3, 0), (0, "A", 4, 5, 1), (1, "B", 6, 7, 1.5)]


def test_fixes_mend_a_document_and_keep_its_line_ends():
    draft = Draft(document("knees: bend 90", "grip: hands bar", "hips: flex 200").replace("\n", "\r\n"))
    fixes = [each.fixes[0] for each in draft.diagnostics()]
    assert [fix.title for fix in fixes] == ["Change bend to flex", "Add prop bar", "Change 200 to 135"]
    mended = draft.changed(change for fix in fixes for change in fix.changes)
    assert not [each for each in mended.diagnostics() if each.severity != "hint"]
    assert mended.text.count("\n") == mended.text.count("\r\n")


def test_any_half_written_text_gets_answers_that_are_json():
    text, rng = example_text("chin-up"), random.Random(0)
    for _ in range(150):
        start = rng.randrange(len(text))
        draft = Draft(text[:start] + rng.choice(["", " ", ":", '"', "\n", "é"]) + text[start + rng.randrange(200) :])
        line, column = text.count("\n", 0, start) + 1, rng.randint(1, 30)
        found = [*draft.diagnostics(), *draft.tokens(), *draft.outline(), *draft.completions(line, column)]
        assert json.dumps([dataclasses.asdict(each) for each in [*found, draft.hover(line, column)] if each])


def test_turning_one_knee_splits_the_line_for_both():
    draft = Draft(document("knees: flex 90 # deep", "ground-lock: feet"))
    turned = draft.changed(draft.set_joint(0, "knee_left", (45.2, 30, None)))
    assert turned.text == document("knee_left: flex 45", "knee_right: flex 90 # deep", "ground-lock: feet")


def test_turning_a_joint_of_the_start_pose_opens_its_block():
    draft = Draft(document())
    turned = draft.changed(draft.set_joint(None, "shoulder_left", (10, None, 500)))
    top = "pose start = standing:\n    shoulder_left: extend 10\n    shoulder_left: abduct 180"
    assert turned.text == document(top=top)
    bare = Draft(document(top="prop box"))
    assert bare.changed(bare.set_joint(None, "neck", (5, 0, 0))).angles(None, "neck") == (5, 0, 0)


def test_turning_a_joint_changes_that_joint_alone():
    rng = random.Random(1)
    texts = [*map(example_text, example_names()), *map(random_document, range(60))]
    for text in [text for text in texts if not check(text).warnings] * 4:
        draft, before = Draft(text), key_poses(parse(text).document)
        step, joint = rng.randrange(len(before) - 1), rng.choice(vocabulary.LANDMARKS[1:])
        wanted = [rng.randint(int(max(least, -15)), int(most)) for least, most in joint_ranges(joint)]
        after = key_poses(parse(draft.changed(draft.set_joint(step, joint, wanted)).text).document)
        expected = before[step + 1] | {(joint, axis): angle for axis, angle in enumerate(wanted)}
        assert after[: step + 1] == before[: step + 1]
        assert {item for item in after[step + 1].items() if item[1]} == {item for item in expected.items() if item[1]}


def test_a_hip_is_turned_no_further_than_the_hinge_leaves_it():
    draft = Draft(document("pelvis: hinge 100"))
    turned = draft.changed(draft.set_joint(0, "hip_left", (-90, None, None)))
    assert turned.angles(0, "hip_left")[0] == -35
    assert not check(turned.text).warnings


@pytest.mark.parametrize("wrong", [(3, "neck", (1, 1, 1)), (0, "knees", (1, 1, 1)), (0, "neck", (float("nan"), 0, 0))])
def test_a_turn_that_means_nothing_is_refused(wrong):
    with pytest.raises(PosewrightError):
        Draft(document()).set_joint(*wrong)


def test_a_written_document_reads_back_with_its_poses_and_contacts():
    for text in [*map(example_text, example_names()), *map(random_document, range(60))]:
        if parse(text).extensions:  # Only published lines are ever written.
            continue
        first = parse(text).document
        second = parse(document_text(first)).document
        for one, other in zip(key_poses(first), key_poses(second), strict=True):
            assert {item for item in one.items() if item[1]} == {item for item in other.items() if item[1]}
        contacts = [
            [{(each.hold, each.effector, each.target) for each in step.contacts} for step in read.steps]
            for read in (first, second)
        ]
        assert contacts[0] == contacts[1]


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["shoulders: flex 90", "ground-lock: feet", 'cue "Up"'], 'Add step "Recover" 1s settle:'),
        (["ground-lock: feet", 'step "B" 1s linear:', 'cue "Wait"'], "Add ground-lock: feet"),
    ],
)
def test_a_hint_is_gone_once_its_fix_is_made(lines, title):
    draft = Draft(document(*lines))
    ((fix,),) = [each.fixes for each in draft.diagnostics()]
    assert fix.title == title
    assert draft.changed(fix.changes).diagnostics() == ()
