"""What is wrong with a document, and where."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_ERRORS

_SHOWN = 10  # Problems in an error's message


@dataclass(frozen=True)
class Problem:
    path: str  # Such as $.root.children[0].name
    message: str
    line: int | None = None  # Line and column count from 1, and are known only where there is a text.
    column: int | None = None

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class DocumentError(PosewrightError):
    """A document that was refused, with every reason that was found."""

    def __init__(self, problems: Iterable[Problem], name: str = "") -> None:
        self.problems, self.name = tuple(islice(problems, MAX_ERRORS)), name
        lines = [f"{located(name, problem)}{problem}" for problem in self.problems[:_SHOWN]]
        more = len(self.problems) - _SHOWN
        super().__init__("\n".join(lines + [f'and {more} more; "posewright check" lists them'] * (more > 0)))

    def __reduce__(self) -> tuple[type["DocumentError"], tuple[tuple[Problem, ...], str]]:
        return DocumentError, (self.problems, self.name)


def located(name: str, problem: Problem) -> str:
    """The start of a message, such as "sit.smart_primitive.json:12:5: "."""
    place = f":{problem.line}:{problem.column}" if problem.line else ""
    return f"{name}{place}: " if name else ""


def refuse(problems: Iterable[Problem]) -> None:
    """Raise if there are any."""
    if found := list(islice(problems, MAX_ERRORS)):
        raise DocumentError(found)


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else f"{text[:57]}..."
