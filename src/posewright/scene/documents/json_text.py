"""JSON text, read with care: no field is dropped in silence, and a path can be traced to its line."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from posewright.core.limits import MAX_WORLD_DEPTH
from posewright.scene.documents.problems import DocumentError, Problem, quoted

_DEEPEST = 2 * MAX_WORLD_DEPTH + 16  # A node is an object in a list.
_LONGEST_KEY = 200  # Of one in a path, which every path below it repeats
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\],]|[^\s{}\[\],:"]+')
_TOO_DEEP = Problem("$", f"is nested too deeply; nodes may go {MAX_WORLD_DEPTH} deep")


class _NotFiniteError(Exception):
    pass


def parse_json(text: str) -> Any:
    try:
        data = json.loads(text, object_pairs_hook=_object, parse_constant=_number, parse_float=_number)
    except json.JSONDecodeError as error:
        cause = f"is not JSON: {error.msg.removesuffix(' at').removesuffix(' starting').lower()}"
        way_out = "JSON has no comments, no comma before a closing bracket, and only straight double quotes"
        ending = "the file ends too soon" if error.pos >= len(text.rstrip()) else way_out
        raise DocumentError([Problem("$", f"{cause}; {ending}", error.lineno, error.colno)]) from None
    except _NotFiniteError as error:
        at = next((token.start() for token in _TOKEN.finditer(text) if token[0] == error.args[0]), 0)
        cause = f"holds {error.args[0][:30]}, which is not a finite number"
        raise DocumentError([_at(Problem("$", cause), text, at)]) from None
    except RecursionError:
        raise DocumentError([_TOO_DEEP]) from None
    except ValueError:
        raise DocumentError([Problem("$", "holds a number with thousands of digits")]) from None
    return data


def require_shallow(data: object) -> None:
    level = [data]
    for _ in range(_DEEPEST):
        nests = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [inner for nest in nests for inner in nest]):
            return
    raise DocumentError([_TOO_DEEP])


def json_bytes(data: object) -> bytes:
    return (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def with_lines(problems: Iterable[Problem], text: str) -> tuple[Problem, ...]:
    """Each problem with the line and column of its path in a valid JSON text, or else of the nearest path above."""
    problems = tuple(problems)
    starts = _starts(text) if any(problem.line is None for problem in problems) else {}

    def placed(problem: Problem) -> Problem:
        path = problem.path
        while path and path not in starts:
            path = path[: max(path.rfind("."), path.rfind("["), 0)]
        return _at(problem, text, starts.get(path, 0))

    return tuple(problem if problem.line else placed(problem) for problem in problems)


def _at(problem: Problem, text: str, offset: int) -> Problem:
    return replace(problem, line=text.count("\n", 0, offset) + 1, column=offset - text.rfind("\n", 0, offset))


def _starts(text: str) -> dict[str, int]:
    """Where each path's value starts. Lists of numbers are most of a file, and are not gone into."""
    starts: dict[str, int] = {}
    nests: list[tuple[str, int | None]] = []  # The path of each open bracket, and for a list its items so far
    path: str | None = "$"  # Of the next value; None where a key comes next
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("}", "]"):
            del nests[-1:]
        elif token == ",":
            above, index = nests.pop() if nests else ("$", None)
            nests.append((above, None if index is None else index + 1))
            path = None if index is None else f"{above}[{index + 1}]"
        elif path is None:
            path = f"{nests[-1][0]}.{token[1:-1][:_LONGEST_KEY]}"
        elif token in ("{", "["):
            if len(nests) > _DEEPEST:
                break
            starts[path] = match.start()
            nests.append((path, None if token == "{" else 0))
            path = None if token == "{" else f"{path}[0]"
        elif not path.endswith("]"):
            starts[path] = match.start()
    return starts


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        for name, value in pairs:
            if value != data[name]:
                cause = f"an object gives {quoted(name)} twice, as {quoted(value)} and {quoted(data[name])}; keep one"
                raise DocumentError([Problem("$", cause)])
    return data


def _number(spelled: str) -> float:
    if not math.isfinite(number := float(spelled)):
        raise _NotFiniteError(spelled)
    return number
