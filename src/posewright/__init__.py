"""Say what the body should do; get motion solved on your character.

Each name is imported when it is first used, so that checking a document never waits for NumPy or Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from posewright.api.characters import load_character
    from posewright.api.checking import Checked, check
    from posewright.api.gaits import FittedGait, fit_gait
    from posewright.api.gating import GateReport, gate
    from posewright.api.inbetweening import Inbetween, inbetween
    from posewright.api.motion import Motion, animate, save_motions
    from posewright.api.probing import probe
    from posewright.api.rigging import Rig, rig_mesh
    from posewright.core.errors import PosewrightError

__all__ = [
    "Checked",
    "FittedGait",
    "GateReport",
    "Inbetween",
    "Motion",
    "PosewrightError",
    "Rig",
    "animate",
    "check",
    "fit_gait",
    "gate",
    "inbetween",
    "load_character",
    "probe",
    "rig_mesh",
    "save_motions",
]
__version__ = "0.1.0"

_HOMES = {
    "Checked": "api.checking",
    "FittedGait": "api.gaits",
    "GateReport": "api.gating",
    "Inbetween": "api.inbetweening",
    "Motion": "api.motion",
    "PosewrightError": "core.errors",
    "Rig": "api.rigging",
    "animate": "api.motion",
    "check": "api.checking",
    "fit_gait": "api.gaits",
    "gate": "api.gating",
    "inbetween": "api.inbetweening",
    "load_character": "api.characters",
    "probe": "api.probing",
    "rig_mesh": "api.rigging",
    "save_motions": "api.motion",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # A type checker would take every misspelt name for one of these.

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'posewright' has no attribute {name!r}")
        return getattr(import_module(f"posewright.{_HOMES[name]}"), name)
