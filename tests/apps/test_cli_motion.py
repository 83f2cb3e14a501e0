"""The real command, solving."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.apps.command import COMMAND, run
from tests.posecode.documents import document

NOD = document("neck: flex 20", "ground-lock: feet", top='clip "nod"', heading='step "Nod" 0.2s settle:')
OUT_OF_REACH = document("ground-lock: feet", "reach: hand_left bar_left", top="prop bar")


def test_one_run_writes_every_format_from_standard_input(tmp_path):
    openings = {"a.glb": b"glTF", "a.bvh": b"HIERARCHY", "a.gif": b"GIF89a", "a.mp4": b"ftyp", "a.png": b"PNG"}
    options = [word for name in openings for word in ("-o", name)]
    result = run(tmp_path, "animate", *options, "-", "--fps", "20", "--loops", "2", "--report", "a.md", stdin=NOD)
    assert result.returncode == 0, result.stderr
    assert 'clip "nod" is ignored' in result.stderr
    for name, opening in openings.items():
        assert opening in (tmp_path / name).read_bytes()[:12]
    assert "Frames: 17\n" in (tmp_path / "a.bvh").read_text()
    assert "| Sliding |" in (tmp_path / "a.md").read_text()


def test_a_missed_contact_warns_in_animate_and_fails_check(tmp_path):
    animated = run(tmp_path, "animate", "-", "-o", "a.glb", stdin=OUT_OF_REACH)
    assert animated.returncode == 0
    assert "<stdin>:6: warning: hand_left ends" in animated.stderr

    checked = run(tmp_path, "check", "--solve", "--json", "example:squat", "-", stdin=OUT_OF_REACH)
    sound, short = (json.loads(line)["report"] for line in checked.stdout.splitlines())
    assert (checked.returncode, sound["passed"], short["passed"]) == (1, True, False)
    assert short["gates"]["contacts"]["faults"][0]["line"] == 6


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_a_first_run_says_that_it_compiles_and_stops_cleanly_on_ctrl_c(tmp_path):
    with subprocess.Popen(
        [*COMMAND, "animate", "example:squat", "-o", "a.glb"],
        cwd=tmp_path,
        env=os.environ | {"POSEWRIGHT_CACHE": str(tmp_path / "cache")},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it ignored.
    ) as process:
        assert any(line.startswith("Compiling") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert (process.returncode, rest.splitlines()[-1]) == (130, "Interrupted.")
    assert "Traceback" not in rest
    assert not (tmp_path / "a.glb").exists()
