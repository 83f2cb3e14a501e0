"""Joint limits, from a TOML file or from a program. It imports no NumPy."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from posewright.core.errors import naming
from posewright.core.joint_limits import Limits, limits_of
from posewright.core.limits import MAX_DOCUMENT_BYTES
from posewright.core.text import read_text
from posewright.core.toml import parse_toml

VERSION = 1
LimitsSource = str | os.PathLike[str] | Mapping[str, Mapping[str, float]] | Limits


def read_limits(source: LimitsSource | None) -> Limits:
    if source is None or isinstance(source, tuple):
        return source or ()
    if isinstance(source, Mapping):
        return limits_of(source)
    text = read_text(Path(source), MAX_DOCUMENT_BYTES, "a TOML file of joint limits")
    with naming(source):
        table = parse_toml(text, dict[str, Any], VERSION)
        return limits_of({joint: actions for joint, actions in table.items() if joint != "version"})


def files_of_limits(source: LimitsSource | None) -> tuple[Path, ...]:
    return (Path(source).absolute(),) if isinstance(source, str | os.PathLike) else ()
