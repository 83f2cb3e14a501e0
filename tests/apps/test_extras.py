import sys

import pytest

from tests.apps.command import run


@pytest.mark.parametrize(
    ("extra", "library", "arguments"),
    [
        ("lsp", "pygls", ["lsp"]),
    ],
)
def test_a_missing_extra_gets_the_command_that_installs_it(tmp_path, monkeypatch, extra, library, arguments):
    for name in list(sys.modules):
        if name.startswith((f"{library}.", f"posewright.apps.{arguments[0]}")):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, library, None)
    result = run(tmp_path, *arguments)
    assert result.returncode == 1
    assert f'pip install "posewright[{extra}]"' in result.stderr
