"""A floor seen from above, with outlines and paths on it. Places are x + iy, in metres."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from posewright.render.captions import wrap
from posewright.render.fonts import length_of, one_line, write

Colour = tuple[int, int, int]

SIDE = 640  # Pixels, of one panel
_FINER = 2  # It is drawn larger and reduced, for smooth lines.
_TITLE, _LINE, _MARGIN = 44, 20, 16
_PAPER, _GRID, _INK = (250, 250, 248), (228, 228, 224), (40, 42, 48)
_COLUMNS = 3


@dataclass(frozen=True, eq=False)
class Figure:
    places: Sequence[complex]
    colour: Colour
    kind: str = "path"  # With a dot at its start; or "outline" or "solid", which are closed


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    figures: Sequence[Figure]  # Later ones are on top.
    legend: Sequence[tuple[Colour, str]]


def encode_plan(panels: Sequence[Panel]) -> bytes:
    """A PNG of the panels, in rows."""
    legends = [_legend_lines(panel) for panel in panels]
    height = _TITLE + SIDE + _LINE * max(map(len, legends)) + 2 * _MARGIN
    columns = min(math.ceil(math.sqrt(len(panels))), _COLUMNS)
    sheet = Image.new("RGB", (SIDE * columns, height * -(-len(panels) // columns)), _PAPER)
    for index, panel in enumerate(panels):
        left, top = SIDE * (index % columns), height * (index // columns)
        sheet.paste(_floor(panel.figures), (left, top + _TITLE))
        pen = ImageDraw.Draw(sheet)
        _write(pen, panel.title, left + _MARGIN, top + 12, 20)
        for row, (colour, words) in enumerate(legends[index]):
            y = top + _TITLE + SIDE + _MARGIN + _LINE * row
            pen.rectangle((left + _MARGIN, y + 4, left + _MARGIN + 14, y + 12), colour)
            _write(pen, words, left + _MARGIN + 22, y, 14)
    stored = io.BytesIO()
    sheet.save(stored, "PNG")
    return stored.getvalue()


def _legend_lines(panel: Panel) -> list[tuple[Colour, str]]:
    """Only an entry's first line has its colour."""
    entries = ((colour, wrap(words, 14, SIDE - 4 * _MARGIN, 3)) for colour, words in panel.legend)
    return [(_PAPER if index else colour, line) for colour, lines in entries for index, line in enumerate(lines)]


def _write(pen: ImageDraw.ImageDraw, words: str, x: int, y: int, size: int) -> None:
    words = one_line(words[:200])
    while length_of(words, size) > SIDE - 4 * _MARGIN:
        words = f"{words[:-4]}..."
    write(pen, (x, y), words, size, _INK, "la")


def _floor(figures: Sequence[Figure]) -> Image.Image:
    side = SIDE * _FINER
    image = Image.new("RGB", (side, side), _PAPER)
    pen, places = ImageDraw.Draw(image), np.concatenate([[0j], *(figure.places for figure in figures)])
    middle = complex(places.real.min() + places.real.max(), places.imag.min() + places.imag.max()) / 2
    span = 1.08 * max(np.ptp(places.real), np.ptp(places.imag), 2.0)

    def pixels(points: Sequence[complex]) -> list[tuple[float, float]]:
        own = (np.asarray(points) - middle) * side / span
        return list(zip(side / 2 + own.real, side / 2 - own.imag, strict=True))

    square = 10.0 ** max(0, np.ceil(np.log10(span / 40)))
    corner = square * complex(round(middle.real / square), round(middle.imag / square))
    for x, y in pixels([corner + square * k * (1 + 1j) for k in range(-21, 22)]):
        pen.line((x, 0, x, side), _GRID, _FINER)
        pen.line((0, y, side, y), _GRID, _FINER)
    for figure in figures:
        points = pixels(figure.places)
        if figure.kind == "solid":
            pen.polygon(points, figure.colour)
        elif figure.kind == "outline":
            pen.polygon(points, outline=figure.colour, width=2 * _FINER)
        else:
            pen.line(points, figure.colour, _FINER + 1, "curve")
            pen.circle(points[0], 3 * _FINER, figure.colour)
    image = image.reduce(_FINER)
    _write(ImageDraw.Draw(image), f"+X right, +Y up; a square is {square:g} m", _MARGIN, SIDE - _LINE, 12)
    return image
