"""Text for people to read: users' words made harmless to a terminal, and counts."""

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, of the same length, with no character that moves the cursor or reorders what follows."""
    return _UNPRINTABLE.sub("\ufffd", text)


def abridged(text: str, most: int = 240) -> str:
    """For a library's message, which may quote any amount of the input. Both of its ends are kept."""
    return printable(text if len(text) <= most else f"{text[: most // 2]}...{text[-most // 2 :]}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
