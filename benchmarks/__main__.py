"""Print every benchmark's figures in one table, or only those of the modules named."""

import importlib
import sys
from pathlib import Path

MODULES = ("solving", "startup", "rigging", "retargeting", "gating")  # `gaits` and `quality` take minutes.
SHARED = Path(__file__).resolve().parents[2] / "shared"

if not SHARED.is_dir():
    sys.exit("The benchmarks need the reference material in ../shared.")
for name in sys.argv[1:] or MODULES:
    for label, figure in importlib.import_module(f"benchmarks.{name}").rows():
        print(f"{label:<72} {figure}", flush=True)
