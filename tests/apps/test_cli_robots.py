import numpy as np

from posewright.apps.cli import run


def test_csv_is_written_in_the_form_and_at_the_rate_asked_for(tmp_path, capsys):
    command = ["animate", "example:squat", "--character", "unitree_g1", "-o", str(path := tmp_path / "a.csv")]
    assert run(command) == 0
    assert np.loadtxt(path, delimiter=",", skiprows=1).shape == (325, 36)
    assert run([*command, "--csv-form", "unitree", "--fps", "10"]) == 0
    assert np.loadtxt(path, delimiter=",").shape == (28, 36)
    assert "readers of this form assume 30 Hz" in capsys.readouterr().out
    again = ["animate", str(path), "--csv-fps", "10", "--character", "unitree_g1", "-o", str(tmp_path / "b.csv")]
    assert run(again) == 0
    assert "325 rows at 120 Hz, 2.7 s" in capsys.readouterr().out


def test_robots_own_clip_comes_back_unchanged(shared, tmp_path):
    source, copy = shared / "motion/g1/pick-and-place.csv", tmp_path / "copy.csv"
    assert run(["animate", str(source), "--character", "unitree_g1", "-o", str(copy)]) == 0
    before, after = (np.loadtxt(path, delimiter=",", skiprows=1) for path in (source, copy))
    assert np.abs(after - before).max() < 0.001


def test_csv_of_a_person_is_refused_before_any_file_is_written(tmp_path, capsys):
    assert run(["animate", "example:squat", "-o", str(tmp_path / "a.bvh"), "-o", str(tmp_path / "a.csv")]) == 1
    assert "--character unitree_g1" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
