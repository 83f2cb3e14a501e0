"""Who may talk to the server: its own page, on this machine, with this run's token."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_POLICY_VIOLATION = 1008  # A WebSocket's closing code
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The page's own files need no token, for they hold nothing of the user's. All under /api does.

    The token is not a cookie, which a browser would also send to every other server on this machine.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        else:
            await JSONResponse({"error": refusal[1]}, refusal[0])(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> tuple[int, str] | None:
        headers, scope = connection.headers, connection.scope
        host = headers.get("host", "")
        # Any port will do, so that the studio works through a forwarded one.
        if host.partition(":")[0] not in (LOOPBACK, "localhost"):
            return 403, f"the studio answers only at {LOOPBACK} or localhost"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "the studio answers only its own page"
        given = headers.get("authorization", "").removeprefix("Bearer ")
        if scope["type"] == "websocket":  # A browser cannot add a header to one.
            given = connection.query_params.get("token", "")
        private = scope["type"] == "websocket" or scope["path"].startswith("/api")
        if private and not secrets.compare_digest(given.encode(), self._token):
            return 401, 'this page is from another run; open the address that "posewright studio" printed'
        return None
