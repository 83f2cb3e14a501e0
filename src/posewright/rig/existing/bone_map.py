"""The bone map: a TOML file that overrides what is found in a rigged character."""

import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from posewright.core.errors import PosewrightError
from posewright.core.humanoid import JOINTS
from posewright.rig.regions import AXIS_NAMES, unknown

VERSION = 1
_HEIGHTS = (0.1, 10.0)  # Metres


@dataclass(frozen=True)
class BoneMap:
    """Whatever is left out is found from the shape. Axes are in the file's own space."""

    bones: Mapping[str, str] = field(default_factory=dict)  # Bones' names by joint. "" leaves a joint without one.
    up: str | None = None  # One of `AXIS_NAMES`
    facing: str | None = None
    height: float | None = None  # Metres
    held: tuple[str, ...] | None = None  # The parts that are carried items

    def resolve(self, names: Sequence[str]) -> tuple[dict[str, int], frozenset[str]]:
        """The stated bones by joint, and the joints that are to have none."""
        for joint, name in self.bones.items():
            if name and name not in names:
                raise PosewrightError(f"in the bone map, for {joint}: {unknown(name, names, 'bone')}")
        stated = {joint: names.index(name) for joint, name in self.bones.items() if name}
        return stated, frozenset(self.bones.keys() - stated.keys())


class _File(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    up: str | None = None
    facing: str | None = None
    height: float | None = None
    held: tuple[str, ...] | None = None
    bones: dict[str, object] = {}


def parse_bone_map(text: str, source: str = "bone map") -> BoneMap:
    """`source` names the text in errors."""
    try:
        table = tomllib.loads(text)
        if table.get("version") != VERSION:
            raise PosewrightError(f'this Posewright reads bone maps that begin "version = {VERSION}"')
        file = msgspec.convert(table, _File)
        up, facing = (axis and axis.strip().upper().rjust(2, "+") for axis in (file.up, file.facing))
        for axis in (axis for axis in (up, facing) if axis is not None and axis not in AXIS_NAMES):
            raise unknown(axis, AXIS_NAMES, "axis")
        if file.height is not None and not _HEIGHTS[0] <= file.height <= _HEIGHTS[1]:
            raise PosewrightError("height is in metres, from {:g} to {:g}".format(*_HEIGHTS))
        for joint, name in file.bones.items():
            if joint not in JOINTS:
                raise unknown(joint, JOINTS, "joint")
            if not isinstance(name, str):
                raise PosewrightError(f'{joint} needs a bone\'s name in quotes, or "" for none')
        return BoneMap({joint: str(name) for joint, name in file.bones.items()}, up, facing, file.height, file.held)
    except (ValueError, PosewrightError, RecursionError) as error:
        raise PosewrightError(f"{source}: {str(error).replace('`$.', '`')}") from error


def bone_map_text(bones: Mapping[str, str]) -> str:
    """TOML that `parse_bone_map` reads back, from bones' names by joint."""
    lines = ['# Posewright bone map. A line that is removed is found from the shape; "" is no bone.']
    lines += [f"version = {VERSION}", "", "[bones]"]
    for joint, name in bones.items():
        quoted = json.dumps(name.encode(errors="replace").decode(), ensure_ascii=False).replace("\x7f", "\\u007f")
        lines.append(f"{joint} = {quoted}")
    return "\n".join(lines) + "\n"
