"""Where the built-in gaits are. It imports no NumPy, so that `check` can name them."""

from pathlib import Path

FOLDER = Path(__file__).parent / "builtin"


def builtin_files() -> dict[str, Path]:
    """By the gait's name, in order."""
    return dict(sorted((file.name.partition(".")[0], file) for file in FOLDER.glob("*.json")))
