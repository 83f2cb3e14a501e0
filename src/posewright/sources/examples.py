"""The documents that come with Posewright."""

from pathlib import Path

from posewright.core.errors import PosewrightError
from posewright.posecode.spelling import meant, shown

PREFIX = "example:"
_FOLDER = Path(__file__).parents[1] / "examples"


def example_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.posecode"))


def example_text(name: str) -> str:
    names, name = example_names(), name.removeprefix(PREFIX).removesuffix(".posecode")
    if name not in names:
        guess = meant(name, names)
        suggestion = f'did you mean "{guess}"? ' if guess else ""
        raise PosewrightError(f'there is no example {shown(name)}; {suggestion}"posewright examples" lists them')
    return (_FOLDER / f"{name}.posecode").read_text(encoding="utf-8")
