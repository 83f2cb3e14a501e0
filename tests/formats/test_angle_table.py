"""Tables of joint angles, as people save them."""

import numpy as np
import pytest

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_GAIT_BYTES
from posewright.formats.angle_table import read_angle_table
from tests.motion.gait.tables import PERCENT, degrees, text

ANGLES = degrees()
HIP, KNEE, ANKLE = ANGLES.T
SPREAD = np.full(len(PERCENT), 4.5)


def comma(number):
    return f"{number:g}".replace(".", ",")


SAVED = {
    "semicolons and decimal commas": text(None, "Gangzyklus (%);Hüfte;Knie;Sprunggelenk", PERCENT, ";", comma),
    "quoted decimal commas": text(cell=lambda number: f'"{comma(number)}"'),
    "titles, units and a total": "Hip, knee and ankle in gait\n\n"
    + text(header="% Gait Cycle,Hip,Knee,Ankle\n%,deg,deg,deg")
    + "\nMean,7,24,-1\nSource: ours\n",
    "another order": text(ANGLES[:, ::-1], "pct\tLAnkleAngles\tknee_angle_l\tHip Flex/Ext (°)", delimiter="\t"),
    "means and spreads in two rows": text(
        np.c_[SPREAD, HIP, KNEE, SPREAD, ANKLE, SPREAD], "Cycle,Hip,,Knee,,Ankle,\n,SD,Mean,Mean,SD,Mean,SD"
    ),
    "other quantities": text(np.c_[SPREAD, SPREAD, ANGLES], "percent,hip_adduction,knee moment,hip_flexion,knee,ankle"),
    "lined up with spaces": text(header="Gait cycle   Hip flexion   Knee flexion   Ankle", delimiter="    "),
    "opposite signs, named": text(ANGLES * [-1, 1, -1], "percent,hip extension,knee flexion,ankle plantarflexion"),
    "radians": text(np.radians(ANGLES)),
    "fractions of the cycle": text(header="phase,hip,knee,ankle", first=PERCENT / 100),
    "frames": text(header="frame,hip,knee,ankle", first=np.arange(1, 22)),
    "no column of phase": text(ANGLES[:, 1:], "hip,knee,ankle", HIP),
    "degree signs and true minuses": text(cell=lambda number: f"{number:g}°".replace("-", "\u2212")),
}


def read(tmp_path, content, encoding="utf-8"):
    (path := tmp_path / "angles.csv").write_bytes(content.encode(encoding))
    return read_angle_table(path)


@pytest.mark.parametrize("way", SAVED)
def test_a_table_means_the_same_however_it_is_laid_out(tmp_path, way):
    table = read(tmp_path, SAVED[way])
    assert table.phases == pytest.approx(PERCENT / 100)
    assert table.degrees == pytest.approx(ANGLES, abs=0.01)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_spreadsheets_encodings_are_read(tmp_path, encoding):
    table = read(tmp_path, SAVED["semicolons and decimal commas"].replace("\n", "\r\n"), encoding)
    assert table.degrees == pytest.approx(ANGLES)


@pytest.mark.parametrize("rows", [21, 20])
def test_timed_rows_give_the_cycles_length_whether_or_not_the_last_repeats_the_first(tmp_path, rows):
    table = read(tmp_path, text(ANGLES[:rows], "time (s),hip,knee,ankle", 3 + 0.06 * np.arange(rows)))
    assert table.seconds == pytest.approx(1.2)
    assert table.phases == pytest.approx(PERCENT[:rows] / 100)


def test_a_row_with_a_word_for_its_phase_is_left_out_with_a_note(tmp_path):
    table = read(tmp_path, text().replace("\n10,", "\nabout 10,"))
    assert table.degrees == pytest.approx(np.delete(ANGLES, 2, axis=0))
    assert table.notes == ('line 4, "about 10", has no place in the cycle and is left out',)


def test_an_empty_cell_is_left_out_with_a_note(tmp_path):
    table = read(tmp_path, text().replace(f"\n10,{HIP[2]:g},", "\n10,,"))
    assert np.argwhere(np.isnan(table.degrees)).tolist() == [[2, 0]]
    assert table.notes == ("the hip is empty in 1 of 21 rows",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text(header="percent,hip,knee,elbow"), "no columns of hip, knee and ankle"),
        (text().replace(f"\n10,{HIP[2]:g},", "\n10,#REF!,"), 'csv:4: the hip, "#REF!", is not a number'),
        (text().replace(f"\n10,{HIP[2]:g},", "\n10,1933,"), "csv:4: no hip bends by 1933"),
        (text().replace("\n10,", "\n#DIV/0!,"), 'csv:4: the phase, "#DIV/0!", is not a number'),
        (text().replace("\n10,", "\nNaN,"), 'csv:4: the phase, "NaN", is not a number'),
        (text(cell=comma), "csv:2: .* separate the columns by semicolons"),
        (text(ANGLES[:13], first=PERCENT[:13]), "csv:14: the rows run from 0 to 60"),
        (text(ANGLES[::5], first=PERCENT[::5]), "at least 8 rows"),
        ("PK\x03\x04", "binary file"),
        (" \n", "is empty"),
        ("1," * MAX_GAIT_BYTES, "too large"),
    ],
    ids=range(11),
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(PosewrightError, match=message):
        read(tmp_path, content)
