"""Posewright beside mink and Blender, in processor time. Run: python -m benchmarks peers"""

import importlib.util
import shutil
from collections.abc import Iterator


def rows() -> Iterator[tuple[str, str]]:
    if importlib.util.find_spec("mink") is None:
        yield "Beside mink", "skipped: pip install -e '.[bench]'"
    else:
        from benchmarks import peers_mink

        yield from peers_mink.rows()
    if shutil.which("blender") is None:
        yield "Beside Blender", "skipped: apt-get install blender python3-numpy"
    else:
        from benchmarks import peers_blender

        yield from peers_blender.rows()
