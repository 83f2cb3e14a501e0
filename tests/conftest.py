import os
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def unavailable(reason):
    """Skip a test whose material is missing. CI has all of it, so there the test fails."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material beside the checkout. Its measuring tools become importable."""
    if not SHARED.is_dir():
        unavailable("needs the reference material in ../shared")
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED / "tools"))
    return SHARED
