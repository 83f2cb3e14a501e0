"""Tables of one leg's angles over a gait cycle, as people save them."""

import csv
import math
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_GAIT_BYTES
from posewright.core.printable import printable
from posewright.core.text import read_text
from posewright.formats.number_rows import is_comment
from posewright.formats.table_columns import JOINTS, Column, columns_of

FEWEST_ROWS = 8
_HEADER_WITHIN = 100  # Lines
_MOST_COLUMNS = 500  # Any further ones are not looked at.
_MOST_NOTES = 10
_LARGEST_RADIANS = 2.6  # A knee's greatest angle is more than this in degrees, and less in radians.
_LARGEST_DEGREES = 180
_MISSING = re.compile(r"|-+|\.|\?|#?n/?a|n\.a\.|nan|null|none", re.IGNORECASE)
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)(?:%|°|o|deg\w*|rad|m?s)?", re.IGNORECASE)

Row = tuple[int, list[str]]  # Its line, and its cells


@dataclass(frozen=True, eq=False)
class AngleTable:
    phases: Floats  # (rows,), 0 to 1, from the foot's strike
    degrees: Floats  # (rows, 3): hip flexion, knee flexion and ankle dorsiflexion; NaN for an empty cell
    seconds: float | None  # The cycle's length, where the rows are timed
    notes: tuple[str, ...]  # What was taken for granted in reading it


def read_angle_table(path: str | os.PathLike[str]) -> AngleTable:
    lines = read_text(Path(path), MAX_GAIT_BYTES, "a CSV table").split("\n")
    columns, header, rows = _find_header(lines, str(path))
    notes = [f'read the {joint} from "{columns[joint].title}"' for joint in JOINTS if columns[joint].one_of_several]
    numbered = list(_numbers(rows, columns, header, str(path), notes))
    values = np.array([numbers for _, numbers in numbered]).reshape(-1, len(columns))
    degrees = values[:, :3] * [columns[joint].sign for joint in JOINTS]
    for joint, count in zip(JOINTS, np.isfinite(degrees).sum(axis=0), strict=True):
        if count < FEWEST_ROWS:
            raise PosewrightError(f"{path} has {count} {joint} angles; a cycle needs at least {FEWEST_ROWS} rows")
        if count < len(degrees):
            notes.append(f"the {joint} is empty in {len(degrees) - count} of {len(degrees)} rows")
    if np.nanmax(np.abs(degrees)) < _LARGEST_RADIANS:
        degrees = np.degrees(degrees)
        notes.append("the angles are taken as radians")
    for row, column in np.argwhere(np.abs(degrees) > _LARGEST_DEGREES)[:1]:
        raise PosewrightError(f"{path}:{numbered[row][0]}: no {JOINTS[column]} bends by {degrees[row, column]:g}°")
    if "phase" not in columns:
        notes.append("there is no column of percent or time, so the rows are taken as one cycle in even steps")
        return AngleTable(_even(np.arange(len(degrees), dtype=float), degrees), degrees, None, tuple(notes))
    phases, seconds = _phases(values[:, 3], degrees, columns["phase"], [line for line, _ in numbered], str(path))
    return AngleTable(phases, degrees, seconds, tuple(notes))


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == "  ":  # Columns lined up with spaces, whose titles may have single ones
        return re.split(r"\s{2,}", line.strip())[:_MOST_COLUMNS]
    try:
        cells = next(
            csv.reader([line.strip() if delimiter == " " else line], delimiter=delimiter, skipinitialspace=True)
        )
    except (csv.Error, StopIteration):
        return [line]
    return [cell.strip() for cell in cells[:_MOST_COLUMNS]]


