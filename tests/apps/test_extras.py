import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "library", "arguments"),
    [
        ("lsp", "pygls", ["lsp"]),
        ("mcp", "mcp", ["mcp"]),
        ("cluster", "distributed", ["batch", "example:squat", "-o", "out", "--scheduler", "unused"]),
    ],
)
def test_a_missing_extra_gets_the_command_that_installs_it(tmp_path, extra, library, arguments):
    code = f"import sys; sys.modules[{library!r}] = None; from posewright.apps.cli import main; main()"
    command = [sys.executable, "-c", code, *arguments]
    result = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert result.returncode == 1
    assert f'pip install "posewright[{extra}]"' in result.stderr and "Traceback" not in result.stderr
