"""A PDF page to write on in any script. Lengths are millimetres, and sizes of type are points."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import cast

import numpy as np
from fpdf import FPDF

from posewright.core.arrays import Floats
from posewright.handout.programme_file import Paper
from posewright.render.captions import INK, PAPER
from posewright.render.fonts import faces_for, one_line, own_face, reads_leftwards

MARGIN, FOOT = 14.0, 16.0
WIDTHS = {"a4": 210.0, "letter": 215.9}
ARROW = (222, 68, 28)
_LEADING = 0.47  # Millimetres for each point of a line's size
_ARROW_HEAD = 2.6

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Text:
    words: str
    size: float
    ink: Colour = INK
    bold: bool = False
    after: float = 0.0  # The space under it


class Pages(FPDF):
    def __init__(self, paper: Paper, text: str) -> None:
        """text: all that will be written, to find fonts for."""
        super().__init__(format=paper)
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, FOOT)
        self.c_margin = 0
        self.str_alias_nb_pages = ""  # Or "{nb}" in a cue would become a number.
        self.set_creation_date(datetime(2000, 1, 1, tzinfo=UTC))  # So that the same input gives the same bytes
        self.add_font("own", "", own_face().path)
        self.add_font("own", "B", own_face(bold=True).path)
        others = {f"other{number}": face for number, face in enumerate(faces_for(one_line(text)))}
        for name, face in others.items():
            self.add_font(name, "", face.path, collection_font_number=face.index)
        self.set_fallback_fonts(list(others), exact_match=False)
        if others:  # Our own font's scripts need no shaping, and without ligatures their text can be searched.
            self.set_text_shaping(True, features={"liga": False})

    def room_for(self, height: float) -> None:
        """Turn the page, unless this much is left of it or it is still empty."""
        if self.y + height > self.page_break_trigger and self.y > self.t_margin:
            self.add_page()

    def height_of(self, texts: list[Text], width: float) -> float:
        return sum(self._set(text, self.l_margin, width, dry_run=True) for text in texts)

    def put(self, texts: list[Text], left: float, width: float) -> None:
        """One under another, from the current height on. They run on to further pages if they must."""
        for text in texts:
            self._set(text, left, width, dry_run=False)

    def label(self, text: Text, left: float, top: float, width: float, align: str) -> None:
        """One line, wherever it is wanted, set smaller if it would not fit. The current height stays."""
        words, y, trigger = one_line(text.words), self.y, self.page_break_trigger
        self._style(text)
        self.set_font_size(text.size * min(1.0, width / max(self.get_string_width(words), 1e-6)))
        self.page_break_trigger = self.h
        self.set_xy(left, top)
        self.cell(width, text.size * _LEADING, words, align=align)
        self.y, self.page_break_trigger = y, trigger

    def arrow(self, path: Floats) -> None:
        """path: (points, 2). A white rim keeps it clear of whatever it crosses."""
        shaft = path[: max(1, int(np.flatnonzero(np.r_[True, _distances(path) > _ARROW_HEAD])[-1]))]
        along = (path[-1] - shaft[-1]) / max(float(np.linalg.norm(path[-1] - shaft[-1])), 1e-6)
        base, across = path[-1] - _ARROW_HEAD * along, 0.5 * _ARROW_HEAD * along[::-1] * (1, -1)
        head = [(x, y) for x, y in np.array([path[-1], base + across, base - across]).tolist()]
        line = [(x, y) for x, y in np.vstack([shaft, base]).tolist()]
        for colour, rim in ((PAPER, 0.7), (ARROW, 0.0)):
            style = {"draw_color": colour, "fill_color": colour, "stroke_cap_style": "round"}
            with self.local_context(**style, stroke_join_style="round"):
                self.set_line_width(0.8 + rim)
                self.polyline(line)
                self.set_line_width(0.1 + rim)
                self.polygon(head, style="DF")

    def _style(self, text: Text) -> None:
        self.set_font("own", "B" if text.bold else "", text.size)
        self.set_text_color(*text.ink)

    def _set(self, text: Text, left: float, width: float, dry_run: bool) -> float:
        """Returns its height."""
        if not text.words.strip():
            return 0.0
        self._style(text)
        height, leading = text.after, text.size * _LEADING
        for paragraph in map(one_line, text.words.strip().splitlines()):
            self.set_x(left)
            align = "R" if reads_leftwards(paragraph) else "L"
            lines = self.multi_cell(width, leading, paragraph, align=align, dry_run=dry_run, output="LINES")
            height += leading * max(len(cast("list[str]", lines)), 1)
        self.y += 0 if dry_run else text.after
        return height


def _distances(path: Floats) -> Floats:
    """Of each point from the last."""
    return np.asarray(np.linalg.norm(path - path[-1], axis=1))
