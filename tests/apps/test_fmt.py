import pytest

from tests.apps.command import run, spawn
from tests.posecode.documents import document

UNTIDY = 'posecode stretch "Café"\nstep "Left" 1s ease-in:\nknee_left:flex 20\n'
TIDY = 'posecode stretch "Café"\n\n  step "Left" 1s drive:\n    knee_left: flex 20\n'


def test_check_shows_the_change_and_writes_nothing(tmp_path):
    (tmp_path / "a.posecode").write_text(UNTIDY, "utf-8")
    result = run(tmp_path, "fmt", "--check", "a.posecode")
    assert result.returncode == 1 and "+    knee_left: flex 20" in result.stdout
    assert (tmp_path / "a.posecode").read_text("utf-8") == UNTIDY
    assert run(tmp_path, "fmt", "a.posecode").returncode == 0
    assert run(tmp_path, "fmt", "--check", "a.posecode").returncode == 0


@pytest.mark.parametrize(
    ("saved", "written"), [("utf-8", "utf-8"), ("utf-8-sig", "utf-8-sig"), ("utf-16", "utf-8"), ("cp1252", "cp1252")]
)
def test_a_file_keeps_its_line_ends_and_its_letters(tmp_path, saved, written):
    (tmp_path / "a.posecode").write_text(UNTIDY, saved, newline="\r\n")
    run(tmp_path, "fmt", "a.posecode")
    assert (tmp_path / "a.posecode").read_bytes() == TIDY.replace("\n", "\r\n").encode(written)


def test_in_a_folder_a_faulty_document_fails_alone_and_is_untouched(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "bad.posecode").write_text(document("knees: bend 9"))
    (tmp_path / "sub" / "good.posecode").write_text(UNTIDY, "utf-8")
    result = run(tmp_path, "fmt", ".")
    assert result.returncode == 1 and "bad.posecode:5:12" in result.stderr
    assert (tmp_path / "bad.posecode").read_text() == document("knees: bend 9")
    assert (tmp_path / "sub" / "good.posecode").read_text("utf-8") == TIDY


def test_a_mirror_image_is_printed_or_goes_to_its_own_file_and_the_original_stays(tmp_path):
    (tmp_path / "a.posecode").write_text(TIDY, "utf-8")
    image = TIDY.replace("Left", "Right").replace("left", "right")
    assert run(tmp_path, "fmt", "--mirror", "a.posecode", "./a.posecode").stdout == image
    run(tmp_path, "fmt", "--mirror", "a.posecode", "-o", "b.posecode")
    assert "takes one document" in run(tmp_path, "fmt", "--mirror", ".").stderr
    assert [(tmp_path / f"{name}.posecode").read_text("utf-8") for name in "ab"] == [TIDY, image]


def test_standard_input_is_printed_without_loading_numpy(tmp_path):
    result = spawn(tmp_path, "fmt", "-", stdin=UNTIDY, PYTHONPROFILEIMPORTTIME="1")
    assert result.stdout == TIDY
    assert "posecode.layout" in result.stderr and "numpy" not in result.stderr and "numba" not in result.stderr
