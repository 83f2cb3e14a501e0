"""A handout to print. Lengths are millimetres."""

import io
import logging
from collections.abc import Callable, Iterator

from posewright.handout.content import Entry, Group, Handout
from posewright.handout.panels import GAP, Panel, Panels, panels_of
from posewright.handout.paper import FOOT, MARGIN, WIDTHS, Pages, Text
from posewright.handout.wording import filled
from posewright.render.captions import ACCENT, INK, RULE, SOFT_INK

_BOX, _DAY = 4.6, 7.2  # A box to tick, and the room that each takes
_BOXES_HEIGHT = 10.5
_BETWEEN = 4.0  # Above and below the rule between exercises
_LONGEST_CAPTION = 60.0  # A longer one goes across the page, under its row.
_WARNING, _WARNING_WASH = (138, 60, 0), (255, 245, 230)

for _name in ("fpdf", "fontTools"):  # They log each table of a font that they leave out. `font_notes` tells users.
    logging.getLogger(_name).addHandler(logging.NullHandler())


def encode_pdf(handout: Handout, progress: Callable[[int, int], None] | None = None) -> bytes:
    """The same input and fonts give the same bytes."""
    pictures: dict[Entry, Panels] = {}
    for entry in handout.entries:
        pictures[entry] = panels_of(handout.character, entry, WIDTHS[handout.paper] - 2 * MARGIN)
        if progress:
            progress(len(pictures), len(handout.entries))
    count = _Layout(handout, pictures, 0).page  # Each page's foot gives their number, so they are laid out twice.
    return bytes(_Layout(handout, pictures, count).output())


class _Layout(Pages):
    """An exercise is parted between pages only if it is longer than one."""

    def __init__(self, handout: Handout, pictures: dict[Entry, Panels], page_count: int) -> None:
        super().__init__(handout.paper, handout.text)
        self._handout, self._page_count = handout, page_count
        self._boxes_width = _DAY * max(len(handout.words.days), 1)
        self.set_title(handout.title or handout.entries[0].name.encode(errors="replace").decode())
        self.set_lang(handout.language)
        self.set_creator("Posewright")
        self.add_page()
        self._opening()
        numbers = iter(range(1, len(pictures) + 1))
        for group in handout.groups:
            heading = _group_heading(group)
            for entry in group.entries:
                self._exercise(heading, next(numbers), entry, pictures[entry])
                heading = []
            self.room_for(self.height_of(heading, self.epw))
            self.put(heading, MARGIN, self.epw)

    def footer(self) -> None:
        handout, top = self._handout, self.h - FOOT + 3
        names = " \u00b7 ".join(filter(None, (handout.title, handout.patient)))
        number = filled(handout.words.page, f"{self.page} / {self._page_count}")
        self.label(Text(names, 8.5, SOFT_INK), MARGIN, top, self.epw - 34, "L")
        self.label(Text(number, 8.5, SOFT_INK), self.w - MARGIN - 30, top, 30, "R")

    def _opening(self) -> None:
        handout = self._handout
        patient = handout.patient and filled(handout.words.patient, handout.patient)
        texts = [
            Text(handout.title, 22, bold=True, after=0.5 if patient else 2.5),
            Text(patient, 13, SOFT_INK, after=2.5),
        ]
        self.put([*texts, Text(handout.notes, 11, after=3)], MARGIN, self.epw)
        if handout.limits:
            lines = [Text(handout.words.limits, 11, _WARNING, True), *(Text(line, 11) for line in handout.limits)]
            height = self.height_of(lines, self.epw - 8) + 5
            self.room_for(height)
            self.set_fill_color(*_WARNING_WASH)
            self.rect(MARGIN, self.y, self.epw, height, "F")
            self.y += 2.5
            self.put(lines, MARGIN + 4, self.epw - 8)
            self.y += 6.5

    def _exercise(self, heading: list[Text], number: int, entry: Entry, pictures: Panels) -> None:
        """heading: that of its section, if it is the first."""
        title = [Text(f"{number}. {entry.name}", 14, bold=True), Text(" \u00b7 ".join(entry.dose), 11, ACCENT, True)]
        notes, beside = [Text(entry.notes, 10.5, after=2)], self.epw - self._boxes_width - 4
        title_height = max(self.height_of(title, beside), _BOXES_HEIGHT) + 1.5
        rows = [pictures.panels[at : at + pictures.columns] for at in range(0, len(pictures.panels), pictures.columns)]
        captions = [max(self.height_of(list(_caption(each)), pictures.width - 1) for each in row) for row in rows]
        heights = [pictures.height + 1.5 + min(caption, _LONGEST_CAPTION) + 1 for caption in captions]
        above = self.height_of(heading + notes, self.epw) + _BETWEEN + title_height
        whole = above + sum(heights)
        self.room_for(whole if whole <= self.page_break_trigger - MARGIN else min(above + heights[0], self.eph / 2))
        self.put(heading, MARGIN, self.epw)
        self.room_for(_BETWEEN + title_height)
        self.set_draw_color(*RULE)
        self.set_line_width(0.3)
        self.line(MARGIN, self.y, self.w - MARGIN, self.y)
        top = self.y = self.y + _BETWEEN - 1
        self._boxes(top)
        self.put(title, MARGIN, beside)
        self.y = top + title_height
        self.put(notes, MARGIN, self.epw)
        for row, caption, height in zip(rows, captions, heights, strict=True):
            self.room_for(height)
            self._row(row, pictures, caption)
        self.y += 1

    def _boxes(self, top: float) -> None:
        for index, day in enumerate(self._handout.words.days or ("",)):
            left = self.w - MARGIN - self._boxes_width + index * _DAY
            self.label(Text(day, 7.5, SOFT_INK), left + 0.3, top + 0.5, _DAY - 0.6, "C")
            self.set_draw_color(*INK)
            self.rect(left + (_DAY - _BOX) / 2, top + 4.6, _BOX, _BOX)

    def _row(self, row: list[Panel], pictures: Panels, caption_height: float) -> None:
        top, under = self.y, self.y + pictures.height + 1.5
        for place, panel in enumerate(row):
            left = MARGIN + place * (pictures.width + GAP)
            self.image(io.BytesIO(panel.jpeg), left, top, pictures.width, pictures.height)
            self.label(Text(str(panel.instructions[0][0]), 12, SOFT_INK, True), left + 2, top + 1, 10, "L")
            for path in panel.arrows:
                self.arrow(path + (left, top))  # noqa: RUF005 (an array)
            if caption_height <= _LONGEST_CAPTION:
                self.y = under
                self.put(list(_caption(panel)), left, pictures.width - 1)
        self.y = under + caption_height + 1
        if caption_height > _LONGEST_CAPTION:
            self.y = under
            self.put([text for panel in row for text in _caption(panel)], MARGIN, self.epw)


def _group_heading(group: Group) -> list[Text]:
    return [Text(group.title, 16, ACCENT, True, after=1.5), Text(group.notes, 11, after=2.5)]


def _caption(panel: Panel) -> Iterator[Text]:
    for number, each in panel.instructions:
        if each.title or each.cue:
            yield Text(f"{number}. {each.title}", 10, bold=True, after=0 if each.cue else 1)
            yield Text(each.cue, 10, after=1)
