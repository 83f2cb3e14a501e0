import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from importlib import metadata

import numba
import pytest

import posewright as pw
from posewright.core import cache
from posewright.core.cores import usable_cores
from posewright.core.jit import subroutine
from posewright.core.jit.kernels import every_kernel
from posewright.core.version import VERSION

HELPERS = """
from posewright.core.jit import subroutine

@subroutine
def times(x):
    return x * {factor}
"""
KERNELS = """
import numpy as np
from constants import OFFSET
from helpers import times
from posewright.core.arrays import Floats1
from posewright.core.jit import kernel

@kernel
def scaled(x: int):
    return times(x) + OFFSET

@kernel
def first(values: Floats1):
    return values[0]
"""
# Prints some results, and then which kernels this process compiled.
PROGRAM = """
import numpy as np
from numba.core import event
{first}
from kernels import first, scaled

with event.install_recorder("numba:compile") as recorded:
    results = scaled(2), scaled(0.25), first(np.ones(1))
print(*results, *sorted({{each.data["dispatcher"].__name__ for _, each in recorded.buffer}} & {{"first", "scaled"}}))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The cache's folder. The temporary folder is a fresh one too, here and in child processes."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("POSEWRIGHT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "cache"


def install(folder, factor=3, offset=0, first="", place="install"):
    home = folder.parent / place
    home.mkdir(exist_ok=True)
    (home / "constants.py").write_text(f"OFFSET = {offset}")
    (home / "helpers.py").write_text(HELPERS.format(factor=factor))
    (home / "kernels.py").write_text(KERNELS)
    (home / "program.py").write_text(PROGRAM.format(first=first))
    return home / "program.py"


def run(script, copies=1):
    runs = [subprocess.Popen([sys.executable, "-B", script], stdout=subprocess.PIPE, text=True) for _ in range(copies)]
    printed = [each.communicate()[0].strip() for each in runs]
    assert [each.returncode for each in runs] == [0] * copies
    return printed


def never():
    raise AssertionError("it should have been remembered")


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_two_first_runs_share_the_work_and_any_copy_of_the_program_loads_it_without_writing(folder):
    lines = [line.split() for line in run(install(folder), copies=2)]
    assert [line[:3] for line in lines] == [["6", "0.75", "1.0"]] * 2
    assert (lines[0] + lines[1]).count("first") == 1
    before, copy = files_in(folder), install(folder, place="elsewhere")
    installed = files_in(copy.parent)
    for place in (folder, *folder.glob("*"), *folder.glob("kernels/*")):
        place.chmod(0o555)
    assert run(copy) == ["6 0.75 1.0"]
    assert (files_in(folder), files_in(copy.parent)) == (before, installed)


def test_a_change_in_another_file_compiles_only_the_kernels_that_it_reaches(folder):
    folder.write_text("A file in the folder's place stops even the superuser, so the spare folder is used.")
    assert run(install(folder)) == ["6 0.75 1.0 first scaled"]
    assert run(install(folder, factor=4)) == ["8 1.0 1.0 scaled"]
    assert run(install(folder, factor=4, offset=1)) == ["9 2.0 1.0 scaled"]


def test_a_damaged_kernel_is_compiled_again(folder):
    run(program := install(folder))
    for entry in (*folder.glob("kernels/first-*/*.nbc"), *folder.glob("kernels/scaled-*/*.nbi")):
        entry.write_bytes(entry.read_bytes()[:-40])
    assert run(program) + run(program) == ["6 0.75 1.0 first scaled", "6 0.75 1.0"]


def test_kernels_run_where_nothing_can_be_stored(folder):
    folder.write_text("in the way")
    program = install(folder, first="import tempfile\ntempfile.tempdir = __file__")
    assert run(program) == ["6 0.75 1.0 first scaled"]


def test_a_helper_compiles_kernels_from_their_annotations(folder):
    program = install(folder)
    helper = [sys.executable, "-B", "-m", "posewright.core.jit", "kernels:first"]
    subprocess.run(helper, cwd=program.parent, check=True)
    assert run(program) == ["6 0.75 1.0 " + ("scaled" if usable_cores() > 1 else "first scaled")]


def test_every_kernel_can_be_compiled_ahead():
    assert [each.name for each in every_kernel() if not each.signature] == []


def test_compiled_arithmetic_rounds_as_written_so_a_first_run_gives_what_later_ones_do():
    def rounded(large, small):
        return (large + small) - large, small * small - 0.01, small / 49.0

    compiled = subroutine(rounded)
    assert numba.njit(lambda *values: compiled(*values))(1e17, 0.1) == rounded(1e17, 0.1)


def test_the_release_in_the_keys_is_the_packages():
    assert VERSION == pw.__version__ == metadata.version("posewright")


def test_a_value_is_made_once_for_each_key(folder):
    assert cache.remembered("things", "a", lambda: [1]) == cache.remembered("things", "a", never) == [1]
    assert cache.remembered("things", "b", lambda: [2]) == [2]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-3], lambda data: data.replace(b"old", b"odd")]
)
def test_a_damaged_entry_is_made_anew(folder, damage):
    cache.remembered("things", "a", lambda: "old")
    (entry,) = (folder / "things").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.remembered("things", "a", lambda: "new") == cache.remembered("things", "a", never) == "new"


def test_only_so_many_values_are_kept(folder):
    for key in range(cache.MOST_REMEMBERED + 5):
        cache.remembered("things", str(key), lambda: "value")
    assert len(list((folder / "things").iterdir())) == cache.MOST_REMEMBERED


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="Windows gives each user a temporary folder")
def test_a_spare_folder_that_others_can_write_to_is_not_used(folder):
    folder.write_text("in the way")
    cache.remembered("things", "a", lambda: "planted")
    (spare,) = (folder.parent / "temporary").iterdir()
    spare.chmod(0o777)
    assert cache.remembered("things", "a", lambda: "fresh") == "fresh"


def test_a_characters_digest_follows_what_is_measured_of_it():
    body = pw.load_character("mannequin")
    first, *others = body.parts
    edits = {"name": "sword"}, {"held": True}, {"positions": first.positions + 1e-9}, {"faces": first.faces[:, ::-1]}
    changed = [replace(body, parts=(replace(first, **edit), *others)) for edit in edits]
    assert len({each.digest for each in (body, *changed, replace(body, stance=-body.stance))}) == len(edits) + 2
    assert replace(body, name="twin", parts=(replace(first, colour=(1, 0, 0)), *others)).digest == body.digest


def test_a_command_loads_its_kernels_without_scipys_linear_algebra_and_can_import_that_later():
    code = """
import sys, numpy
from posewright.core.compiling import own_process
from posewright.solve.kernels.kinematics import mass_centre
own_process.set()
mass_centre(numpy.zeros((1, 16)), numpy.ones(1), numpy.zeros((1, 3)))
print("scipy.linalg" in sys.modules)
import scipy.linalg.cython_blas
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"False"
