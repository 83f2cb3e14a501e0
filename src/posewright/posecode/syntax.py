"""Text to statements: the words of each line, and where they are. Nothing here knows what the words mean."""

import re
from dataclasses import dataclass
from typing import NoReturn

from posewright.posecode.findings import Edit, Finding, LineError

NEWLINE = re.compile(r"\r\n|\r|\n")
_FENCE = re.compile(r"\s*(```|~~~)")
_HEADER = re.compile(r"\s*posecode\s+\S+\s+[\"“”„«]")
_QUOTED = r'"(?:[^"\\]|\\.)*"|"[^"]*"(?![^"]*")|“[^“”]*”|«[^»]*»|[“”„][^"“”]*["“”]'
_WORD = re.compile(rf'(?:[^\s:,;="“”„«#/]+|/(?!/))+|[:,;=]|{_QUOTED}|(?:#|//).*|["“”„«].*')
_CLOSED_QUOTE = re.compile(_QUOTED)
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)")
_QUOTES = '"“”„«'

# Both tables swap one character for one, so columns stay true.
_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2007\u202f\u200b\u2060\ufeff", " "))
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"))


@dataclass(slots=True)
class Statement:
    """A line's words. A quoted text is one word, with its quotes; so is each of `: , ; =`."""

    line: int
    text: str
    words: list[str]
    comment: str = ""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    def word(self, index: int) -> str:
        """Empty past the end of the line."""
        return self.words[index] if index < len(self.words) else ""

    def spans(self) -> list[tuple[int, int]]:
        """Each word's first column and the one just past it, and then the comment's if there is one."""
        return [(match.start() + 1, match.end() + 1) for match in _WORD.finditer(self.text)]

    def span(self, first: int, last: int | None = None) -> tuple[int, int]:
        """The columns of words `first` to `last`. Past the last word it is the empty span that follows it."""
        spans = self.spans()[: len(self.words)]
        end = spans[min(first if last is None else last, len(spans) - 1)][1]
        return (spans[first][0] if first < len(spans) else end), end

    def finding(
        self, first: int, message: str, repair: str, put: str | None = None, last: int | None = None
    ) -> Finding:
        """A finding on words `first` to `last`. `put` is the text that mends them."""
        start, end = self.span(first, last)
        return Finding(
            self.line, start, end, message, repair, None if put is None else Edit(self.line, start, end, put)
        )

    def refuse(
        self, first: int, message: str, repair: str, put: str | None = None, last: int | None = None
    ) -> NoReturn:
        raise LineError(self.finding(first, message, repair, put, last))


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them."""
    return NEWLINE.split(text.removeprefix("\ufeff"))


def statements(text: str) -> list[Statement]:
    """Every line with words on it. Of a Markdown page, only the fenced document is read."""
    return [statement for statement in document_lines(text) if statement.words]


def document_lines(text: str) -> list[Statement]:
    """As `statements`, with the blank lines and those that hold only a comment."""
    lines = split_lines(text if text.isascii() else text.removeprefix("\ufeff").translate(_SPACES))
    inside = _fenced(lines) if "```" in text or "~~~" in text else range(len(lines))
    return [statement_of(index + 1, lines[index]) for index in inside]


def statement_of(line: int, content: str) -> Statement:
    words = _WORD.findall(content)
    comment = words.pop() if words and words[-1][0] in "#/" and words[-1].startswith(("#", "//")) else ""
    if not content.isascii():
        words = [word if word[0] in _QUOTES else word.translate(_DASHES) for word in words]
    return Statement(line, content, words, comment)


def _fenced(lines: list[str]) -> range:
    """The indices of the lines between the fences that are round the header."""
    fences = [index for index, line in enumerate(lines) if _FENCE.match(line)]
    header = next((index for index, line in enumerate(lines) if _HEADER.match(line)), fences[0] + 1 if fences else 0)
    opening = max((fence for fence in fences if fence < header), default=-1)
    closing = min((fence for fence in fences if fence >= header), default=len(lines))
    return range(opening + 1, closing)


def is_quoted(word: str) -> bool:
    """Whether a word opens a quotation, closed or not."""
    return bool(word) and word[0] in _QUOTES


def unquoted(word: str) -> str | None:
    """The text between a word's quotes; None unless it has both."""
    return word[1:-1].replace('\\"', '"') if _CLOSED_QUOTE.fullmatch(word) else None


def number(word: str) -> float | None:
    return float(word) if _NUMBER.fullmatch(word) else None


def leading_number(word: str) -> str:
    """`90` for `90deg`; empty if there is none."""
    match = _NUMBER.match(word)
    return match[0] if match else ""
