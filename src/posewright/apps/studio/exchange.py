"""How a route reads its request and answers: JSON comes in, and packets (formats/packet.py) go out."""

import asyncio
import inspect
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar, get_type_hints

import msgspec
from anyio import to_thread
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from posewright.apps.studio.folder import MAX_TEXT_BYTES
from posewright.apps.studio.studio import Studio
from posewright.core.errors import PosewrightError
from posewright.formats.packet import pack
from posewright.outputs.encoders import Progress

Body = TypeVar("Body")
PACKETS = "application/octet-stream"
UNEXPECTED = "Posewright failed unexpectedly; the terminal that runs the studio has the details"
_PROGRESS_SECONDS = 0.1


class TooLargeError(PosewrightError):
    """A request past its limit."""


class TypedRoute(Route):
    """The page's types for it are generated from these, by web/wire_types.py. So annotate what an answer returns."""

    def __init__(
        self, path: str, respond: Callable[..., Any], request: type, answer: Callable[..., Any], slow: bool
    ) -> None:
        super().__init__(path, respond, methods=["POST"])
        self.request, self.slow = request, slow
        self.answer: object = get_type_hints(answer, include_extras=True).get("return", object)


def studio_of(connection: HTTPConnection) -> Studio:
    studio: Studio = connection.app.state.studio
    return studio


def quick(path: str, body: type[Body], answer: Callable[[Studio, Body], Any]) -> Route:
    """A route for the page's `call`. `answer` may be async; if it is not, it runs in a thread."""

    async def respond(request: Request) -> Response:
        studio, asked = studio_of(request), await _decoded(request, body)
        if inspect.iscoroutinefunction(answer):
            return Response(pack(await answer(studio, asked)), media_type=PACKETS)
        return Response(await to_thread.run_sync(lambda: pack(answer(studio, asked))), media_type=PACKETS)

    return TypedRoute(path, respond, body, answer, slow=False)


def slow(path: str, body: type[Body], answer: Callable[[Studio, Body, Progress], Awaitable[object]]) -> Route:
    """A route for the page's `work`. It streams its progress, and is cancelled if the page stops listening."""

    async def respond(request: Request) -> Response:
        studio, asked = studio_of(request), await _decoded(request, body)
        return StreamingResponse(_stream(studio, lambda told: answer(studio, asked, told)), media_type=PACKETS)

    return TypedRoute(path, respond, body, answer, slow=True)


async def bytes_of(request: Request, most: int) -> bytes:
    refusal = TooLargeError(f"that is over the studio's limit of {most // 10**6} MB; use a smaller file")
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > most:
            raise refusal
    return bytes(data)


async def _decoded(request: Request, body: type[Body]) -> Body:
    try:
        return msgspec.json.decode(await bytes_of(request, 2 * MAX_TEXT_BYTES), type=body)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PosewrightError(f"the request was not understood: {error}") from None


async def _stream(studio: Studio, work: Callable[[Progress], Awaitable[object]]) -> AsyncIterator[bytes]:
    share: float | None = None

    def advance(done: int, total: int) -> None:
        nonlocal share
        share = done / max(total, 1)

    task = asyncio.ensure_future(work(advance))
    try:
        while not (await asyncio.wait([task], timeout=_PROGRESS_SECONDS))[0]:
            yield pack({"progress": share})
        yield pack({"result": task.result()})
    except PosewrightError as error:
        yield pack({"error": studio.in_own_terms(error)})
    except Exception:
        logging.getLogger("uvicorn.error").exception("A job failed")
        yield pack({"error": UNEXPECTED})
    finally:
        task.cancel()
