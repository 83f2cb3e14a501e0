"""What the readers of captures and tables share: long texts that are mostly rows of numbers."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_CAPTURE_LINES, MAX_LINE_LETTERS

Line = tuple[int, str]  # Its number, from 1, and its text

_ROWS_AT_ONCE = 500
_FAILED_FORMULA = re.compile(r"#(N/A\b|[A-Z/0]+[!?])")


def is_comment(text: str) -> bool:
    """A row that begins with a spreadsheet's error, such as #DIV/0!, is none: it must not be dropped unseen."""
    return text.startswith("#") and not _FAILED_FORMULA.match(text)


def lines_of(text: str, name: str) -> list[str]:
    """Without the blank ones at the end."""
    text = text.rstrip()
    if text.count("\n") >= MAX_CAPTURE_LINES:
        raise PosewrightError(f"{name} is over the limit of {MAX_CAPTURE_LINES:,} lines; split the take")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LETTERS:
        cause = f"the line is over the limit of {MAX_LINE_LETTERS:,} characters"
        raise PosewrightError(f"{name}:{lines.index(longest) + 1}: {cause}; each frame needs a line of its own")
    return lines


def table_of(
    rows: Sequence[Line],
    separator: str,
    width: int,
    columns: Sequence[int],
    largest: float,
    careful: Callable[[int], Sequence[float]],
) -> Floats:
    """(rows, columns), from rows of `width` numbers. A separator of " " stands for any white space.

    careful: reads the row of an index, or raises. It is slow, so it gets only the rows near one that is not plain.
    """
    tables = [np.empty((0, len(columns)))]
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        texts = [text for _, text in rows[first : first + _ROWS_AT_ONCE]]
        with suppress(ValueError):
            pointed = texts if separator == "," else [text.replace(",", ".") for text in texts]
            table = np.loadtxt(pointed, delimiter=separator.strip(" ") or None, ndmin=2)
            if table.shape == (len(texts), width) and np.abs(table).max() < largest:
                tables.append(table[:, columns])
                continue
        tables.append(np.array([careful(index) for index in range(first, first + len(texts))]))
    return np.concatenate(tables)
