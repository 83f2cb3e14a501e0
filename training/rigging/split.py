"""Which bodies may be used for what. It was fixed before any of them was made or measured."""

from pathlib import Path

HELD_OUT = range(300)  # Seeds that are only ever measured, for the published figures
DEVELOPMENT = range(1000, 1300)  # Seeds that constants are tuned on
FIRST_TRAINING = 2000  # The networks and the prior are fitted on seeds from here on.


def crowd_halves(folder: Path) -> tuple[list[Path], list[Path]]:
    """The artists' characters that may be tuned on, and those held out. Each has both makers, merged and in parts."""
    paths = sorted(folder.glob("*.glb"))
    tuning = [path for index, path in enumerate(paths) if index % 4 in (1, 2)]
    return tuning, [path for path in paths if path not in tuning]
