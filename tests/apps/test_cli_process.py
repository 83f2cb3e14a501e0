"""The command as a process: its standard output, Ctrl-C and being killed."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.apps.command import COMMAND, spawn

# The command, with a Ctrl-C at the moment that a module is imported
INTERRUPTED_IMPORT = """
import signal, sys
module, fate = sys.argv.pop(1), sys.argv.pop(1)

class Finaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

class Finder:
    def find_spec(self, name, *_):
        if name == module and fate == "dropped":
            Finaliser()
        elif name == module:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise error if fate == "raised" else ImportError("initialization failed") from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
from posewright.apps.cli import main
main()
"""


@pytest.mark.parametrize(
    ("module", "fate"),
    [("posewright.apps.cli.process", "raised"), ("cyclopts", "raised"), ("numpy", "changed"), ("numpy", "dropped")],
)
def test_ctrl_c_during_start_up_ends_the_command_quietly(tmp_path, module, fate):
    command = [sys.executable, "-c", INTERRUPTED_IMPORT, module, fate, "animate", "example:squat", "-o", "a.glb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "Interrupted.\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [("examples", "squat"), ("check", "--json", "example:squat"), ("--help",)])
def test_a_full_standard_output_gets_one_line(arguments):
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("error: cannot write to standard output") and result.stderr.count("\n") == 1


def test_a_document_is_printed_to_a_pipe_in_utf8_whatever_the_locale(tmp_path):
    assert "Plié" in spawn(tmp_path, "examples", "plie-and-rise", PYTHONUTF8="0", PYTHONIOENCODING="cp932").stdout


@pytest.mark.parametrize(("last_words", "status"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_the_language_server_exits_as_the_protocol_asks(last_words, status):
    def framed(number, method):
        message = {"jsonrpc": "2.0", "method": method} | ({} if method == "exit" else {"id": number})
        text = json.dumps(message | ({"params": {"capabilities": {}}} if method == "initialize" else {}))
        return f"Content-Length: {len(text)}\r\n\r\n{text}".encode()

    said = b"".join(framed(*each) for each in enumerate(["initialize", *last_words], 1))
    result = subprocess.run([*COMMAND, "lsp"], input=said, capture_output=True)
    assert (result.returncode, result.stderr) == (status, b"")


def is_encoding(process):
    """A child that has just ended, such as the one that asks FFmpeg's version, has no command line to read."""
    with suppress(psutil.NoSuchProcess):
        return any("libx264" in child.cmdline() for child in process.children())
    return False


def test_a_run_that_is_killed_while_it_encodes_a_movie_leaves_nothing_behind(tmp_path):
    command = [*COMMAND, "animate", "example:squat", "--loops", "20", "-o", "a.mp4"]
    with psutil.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        while process.poll() is None and not is_encoding(process):
            time.sleep(0.2)
        assert process.poll() is None
        process.kill()
    assert not list(tmp_path.iterdir())
