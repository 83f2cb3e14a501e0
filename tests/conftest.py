import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from posewright.apps.threads import use_one_blas_thread

use_one_blas_thread()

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


def node_with(modules, way_out):
    """The Node program, if it is there with a folder of modules."""
    node = shutil.which("node") or shutil.which("node", path=Path(sys.executable).parent)
    if node is None or not modules.is_dir():
        unavailable(f"needs Node and {way_out}")
    return node


@pytest.fixture(scope="session")
def node_with_three(pytestconfig):
    return node_with(pytestconfig.rootpath / "web/node_modules/three", "three.js: npm ci --prefix web")


@pytest.fixture(scope="session")
def validate_glb():
    """A function from a GLB's bytes to the Khronos validator's errors (and, on request, warnings), as strings."""
    folder = Path(__file__).parent / "validator"
    node = node_with(folder / "node_modules", "the Khronos validator: npm ci --prefix tests/validator")

    def findings(data, warnings=False):
        run = subprocess.run([node, folder / "validate.mjs"], input=data, capture_output=True, check=True)
        found = (item for item in json.loads(run.stdout) if item["severity"] <= warnings)
        return [f"{item['code']} at {item.get('pointer')}: {item['message']}" for item in found]

    return findings
