import msgspec
import pytest

from posewright.core.errors import PosewrightError
from posewright.core.toml import parse_toml


class Form(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    files: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()


def test_long_lists_of_file_names_and_decimals_are_no_dotted_keys():
    form = parse_toml(f"version = 1  # {'.' * 500}\nfiles = {['a.bvh'] * 500}\nnumbers = {[0.5] * 500}", Form, 1)
    assert (form.files, form.numbers) == (("a.bvh",) * 500, (0.5,) * 500)


@pytest.mark.parametrize("part", ["a", '"a,b"', "'#'"])
def test_a_key_of_very_many_parts_is_refused_with_its_line(part):
    with pytest.raises(PosewrightError, match=r"line 2 has a key of over \d+ parts"):
        parse_toml(f"version = 1\n{'.'.join([part] * 50_000)} = 1", Form, 1)


def test_a_very_long_word_is_not_quoted_whole():
    with pytest.raises(PosewrightError, match="unknown field") as refusal:
        parse_toml(f"version = 1\n{'a' * 50_000} = 1", Form, 1)
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("numbers =\u00a0[1]", "no-break"),
        ("files = [\u201ca\u201d]", "curly quote"),
        (r'files = ["clips\walk.bvh"]', "backslash"),
        ("height = 1,7", "decimal comma"),
    ],
)
def test_a_line_that_looks_right_is_refused_with_what_is_wrong_in_it(line, cause):
    with pytest.raises(PosewrightError, match=f"line 2.*{cause}"):
        parse_toml(f"version = 1\n{line}\n", Form, 1)
