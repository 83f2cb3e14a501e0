import errno
import os
import tempfile
from unittest import mock

import pytest

import posewright as pw
from posewright.core.errors import PosewrightError
from posewright.formats.atomic import write_atomically


def test_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own(tmp_path):
    (tmp_path / "usual").write_bytes(b"")
    write_atomically(tmp_path / "out", b"one")
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "usual").stat().st_mode
    (tmp_path / "out").chmod(0o640)
    write_atomically(tmp_path / "out", b"two")
    assert ((tmp_path / "out").read_bytes(), (tmp_path / "out").stat().st_mode & 0o777) == (b"two", 0o640)


def test_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PosewrightError, match="disk is full"):
        write_atomically(tmp_path / "out", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"old")]


def test_ctrl_c_in_the_midst_of_writing_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "out").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", mock.Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "out", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"old")]


@pytest.mark.parametrize("room", [0, 2_000])
@pytest.mark.parametrize("name", ["a.glb", "a.bvh", "a.gif", "a.mp4", "a.png"])
def test_a_disk_that_fills_up_gets_no_part_of_any_format(tmp_path, monkeypatch, name, room):
    """The system's limit on a file's size makes real writes fail, FFmpeg's too."""
    resource = pytest.importorskip("resource")
    motion, limits = pw.animate("example:squat", fps=1), resource.getrlimit(resource.RLIMIT_FSIZE)
    (tmp_path / name).write_bytes(b"old")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(PosewrightError, match=r"disk|space"):
            motion.save(tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"old")]


@pytest.mark.parametrize(
    ("name", "cause"), [("no/out", "does not exist"), (".", "is a folder"), ("x" * 300, "too long")]
)
def test_unwritable_path_is_named_with_its_cause(tmp_path, name, cause):
    with pytest.raises(PosewrightError, match=cause):
        write_atomically(tmp_path / name, b"data")
    assert not list(tmp_path.iterdir())


def test_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"data")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"data"
