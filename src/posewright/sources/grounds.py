"""From the name of a ground to its shape."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from posewright.core.errors import PosewrightError, naming
from posewright.core.limits import MAX_TERRAIN_METRES, MAX_TERRAIN_TRIANGLES

if TYPE_CHECKING:
    from posewright.core.props import Prop
    from posewright.solve.environment.grounds import Slope, Stairs

GroundName = str | os.PathLike[str]

STEEPEST_SLOPE = 35.0  # Degrees
TREADS = (0.05, 10.0)  # Metres
NOT_IN_PLACE = "a motion that is held in place cannot cross a ground; leave out one of the two"
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*"
_FORMS = "stairs:RISExTREAD in metres, such as stairs:0.17x0.28; slope:DEGREES, such as slope:12; or a mesh file"


def terrain_file(name: GroundName | None) -> Path | None:
    """The file that a ground's name stands for, if it is one."""
    built_in = isinstance(name, str) and re.match(r"\s*(stairs?|slope)\s*(:|$)", name, re.IGNORECASE)
    return None if name is None or built_in else Path(name)


def read_ground(name: GroundName) -> "Stairs | Slope | Prop":
    from posewright.solve.environment.grounds import Slope, Stairs

    text, file = os.fspath(name), terrain_file(name)
    if file is not None and file.suffix and (":" not in file.name or os.path.lexists(file)):
        return _terrain(file)
    if found := re.fullmatch(rf"\s*slope:{_NUMBER}", text, re.IGNORECASE):
        if abs(degrees := float(found[1])) > STEEPEST_SLOPE:
            raise PosewrightError(
                f"a slope is at most {STEEPEST_SLOPE:g} degrees up or down, not {degrees:g}; use stairs"
            )
        return Slope(degrees)
    if found := re.fullmatch(rf"\s*stairs:{_NUMBER}[x\N{{MULTIPLICATION SIGN}}]{_NUMBER}", text, re.IGNORECASE):
        rise, tread = float(found[1]), float(found[2])
        if not TREADS[0] <= tread <= TREADS[1]:
            span = f"{TREADS[0]:g} to {TREADS[1]:g} metres deep"
            raise PosewrightError(f"a tread is {span}, not {tread:g}; usual stairs are stairs:0.17x0.28")
        return Stairs(rise, tread) if rise else Slope(0.0)
    raise PosewrightError(f"{text!r:.60} is no ground; give {_FORMS}")


def _terrain(file: Path) -> "Prop":
    import numpy as np

    from posewright.core.props import GROUND, Prop, Terrain
    from posewright.core.triangles import face_normals
    from posewright.formats.model import read_model

    parts = read_model(file).parts
    with naming(file):
        if (count := sum(len(part.faces) for part in parts)) > MAX_TERRAIN_TRIANGLES:
            way_out = "decimate it, or keep only the part that is walked on"
            raise PosewrightError(f"its {count:,} triangles are over the limit of {MAX_TERRAIN_TRIANGLES:,}; {way_out}")
        pieces = []
        for part in parts:
            corners = part.positions[part.faces].astype(float)
            if not np.abs(corners).max(initial=0) <= MAX_TERRAIN_METRES:
                raise PosewrightError(
                    f"it reaches over {MAX_TERRAIN_METRES:,.0f} m from the origin; scale it to metres"
                )
            pieces.append(corners)
        corners = np.concatenate([np.zeros((0, 3, 3)), *pieces])
        areas = face_normals(corners)
        corners, areas = (each[np.linalg.norm(areas, axis=1) > 1e-12] for each in (corners, areas))
        if not areas[:, 1].any():
            raise PosewrightError("it has no surface to stand on; export the terrain with Y up")
    # The volume under the faces is negative if they are wound inside out, whether the mesh is open or closed.
    if areas[:, 1] @ (corners[..., 1].mean(axis=1) - corners[..., 1].min() + 1) < 0:
        corners = corners[:, ::-1]
    return Prop(GROUND, terrain=Terrain(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)))
