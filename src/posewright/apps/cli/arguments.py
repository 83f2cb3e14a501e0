"""Kinds of argument that several commands take."""

from cyclopts import Parameter


def _no_unknown_option(_: object, value: str | list[str]) -> None:
    for word in [value] if isinstance(value, str) else value:
        if word.startswith("-") and word != "-":
            raise ValueError(f"There is no option {word}. For a file of that name, write ./{word}")


MAY_BE_STANDARD_INPUT = Parameter(allow_leading_hyphen=True, validator=_no_unknown_option)
