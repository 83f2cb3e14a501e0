"""The printed programme, as a PDF reader finds it."""

import numpy as np
import pypdfium2
import pytest

import posewright as pw
from posewright.handout.holds import holds_of, with_hold
from posewright.handout.paper import ARROW
from posewright.render.arrows import arrows
from posewright.render.camera import plan_shot
from tests.apps.command import run
from tests.handout.programmes import PLAN, RAISE, texts, write_plan


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    write_plan(folder := tmp_path_factory.mktemp("plan"))
    return folder / "plan.pdf", run(folder.parent, "programme", folder / "plan.toml", "-o", folder / "plan.pdf")


def test_a_handout_has_its_words_as_real_text(printed):
    (page,) = texts(printed[0])
    for words in (
        *("Shoulder <plan>", "For Zoë Ж.", "Stop if it hurts.", "Standing", "Mon Tue", "Page 1 / 1"),
        "Left shoulder: raise the arm to the side no more than 80°",
        "3 sets · 12 times · On each side · Hold for 2 s · Rest for 2 min between sets",
        *("Raise the arm <b>high</b> {nb}", "2. Quick raise 5 times"),
    ):
        assert words in page


def test_a_hold_is_a_line_of_text_that_lasts_as_prescribed(printed):
    page = pypdfium2.PdfDocument(printed[0])[0]
    assert sum(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects()) == 2 * 3
    assert "3. Pause: Hold for 2 s Keep breathing" in texts(printed[0])[0]


def test_arrows_are_printed(printed):
    pixels = np.asarray(pypdfium2.PdfDocument(printed[0])[0].render(1.5).to_pil().convert("RGB")).astype(int)
    assert (np.abs(pixels - ARROW).max(axis=2) < 10).sum() > 100


def test_the_command_says_what_gave_way(printed):
    assert printed[1].returncode == 0
    assert "note: 2. Quick raise: shoulder_left keeps to its limit of 80" in printed[1].stderr


def test_an_arrow_follows_the_part_that_moves_and_no_other():
    motion = pw.animate(RAISE)
    view = plan_shot(motion.character, motion.clip, view="front").camera((200, 200)).view(9, (200, 200))
    (lift,), (lower,) = (arrows(motion.character, motion.clip, *span, view) for span in ((0, 9), (15, 24)))
    assert (lift[-1, 0] > lift[0, 0] + 20, lift[-1, 1] < lift[0, 1] - 40) == (True, True)
    assert lower[-1, 1] > lower[0, 1] + 40
    assert not arrows(motion.character, motion.clip, 9, 15, view)


def test_a_movement_without_a_hold_is_held_at_its_farthest_pose():
    motion = pw.animate("example:squat")
    held = with_hold(motion.character, motion.clip, 4)
    assert holds_of(motion.character, held) == [False, True, False]
    assert held.seconds == pytest.approx(motion.clip.seconds + 4)


def test_exercises_fill_numbered_pages_and_none_is_parted(tmp_path):
    motions = [pw.animate(RAISE)] * 4
    for name in ("a.pdf", "b.pdf"):
        pw.save_motions(motions, tmp_path / name)
    first, last = texts(tmp_path / "a.pdf")
    assert ("Page 1 / 2" in first, "Page 2 / 2" in last) == (True, True)
    assert [(page.count("12 times"), page.count("Lower")) for page in (first, last)] == [(3, 3), (1, 1)]
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_a_documents_dose_is_the_default(tmp_path):
    plan = write_plan(tmp_path, PLAN.replace('view = "back"', "each_side = false\nrest = 0"))
    (tmp_path / "moves/raise.posecode").write_text(RAISE + "  sets 2\n  rest 30s\n  each side\n")
    pw.solve_programme(plan).save(tmp_path / "plan.pdf")
    pw.save_motions([pw.animate(tmp_path / "moves/raise.posecode")], tmp_path / "own.pdf")
    assert "Quick raise 2 sets · 5 times 1" in texts(tmp_path / "plan.pdf")[0]
    assert "2 sets · 12 times · On each side · Rest for 30 s" in texts(tmp_path / "own.pdf")[0]


def test_a_highlight_tints_its_part_and_no_other(tmp_path):
    text = 'version = 1\ntitle = "A"\n[[exercises]]\nsource = "moves/raise.posecode"\nview = "front"\n'
    starts = []
    for more in ("", 'highlight = "thigh_left"'):
        pw.solve_programme(write_plan(tmp_path, text + more)).save(tmp_path / "plan.pdf")
        objects = pypdfium2.PdfDocument((tmp_path / "plan.pdf").read_bytes())[0].get_objects()
        picture = next(each for each in objects if isinstance(each, pypdfium2.PdfImage)).get_bitmap().to_pil()
        starts.append(np.asarray(picture.convert("RGB")).astype(int))
    body, tinted = np.argwhere(starts[0].min(axis=2) < 120), np.argwhere(np.abs(starts[1] - starts[0]).max(axis=2) > 40)
    (top, left), (bottom, _) = (tinted.min(axis=0) - body.min(axis=0)) / np.ptp(body, axis=0), tinted.max(axis=0)
    assert (0.4 < top < 0.6, left > 0.4, bottom < body[:, 0].max() - 0.15 * np.ptp(body[:, 0])) == (True, True, True)


def test_text_longer_than_a_page_runs_on(tmp_path):
    notes = "Line\\n" * 70 + "The end"
    plan = write_plan(tmp_path, PLAN.replace("Stop if it hurts.", notes).replace("sets = 3", f'notes = "{notes}"'))
    pw.solve_programme(plan).save(tmp_path / "plan.pdf")
    whole = " ".join(texts(tmp_path / "plan.pdf"))
    assert (whole.count("Line"), whole.count("The end"), whole.count("Keep breathing")) == (140, 2, 2)


def test_its_own_words_can_be_translated_and_the_tighter_limit_wins(tmp_path):
    plan = write_plan(tmp_path, PLAN + '[words]\nrepeat = "{} раз"\ndays = ["Пн"]\n')
    solved = pw.solve_programme(plan, limits={"shoulder_left": {"abduct": 60}, "knees": {"extend": 0}})
    solved.save(tmp_path / "plan.pdf")
    (page,) = texts(tmp_path / "plan.pdf")
    assert all(words in page for words in ("5 раз", "Пн", "no more than 60°", "Right knee: do not bend backwards"))
    assert 'limit of 60 degrees of abduct in "Lift"' in solved.motions[0].measured["limits"].faults[0].message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "", 'must be "version = 1"'),
        ("sets = 3", "reps = 3", "unknown field `reps`"),
        ("sets = 3", "sets = 0", "sets"),
        ("moves/raise", "moves/rise", "exercise 1: "),
        ('"back"', '"behind"', "exercise 2: a view is"),
        ("sets = 3", 'highlight = ["thigh"]', 'did you mean "thighs"'),
        ("abduct = 80", "lift = 80", "no action of shoulder_left"),
        ("[[sections.exercises]]", "[[exercises]]", "write [[sections.exercises]]"),
    ],
)
def test_a_wrong_programme_is_refused_before_anything_is_written(tmp_path, old, new, cause):
    write_plan(tmp_path, PLAN.replace(old, new))
    done = run(tmp_path, "programme", "plan.toml", "-o", "plan.pdf")
    assert (done.returncode, cause in done.stderr, (tmp_path / "plan.pdf").exists()) == (1, True, False), done.stderr


def test_no_output_replaces_the_programme(tmp_path):
    plan = write_plan(tmp_path).rename(tmp_path / "plan.html")
    assert "would be lost" in run(tmp_path, "programme", plan, "-o", plan).stderr