def _find_header(lines: list[str], source: str) -> tuple[dict[str, Column], list[str], list[Row]]:
    """The last row above the numbers that names all three joints. The row under it may finish its titles."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(' \t,;|"')]
    found = None
    for at, (_, line) in enumerate(filled[:_HEADER_WITHIN]):
        for delimiter in ("\t", ";", ",", "|", "  ", " "):
            titles = _split(line, delimiter)
            if len(titles) < len(JOINTS):
                continue
            below = [_split(text, delimiter) for _, text in filled[at + 1 : at + 5]]
            if max(map(_count_numbers, below), default=0) < len(JOINTS):
                continue
            if len(below[0]) >= len(JOINTS) and not _count_numbers(below[0]):
                titles = _joined(titles, below[0])
            if (columns := columns_of(titles)).keys() >= set(JOINTS):
                found = columns, titles, at, " " if delimiter == "  " else delimiter
                break
        if found and any(_count_numbers(_split(text, found[3])) >= len(JOINTS) for _, text in filled[at + 1 : at + 2]):
            break
    if found is None:
        way_out = 'put a row such as "percent,hip,knee,ankle" above the numbers'
        raise PosewrightError(f"{source} has no columns of hip, knee and ankle angles; {way_out}")
    columns, titles, at, delimiter = found
    return columns, titles, [(number, _split(line, delimiter)) for number, line in filled[at + 1 :]]


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of titles as one. A merged cell is saved as its text and then empty cells."""
    titles, above = [], ""
    for index in range(max(len(upper), len(lower))):
        own, below = (row[index] if index < len(row) else "" for row in (upper, lower))
        above = own or (above if below else "")
        titles.append(f"{above} {below}".strip())
    return titles


def _number(cell: str) -> float | None:
    """No angle reaches a thousand, so a comma is always a decimal one."""
    text = re.sub(r"[\s'=\"]", "", re.sub("[\u2212\u2010-\u2014]", "-", unicodedata.normalize("NFKC", cell[:60])))
    found = _NUMBER.fullmatch(re.sub(r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2", text))
    return float(found[1].replace(",", ".")) if found else None


def _count_numbers(cells: list[str]) -> int:
    return sum(_number(cell) is not None for cell in cells)


def _numbers(
    rows: list[Row], columns: dict[str, Column], header: list[str], source: str, notes: list[str]
) -> Iterator[tuple[int, list[float]]]:
    """Each row's line, and its numbers in the order of `columns`. Units, remarks and totals are passed over."""
    for line, cells in rows:
        own = {name: cells[column.index] if column.index < len(cells) else "" for name, column in columns.items()}
        numbers = {name: _number(cell) for name, cell in own.items()}
        label = own.get("phase", "")
        if all(number is None for number in numbers.values()) or is_comment(cells[0]):
            continue
        if label[:1].isalpha() and not _MISSING.fullmatch(label):
            if len(notes) < _MOST_NOTES:
                notes.append(f'line {line}, "{printable(label[:40])}", has no place in the cycle and is left out')
            continue
        if any(cells[len(header) :]):
            way_out = "with decimal commas, separate the columns by semicolons"
            raise PosewrightError(f"{source}:{line}: {len(cells)} cells under {len(header)} titles; {way_out}")
        for name, number in numbers.items():
            if number is None and (name == "phase" or not _MISSING.fullmatch(own[name])):
                raise PosewrightError(f'{source}:{line}: the {name}, "{own[name][:40]}", is not a number; correct it')
        yield line, [math.nan if number is None else number for number in numbers.values()]


def _even(steps: Floats, degrees: Floats) -> Floats:
    """Phases of rows that cover one cycle. The last row is either the first again, or one step short of it."""
    order = np.argsort(steps)
    first, second, before, last = degrees[order[[0, 1, -2, -1]]]
    closed = np.nansum(np.abs(last - first)) < np.nansum(np.abs(last - first + (last - before + second - first) / 2))
    return np.asarray((steps - steps.min()) / (np.ptp(steps) * (1 if closed else len(steps) / (len(steps) - 1))))


def _phases(
    steps: Floats, degrees: Floats, column: Column, lines: list[int], source: str
) -> tuple[Floats, float | None]:
    if not np.isfinite(steps).all() or len(np.unique(steps)) < FEWEST_ROWS:
        raise PosewrightError(f'{source}: "{column.title}" should run through the cycle, such as from 0 to 100')
    top, gap = steps.max(), 1.01 * np.diff(np.unique(steps)).max()
    for whole in {"percent": (100, 1), "time": (100,)}.get(column.unit, ()):
        if abs(steps.min()) <= gap and abs(top - whole) <= gap:
            return steps / whole, None
    if column.unit == "percent":
        reach = f"{source}:{lines[int(steps.argmax())]}: the rows run from {steps.min():g} to {top:g}"
        raise PosewrightError(f"{reach}; they must cover one whole cycle, from 0 to 100")
    phases = _even(steps, degrees)
    length = float(np.ptp(steps) / phases.max())
    if column.unit == "count" or (column.unit == "time" and abs(length - 1) < 1e-6):  # Time may be normalised.
        return phases, None
    return phases, length / 1000 if length > 100 else length
