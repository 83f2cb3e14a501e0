"""The error that Posewright raises on purpose."""

import difflib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class PosewrightError(Exception):
    """Input that was refused, or output that could not be written. The message names the cause and the way out."""


@contextmanager
def naming(source: str | os.PathLike[str]) -> Iterator[None]:
    """Say which file a refusal is about."""
    try:
        yield
    except PosewrightError as error:
        raise PosewrightError(f"{source}: {error}") from error


def unknown(name: str, known: Iterable[str], what: str) -> PosewrightError:
    """The error for a name that is not among the known ones. It offers the nearest, or else lists them."""
    shown = {each.lower(): json.dumps(each, ensure_ascii=False) for each in known}
    close = difflib.get_close_matches(name[:100].lower(), shown, 1)
    listed = ", ".join(list(shown.values())[:30]) + ", ..." * (len(shown) > 30)
    advice = f"did you mean {shown[close[0]]}?" if close else f"choose from {listed}"
    return PosewrightError(f"there is no {what} {json.dumps(name[:100], ensure_ascii=False)}; {advice}")
