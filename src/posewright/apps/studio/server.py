"""The application on a loopback port."""

import secrets
import socket
import threading
from pathlib import Path

import uvicorn

from posewright.api.motion import animate
from posewright.apps.studio.app import create_app
from posewright.apps.studio.folder import Folder
from posewright.apps.studio.guard import LOOPBACK
from posewright.apps.studio.studio import Own, Studio
from posewright.core.errors import PosewrightError

# A browser keeps its settings by port, so the same one is tried first on every run.
USUAL_PORTS = (*range(7673, 7683), 0)


class Server:
    """It listens from the moment that it is made, and answers once it is run."""

    def __init__(self, folder: Path, port: int | None, own: Own, verbose: bool = False) -> None:
        token = secrets.token_urlsafe(24)
        self.folder = Folder(folder)
        app = create_app(Studio(self.folder, own), token)
        self._socket = _listen(port)
        self.url = f"http://{LOOPBACK}:{self._socket.getsockname()[1]}/?token={token}"
        level = "info" if verbose else "warning"
        config = uvicorn.Config(
            app, log_level=level, proxy_headers=False, timeout_graceful_shutdown=1, ws_max_size=8_000_000
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until Ctrl-C."""
        # The solver's compiled code loads while the browser starts.
        threading.Thread(target=animate, args=("example:squat",), daemon=True).start()
        self._server.run([self._socket])


def _listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise PosewrightError(f"a port is from 0 to 65535, not {port}")
    for candidate in USUAL_PORTS if port is None else (port,):
        try:
            listener = socket.create_server((LOOPBACK, candidate))
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0]
        else:
            # Otherwise a response's body waits some 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise PosewrightError(f"cannot listen on port {candidate}: {reason}; choose another with --port")
