import os
import subprocess
import sys
import tempfile
from importlib import metadata

import numba
import pytest

import posewright as pw
from posewright.core import cache, jit
from posewright.core.version import VERSION

KERNELS = """
import numpy as np
from posewright.core.jit import kernel, lean_kernel

@lean_kernel
def scaled(x):
    return x * {factor}

@kernel
def ones(count):
    return np.ones(count)

print(scaled(2), scaled(0.25), "compiled" if scaled.stats.cache_misses else "loaded")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The cache's folder. The temporary folder is a fresh one too, here and in child processes."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("POSEWRIGHT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "cache"


def install(folder, factor=3, then="", first=""):
    script = folder.parent / "install" / "kernels.py"
    script.parent.mkdir(exist_ok=True)
    script.write_text(first + KERNELS.format(factor=factor) + then)
    return script


def run(script, copies=1):
    runs = [subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) for _ in range(copies)]
    printed = [each.communicate()[0].strip() for each in runs]
    assert [each.returncode for each in runs] == [0] * copies
    return printed


def never():
    raise AssertionError("it should have been remembered")


def test_two_first_runs_at_once_leave_kernels_that_a_read_only_run_loads(folder):
    script = install(folder, then="assert ones(2).sum() == 2")
    assert [line.split()[:2] for line in run(script, copies=2)] == [["6", "0.75"]] * 2
    entries = {path: path.stat().st_mtime_ns for path in (folder / "kernels").iterdir()}
    assert len(entries) == 3
    for place in (folder / "kernels", script.parent):
        place.chmod(0o555)
    assert run(script) == ["6 0.75 loaded"]
    assert {path: path.stat().st_mtime_ns for path in (folder / "kernels").iterdir()} == entries
    assert list(script.parent.iterdir()) == [script]


def test_a_kernel_that_allocates_loads_without_the_compilers_set_up(folder):
    if not numba.__version__.startswith(jit._TESTED_SERIES):
        pytest.skip("any other Numba is always set up")
    script = install(folder, then="import sys\nprint(ones(2).sum(), 'numba.np.linalg' in sys.modules)")
    assert [each.split("\n")[1] for each in run(script) + run(script)] == ["2.0 True", "2.0 False"]


def test_kernels_are_kept_though_the_folder_cannot_be_made_and_follow_their_source(folder):
    folder.write_text("A file in its place stops even the superuser.")
    script = install(folder)
    assert run(script) + run(script) == ["6 0.75 compiled", "6 0.75 loaded"]
    assert list(script.parent.iterdir()) == [script]
    assert run(install(folder, factor=4)) == ["8 1.0 compiled"]


def test_numbas_own_cache_is_used_where_its_internals_are_gone(folder):
    hide = "import numba\ndel numba.core.cpu.CPUTargetOptions.__bases__[0].no_cfunc_wrapper\n"
    # Numba itself needs this one, so it is hidden only while our decorators look for it.
    hide += "dumps = numba.core.serialize.dumps\ndel numba.core.serialize.dumps\n"
    hide += "import posewright.core.jit\nnumba.core.serialize.dumps = dumps\n"
    script = install(folder, first=hide)
    assert run(script) + run(script) == ["6 0.75 compiled", "6 0.75 loaded"]
    assert not folder.exists()


def test_kernels_are_compiled_anew_where_numbas_internals_have_changed(folder):
    script = install(folder, first="import numba\nnumba.core.compiler.CompileResult._rebuild = lambda: None\n")
    assert run(script) + run(script) == ["6 0.75 compiled"] * 2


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
