"""Ways to damage a file, each from a seeded random generator."""

import copy
import gzip
import json
import re
import struct

import numpy as np

from tests.formats.samples import unpack

NUMBERS = ("0", "-0", "1", "-1", "2", "0.5", "1e-9", "1e-320", "180", "-999", "65536", "1e8", "1e18", "1e39", "1e308")
NUMBERS += ("1e999", "nan", "inf", "4294967296", "9" * 30, "9" * 5000, "1,5", "", "-", "\u0663", "\u00b2", "0x10")
WORDS = ("\0", "\x1b[2J", "\ufeff", "\u2028", "\U0001f600", '"', "'", "\\", "{", "}", "[" * 2000, ",", ";", "#", "\n")
WORDS += ("a" * 20_000, " " * 20_000, "1" * 20_000, "%s{0}", "<b>", "=", ":")
VALUES = (None, True, False, 0, 1, -1, 2, 3, 7, 0.5, 1e-12, 1e-320, 255, 10**5, 1e9, 2**31, 2**64, 1e29, -1e29, 1e308)
VALUES += ("", "x", "\0", "\ud800", "a" * 5000, "no/such.bin", [], [0], [[]], [0, 0, 0], [0, 0, 0, 0], {}, {"": {}})
_NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?")
_WORD = re.compile(r"[A-Za-z_-]+")


def of_bytes(data, random):
    at, size = random.randrange(len(data) + 1), random.choice((1, 1, 2, 4, 4, 40))
    at = random.choice((at, at % 300))  # Headers hold the most that can go wrong.
    return random.choice(
        (
            data[:at],
            data[:at] + data[at + size :],
            data[:at] + random.randbytes(size) + data[at + size :],
            data[:at] + random.randbytes(size) + data[at + size :],
            data[:at] + random.choice((b"\0", b"\xff", b"\x7f")) * size + data[at + size :],
        )
    )


def of_text(data, random):
    if random.random() < 0.08:
        return of_bytes(data, random)
    text = data.decode(errors="replace")
    for _ in range(random.choice((1, 1, 2, 4))):
        text = random.choice((_number, _number, _number, _word, _word, _lines, _column))(text, random)
    return text.encode()


def of_zipped_text(data, random):
    if random.random() < 0.8:
        return of_text(data, random)
    return of_bytes(gzip.compress(data, 1, mtime=0), random)


def of_json(data, random):
    if random.random() < 0.15:
        return of_text(data, random)
    return json.dumps(_changed(json.loads(data), random)).encode()


def of_glb(data, random):
    document, draw = unpack(data), random.random()
    if draw < 0.08:
        return of_bytes(data, random)
    if draw < 0.35:
        for _ in range(random.choice((1, 2))):
            _spoil_view(document, random)
    else:
        _changed(document.json, random)
    text = json.dumps(document.json).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(document.binary), b"BIN\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(document.binary)) + chunks + document.binary


def _match(pattern, text, random):
    start = random.randrange(len(text) + 1)
    return pattern.search(text, random.choice((start, start % 3000))) or pattern.search(text)


def _number(text, random):
    found = _match(_NUMBER, text, random)
    return text[: found.start()] + random.choice(NUMBERS) + text[found.end() :] if found else text


def _word(text, random):
    if not (found := _match(_WORD, text, random)):
        return text
    other = random.choice(_WORD.findall(text[:20_000]) or WORDS)
    new = random.choice((other, other, "", random.choice(WORDS), found[0] + random.choice(WORDS)))
    return text[: found.start()] + new + text[found.end() :]


def _lines(text, random):
    lines = text.split("\n")
    at, other, size = random.randrange(len(lines)), random.randrange(len(lines)), random.choice((1, 1, 3, 30))
    lines[at : at + size] = random.choice(([], lines[at : at + size] * 2, lines[other : other + size]))
    return "\n".join(lines)


def _column(text, random):
    """The same number, or a multiple of it, in every row: a stuck sensor, or a wrong unit."""
    index, value = random.choice((0, 1, 2, 3, random.randrange(40))), random.choice((0, 0, -1, 1e-6, 100, 1e5))
    scales, first = random.random() < 0.5, random.choice((0, 0, random.randrange(text.count("\n") + 1)))

    def changed(line):
        if len(numbers := list(_NUMBER.finditer(line[:2000]))) <= max(index, 2):
            return line
        found = numbers[index]
        return f"{line[: found.start()]}{value * float(found[0]) if scales else value:g}{line[found.end() :]}"

    lines = text.split("\n")
    return "\n".join(lines[:first] + [changed(line) for line in lines[first:]])


def _place(root, random):
    """A container and a key. It is drawn level by level, so that no long list takes most of the draws."""
    holder = root
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        (key,) = random.choices(keys, [6 if isinstance(holder[key], dict | list) else 1 for key in keys])
        if not (isinstance(holder[key], dict | list) and holder[key]) or random.random() < 0.06:
            return holder, key
        holder = holder[key]


def _changed(root, random):
    for _ in range(random.choice((1, 1, 2, 3))):
        if not root:
            break
        (holder, key), draw = _place(root, random), random.random()
        old = holder[key]
        if draw < 0.15:
            del holder[key]
        elif draw < 0.25:
            donor, other = _place(root, random)
            holder[key] = copy.deepcopy(donor[other])
        elif draw < 0.7 and type(old) is int:  # A value of the right type gets past the schema.
            holder[key] = random.choice((0, 1, old + 1, old - 1, old // 2, 2 * old, random.randrange(30), 10**6))
        elif draw < 0.7 and type(old) is float:
            holder[key] = random.choice((0.0, -old, 1e-9, 1e-30, old + 1, 50.0, -359.0, 1e4, 1e12, 1e29))
        elif draw < 0.7 and isinstance(old, list):
            holder[key] = random.choice((copy.deepcopy(old) + old, old[::-1], old[:1], [0] * len(old)))
        else:
            holder[key] = copy.deepcopy(random.choice(VALUES))
    return root


def _spoil_view(document, random):
    view = random.choice(document.all("bufferViews"))
    words = np.frombuffer(document.binary, "<f4", view["byteLength"] // 4, view["byteOffset"])
    value = random.choice((0.0, 0.0, -1.0, 1e-20, 1e3, 1e9, 3e38, np.nan, np.inf))
    at = random.randrange(len(words) + 1)
    span = random.choice((slice(None), slice(at, at + 1), slice(at, at + 1), slice(at % 3, None, 3)))
    with np.errstate(all="ignore"):
        words[span] = random.choice((value, words[span] * value))
