"""The expectations file. A regions file is one too, so that a rig is gated against what it was made from."""

import re
from math import isfinite
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from posewright.core.errors import PosewrightError, naming, unknown
from posewright.core.humanoid import JOINTS
from posewright.core.limits import MAX_DOCUMENT_BYTES
from posewright.core.props import Point
from posewright.core.report import Allowance
from posewright.core.text import read_text
from posewright.core.toml import parse_toml
from posewright.gates.expectations import Expectations, ExpectedArc, ExpectedPair, ExpectedRegion, Range, Selection
from posewright.rig.mesh.regions import GROUPS, CharacterFile

VERSION = 1
_Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]


class _Selected(msgspec.Struct, forbid_unknown_fields=True):
    part: str | None = None
    pieces: tuple[int, ...] = ()
    colour: str | None = None
    color: str | None = None


class _Region(_Selected):
    bones: tuple[str, ...] | None = None
    rigid: str | None = None
    share: Range | None = None
    within_cm: tuple[Point, Point] | None = None
    stays_on: str | None = None
    held: bool = False
    reason: str = ""


class _Arc(_Selected):
    radius_cm: _Positive | None = None
    span_degrees: _Positive | None = None
    taper: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    tolerance_percent: _Positive | None = None


class _Pair(msgspec.Struct, forbid_unknown_fields=True):
    left: str | _Selected
    right: str | _Selected
    bias: Literal["medial", "lateral"] | None = None


class AllowEntry(msgspec.Struct, forbid_unknown_fields=True):
    pair: tuple[str, str]
    reason: str = ""


class _File(CharacterFile):
    holes: tuple[str, ...] = ()
    region: tuple[_Region, ...] = ()
    arc: tuple[_Arc, ...] = ()
    pair: tuple[_Pair, ...] = ()
    allow: tuple[AllowEntry, ...] = ()


def read_expectations(path: Path) -> Expectations:
    text = read_text(path, MAX_DOCUMENT_BYTES, "a TOML expectations file")
    with naming(path):
        return _expectations(parse_toml(text, _File, VERSION))


def _expectations(file: _File) -> Expectations:
    return Expectations(
        tuple(map(_region, file.region)),
        tuple(ExpectedArc(_where(a), a.radius_cm, a.span_degrees, a.taper, a.tolerance_percent) for a in file.arc),
        tuple(ExpectedPair(_where(pair.left), _where(pair.right), pair.bias) for pair in file.pair),
        tuple(Allowance(*allow.pair, allow.reason) for allow in file.allow),
        file.holes,
    )


def _where(entry: str | _Selected) -> Selection:
    if isinstance(entry, str):
        return Selection(entry)
    colour = entry.colour or entry.color
    if entry.part is None and (colour is None or entry.pieces):
        raise PosewrightError('each region, arc and side of a pair needs a "part", or a "colour" alone')
    if colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise PosewrightError(f'the colour {colour!r:.20} must have six hex digits, such as "#c03020"')
    return Selection(entry.part, entry.pieces, colour)


def _region(entry: _Region) -> ExpectedRegion:
    where = _where(entry)
    place = f'the region "{where.name}"'
    if (entry.rigid is not None and entry.bones is not None) or entry.bones == ():
        raise PosewrightError(f'{place} takes either "rigid" with one joint, or "bones" with one or more')
    bones = entry.bones or ((entry.rigid,) if entry.rigid is not None else ())
    for name in (name for name in (entry.rigid, entry.stays_on) if name not in (None, *JOINTS)):
        raise unknown(str(name), JOINTS, "joint")
    for name in (name for name in bones if name not in (*GROUPS, *JOINTS)):
        raise unknown(name, (*GROUPS, *JOINTS), "bone or group")
    if entry.share and not 0 <= entry.share[0] <= entry.share[1] <= 100:
        raise PosewrightError(f"{place} needs its share as the least and greatest percentage, such as [2, 5]")
    if entry.within_cm and not all(isfinite(b - a) and a < b for a, b in zip(*entry.within_cm, strict=True)):
        raise PosewrightError(f'{place} needs "within_cm" as a least corner, then a greatest')
    if entry.stays_on and not entry.within_cm:
        raise PosewrightError(f'{place} has "stays_on", which needs a box in "within_cm" to carry')
    return ExpectedRegion(where, bones, entry.share, entry.within_cm, entry.stays_on)
