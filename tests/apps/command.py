"""Run the real command line."""

import os
import subprocess
import sys

COMMAND = (sys.executable, "-m", "posewright")


def run(folder, *arguments, stdin="", **environment):
    return subprocess.run(
        [*COMMAND, *arguments],
        cwd=folder,
        input=stdin,
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
    )
