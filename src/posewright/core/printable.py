"""Text for people to read: users' words made harmless to a terminal, counts, lists and tables."""

import re
from collections.abc import Iterator, Sequence

_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, of the same length, with no character that moves the cursor or reorders what follows."""
    return _UNPRINTABLE.sub("\ufffd", text)


def abridged(text: str, most: int = 240) -> str:
    """For a library's message, which may quote any amount of the input. Both of its ends are kept."""
    return printable(text if len(text) <= most else f"{text[: most // 2]}...{text[-most // 2 :]}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def columns(rows: Sequence[Sequence[str]], indent: str = "", widest: int = 200) -> Iterator[str]:
    """Each row as a line, with its cells lined up. A cell that is wider than `widest` pushes the rest along."""
    widths = [min(max(map(len, column)), widest) for column in zip(*rows, strict=True)]
    for row in rows:
        yield (indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip()
