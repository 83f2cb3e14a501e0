"""The printed programme."""

import io
import re

import numpy as np
from PIL import Image, PdfParser

import posewright as pw
from tests.apps.command import run
from tests.posecode.documents import document

RAISE = document("shoulders: flex 90", "ground-lock: feet", 'cue "Raise both arms"')


def pages(path):
    data = path.read_bytes()
    pictures = re.findall(rb"stream\n(\xff\xd8.*?\xff\xd9)\nendstream", data, re.DOTALL)
    assert len(PdfParser.PdfParser(buf=data).pages) == len(pictures)
    return [np.asarray(Image.open(io.BytesIO(each)).convert("L")) for each in pictures]


def test_movements_fill_pages_within_the_margins_and_none_is_parted(tmp_path):
    (tmp_path / "raise.posecode").write_text(RAISE)
    assert run(tmp_path, "animate", *["raise.posecode"] * 4, "-o", "four.pdf").returncode == 0
    assert run(tmp_path, "animate", "raise.posecode", "--loops", "3", "-o", "one.pdf").returncode == 0
    (full, last), (alone,) = pages(tmp_path / "four.pdf"), pages(tmp_path / "one.pdf")
    assert np.array_equal(last, alone)
    inked = np.argwhere(full < 200)
    assert (inked.min(axis=0) > 100).all()
    assert (full.shape - inked.max(axis=0) > 100).all()
    assert inked[:, 0].max() > 0.75 * len(full)


def test_the_repetitions_are_in_the_heading_and_the_bytes_have_no_date(tmp_path):
    for name, text in {"once": RAISE, "often": RAISE.replace("repeat 1", "repeat 12")}.items():
        pw.save_motions([pw.animate(text)], tmp_path / f"{name}.pdf")
    (once,), (often,) = pages(tmp_path / "once.pdf"), pages(tmp_path / "often.pdf")
    assert 0 < np.argwhere(once != often)[:, 0].max() < 200
    assert b"Date" not in (tmp_path / "once.pdf").read_bytes()
