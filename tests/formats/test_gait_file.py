"""`.gait.json` files."""

import json

import pytest

from posewright.core.errors import PosewrightError
from posewright.formats.gait_file import encode_gait, read_gait

DOCUMENT = {
    "format": "posewright-gait",
    "version": 1,
    "seconds": 1.25,
    "stance": 0.6,
    "joints": {"knee_left": {"flex": [20, -3.5, 0.125]}},
}


def test_a_gait_is_read_back_as_it_was_written(tmp_path):
    (path := tmp_path / "Stroll.gait.json").write_text(json.dumps(DOCUMENT | {"source": "Müller [1]"}), "utf-16")
    (copy := tmp_path / "copy.json").write_bytes(encode_gait(read_gait(path)))
    gait = read_gait(copy)
    assert (gait.name, gait.source, gait.seconds, gait.stance) == ("Stroll", "Müller [1]", 1.25, 0.6)
    assert gait.curves["knee_left", "flex"].tolist() == [20, -3.5, 0.125]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "stance": "new"}, "is version 2"),
        ({"format": "scene"}, "not a valid gait"),
        ({"seconds": 0}, r"\$.seconds"),
        ({"seconds": "nan"}, r"\$.seconds"),
        ({"stanse": 0.5}, "unknown field `stanse`"),
        ({"joints": {"tail": {"flex": [1]}}}, 'no joint "tail"'),
        ({"joints": {"knee_left": {"bend": [1]}}}, "it takes flex"),
        ({"joints": {"knee_left": {"flex": [1, 2]}}}, "has 2 numbers"),
        ({"joints": {"knee_left": {"flex": [1e9]}}}, "<= 360"),
    ],
)
def test_a_faulty_gait_is_refused_with_its_cause(tmp_path, change, message):
    (path := tmp_path / "a.gait.json").write_text(json.dumps(DOCUMENT | change))
    with pytest.raises(PosewrightError, match=message):
        read_gait(path)


def test_broken_json_is_refused_with_its_line(tmp_path):
    (path := tmp_path / "a.gait.json").write_text(json.dumps(DOCUMENT, indent=1).replace("1.25", "1,25"))
    with pytest.raises(PosewrightError, match=r"a\.gait\.json:4: "):
        read_gait(path)
