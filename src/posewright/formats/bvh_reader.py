"""BVH files, plain or gzipped, as clips in the file's own space and units."""

import gzip
import os
import re
import zlib
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.euler import from_euler
from posewright.core.limits import MAX_BONE_FRAMES, MAX_CAPTURE_BYTES, MAX_CAPTURE_FPS, MAX_CAPTURE_FRAMES
from posewright.core.skeleton import Skeleton
from posewright.core.text import decoded, read_up_to, reading
from posewright.formats.bvh_hierarchy import LARGEST, Joint, LineError, number, read_hierarchy
from posewright.formats.names import distinct
from posewright.formats.number_rows import Line, lines_of, table_of

_HEADER = re.compile(r"(frames|frame\s*time)\s*:?\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class BvhTable:
    """A file as it is written."""

    hierarchy: list[str]  # The lines before MOTION
    joints: list[Joint]
    values: Floats  # (frames, channels), in the file's units and degrees
    fps: float


def read_bvh_table(path: Path) -> BvhTable:
    return _table(_text(path), str(path))


def read_bvh(path: str | os.PathLike[str]) -> Clip:
    """The rest pose is that of zero angles. An End Site becomes a bone named for its joint, with `_end`."""
    path = Path(path)
    name = re.sub(r"(\.bvh)?(\.gz)?$", "", path.name, flags=re.IGNORECASE) or path.name
    return parse_bvh(_text(path), name, str(path))


def parse_bvh(text: str, name: str = "clip", source: str = "BVH") -> Clip:
    """The text's lines end in a line feed. `source` names it in errors."""
    table = _table(text, source)
    return _clip(name, table.joints, table.values, table.fps)


def holds_a_change(joint: Joint, axes: list[int], places: Floats) -> bool:
    """Most writers put a joint's whole place in its position channels, and a few only the change from OFFSET."""
    usual, rest = np.median(places, axis=0), np.array(joint.offset)[axes]
    lying = usual @ rest > 0.05 * rest @ rest  # Hips that lie on the floor are near zero too, but above it.
    return bool(joint.parent >= 0 and np.linalg.norm(usual) < 0.25 * np.linalg.norm(rest) and not lying)


def _table(text: str, source: str) -> BvhTable:
    lines = lines_of(text, source)
    try:
        joints, at = read_hierarchy(lines)
        rows = [(line, row) for line, row in enumerate(lines[at:], at + 1) if _has_content(row)]
        count, fps = _header(rows[:2], len(lines), len(joints))
        _require_room(len(rows) - 2, len(joints), rows[0][0])
        values = _values(rows[2:], sum(len(joint.channels) for joint in joints))
        if len(values) != count:
            way_out = "the file is cut short, or the count is wrong" if len(values) < count else "correct the count"
            raise LineError(
                rows[0][0], f"the number of frames is given as {count:,}, but there are {len(values):,}; {way_out}"
            )
    except LineError as error:
        raise PosewrightError(f"{source}:{error.line}: {error}") from None
    return BvhTable([*lines[: at - 1], re.split("(?i)MOTION", lines[at - 1])[0]], joints, values, fps)


def _text(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        try:
            zipped = file.peek(2)[:2] == b"\x1f\x8b"
            data = read_up_to(gzip.GzipFile(fileobj=file) if zipped else file, MAX_CAPTURE_BYTES + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise PosewrightError(f"{path} is cut short or damaged, and cannot be unzipped; copy it again") from None
    if len(data) > MAX_CAPTURE_BYTES:
        raise PosewrightError(f"{path} is over the limit of {MAX_CAPTURE_BYTES:,} bytes of text; split the take")
    if data.startswith(b"version https://git-lfs"):
        raise PosewrightError(f"{path} is a Git LFS pointer, not the take; run `git lfs pull`")
    return decoded(data)


def _has_content(row: str) -> bool:
    return row.lstrip()[:1] not in ("", "#")


def _header(rows: list[Line], last_line: int, bones: int) -> tuple[int, float]:
    """The number of frames, and their rate."""
    found = []
    for index, (label, example) in enumerate((("frames", "Frames: 100"), ("frametime", "Frame Time: 0.0333"))):
        if index >= len(rows):
            raise LineError(last_line, f'the file ends before a line such as "{example}"; it is cut short')
        line, row = rows[index]
        match = _HEADER.match(row.strip())
        if not match or "".join(match[1].lower().split()) != label:
            raise LineError(line, f'expected a line such as "{example}"')
        found.append((line, match[2], number(match[2], line)))
    (count_line, _, count), (time_line, written, seconds) = found
    if count < 1 or count % 1:
        raise LineError(count_line, f"the number of frames must be a whole number of at least 1, not {count:g}")
    _require_room(int(count), bones, count_line)
    if not 1 / MAX_CAPTURE_FPS <= seconds <= 1:
        raise LineError(time_line, f"Frame Time is in seconds, from {1 / MAX_CAPTURE_FPS:g} to 1, not {seconds:g}")
    # 0.0333 stands for a thirtieth: the roundest rate that the digits allow is the one that was meant.
    doubt = min(10.0 ** -len(re.sub(r"^[^.,]*.?", "", written.strip())), 0.05 * seconds)
    meant = (rate for rate in (10 * round(0.1 / seconds), round(1 / seconds)) if rate)
    return int(count), float(next((rate for rate in meant if abs(1 / rate - seconds) < max(doubt, 1e-7)), 1 / seconds))


def _require_room(frames: int, bones: int, line: int) -> None:
    if frames > (most := min(MAX_CAPTURE_FRAMES, MAX_BONE_FRAMES // bones)):
        raise LineError(line, f"{frames:,} frames are over the limit of {most:,} for {bones} bones; split the take")


def _values(rows: list[Line], width: int) -> Floats:
    """(frames, channels)."""

    def careful(frame: int) -> list[float]:
        line, row = rows[frame]
        words = row.partition("#")[0].split()
        if len(words) != width:
            cut = frame == len(rows) - 1 and len(words) < width
            way_out = "the file is cut short" if cut else "each frame needs one for each of the CHANNELS, on one line"
            raise LineError(line, f"frame {frame + 1} has {len(words)} numbers instead of {width}; {way_out}")
        return [number(word, line) for word in words]

    return table_of(rows, " ", width, range(width), LARGEST, careful)


def _clip(name: str, joints: list[Joint], values: Floats, fps: float) -> Clip:
    rest = np.array([joint.offset for joint in joints])
    # Bones come first while they are filled in, so that each one's frames lie together.
    offsets, turns = (
        np.tile(rest[:, None], (len(values), 1)),
        np.tile(rotations.IDENTITY, (len(joints), len(values), 1)),
    )
    columns = iter(np.ascontiguousarray(values.T))
    for bone, joint in enumerate(joints):
        own = [(kind, axis, next(columns)) for kind, axis in joint.channels]
        places = {axis: column for kind, axis, column in own if kind == "position"}
        if angles := [(axis, np.radians(column)) for kind, axis, column in own if kind == "rotation"]:
            turns[bone] = _composed(angles)
        if places:
            axes, moved = list(places), np.stack(list(places.values()), axis=1)
            offsets[bone][:, axes] = moved + holds_a_change(joint, axes, moved) * rest[bone, axes]
    parents = np.array([joint.parent for joint in joints])
    names = tuple(distinct(joint.name for joint in joints))
    skeleton = Skeleton(names, parents, rest, np.tile(rotations.IDENTITY, (len(joints), 1)))
    return Clip(name, skeleton, fps, offsets.swapaxes(0, 1), turns.swapaxes(0, 1))


def _composed(angles: list[tuple[int, Floats]]) -> Floats:
    """Rotations (frames, 4) from each channel's axis and radians (frames,), outermost first."""
    if sorted(axis for axis, _ in angles) == [0, 1, 2]:
        by_axis = dict(angles)
        return from_euler(np.array([by_axis[axis] for axis in range(3)]).T, "".join("XYZ"[axis] for axis in by_axis))
    return reduce(rotations.multiply, (rotations.about(np.eye(3)[axis], radians) for axis, radians in angles))
