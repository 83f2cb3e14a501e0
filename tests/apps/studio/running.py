"""Starting a real studio in its own process, and finding a browser for it."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from websockets.sync.client import connect

from tests.apps.command import COMMAND

PATIENCE = 240  # Seconds. A first run compiles the solver and the rigger, on a machine that may be busy.
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
NO_PAINT = """
for (const name of Object.keys(WebGL2RenderingContext.prototype))
    if (/^(draw(Arrays|Elements)|clear$)/.test(name)) WebGL2RenderingContext.prototype[name] = () => {};
for (const side of ["width", "height"])
    Object.defineProperty(HTMLCanvasElement.prototype, side, { set() { this.setAttribute(side, 1); }, get: () => 1 });
addEventListener("DOMContentLoaded", () => (document.body.style.opacity = 0));
"""


@dataclass
class Studio:
    folder: Path
    url: str  # With the token
    pid: int
    state: Path  # Where it keeps drafts

    @property
    def origin(self):
        return self.url.partition("/?")[0]

    @property
    def token(self):
        return self.url.partition("token=")[2]

    def client(self):
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.Client(base_url=f"{self.origin}/api", headers=headers, timeout=PATIENCE, trust_env=False)

    def line_to(self, run):
        """The socket of a run of the live preview."""
        return connect(f"{self.origin.replace('http', 'ws')}/api/live/runs/{run}?token={self.token}", proxy=None)


@contextmanager
def serving(folder, state=None):
    """It keeps its drafts in `state`, or in a folder that goes with it, and never among the user's own."""
    command = [*COMMAND, "studio", folder, "--port", "0", "--no-browser"]
    with TemporaryDirectory() as own_state:
        state = Path(state or own_state)
        environment = os.environ | {"POSEWRIGHT_STATE": str(state)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                url = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
                yield Studio(folder, url, server.pid, state)
            finally:
                server.terminate()


def chromium_path():
    return os.environ.get("POSEWRIGHT_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
