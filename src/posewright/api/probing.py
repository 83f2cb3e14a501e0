"""What a character's file holds."""

from dataclasses import asdict
from typing import Any

import numpy as np

from posewright.api.characters import File, is_rigged
from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.core.model import Model
from posewright.formats.model import read_model
from posewright.rig.existing import map_model
from posewright.rig.orientation import axis_name, orient

VERSION = 1


def probe(path: File) -> dict[str, Any]:
    """A file's parts, bounds, likely units, up and facing, skins and animations, as data that JSON can hold."""
    model = read_model(path)
    facts = {key: list(value) if isinstance(value, tuple) else value for key, value in asdict(model.facts).items()}
    corners = [corner for part in model.parts for corner in (part.positions.min(axis=0), part.positions.max(axis=0))]
    return {
        "version": VERSION,
        "name": model.name,
        **facts,
        "rigged": is_rigged(model),
        "vertices": sum(len(part.positions) for part in model.parts),
        "triangles": sum(len(part.faces) for part in model.parts),
        "bounds": _bounds(np.array(corners)) if corners else None,
        **_bearings(model),
        "parts": [
            {
                "name": part.name,
                "vertices": len(part.positions),
                "triangles": len(part.faces),
                "bounds": _bounds(part.positions),
                "bones": len(np.unique(part.bones[part.weights > 0])),
            }
            for part in model.parts
        ],
        "bones": list(model.skeleton.names) if model.skeleton else [],
    }


def _bearings(model: Model) -> dict[str, Any]:
    """From the skeleton where it is a humanoid's, and otherwise from the surface."""
    joints: dict[str, str] = {}
    refusal, found = None, None
    if model.skeleton is not None:
        try:
            found = map_model(model)
            joints = {joint: model.skeleton.names[bone] for joint, bone in found.bones.items()}
        except PosewrightError as error:
            refusal = str(error)
    try:
        reading = found or (orient(model.parts) if model.parts else None)
    except PosewrightError:  # A surface with no area has no bearings, but its other facts are still wanted.
        reading = None
    return {
        "up": reading and axis_name(reading.up),
        "facing": reading and axis_name(reading.facing),
        "height": reading and _rounded(reading.height),
        "units": reading and reading.units,
        "joints": joints,
        "unmapped_because": refusal,
    }


def _bounds(points: Floats) -> list[list[float]]:
    return [[_rounded(value) for value in corner] for corner in (points.min(axis=0), points.max(axis=0))]


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")
