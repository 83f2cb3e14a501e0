"""The reference examples on one character, measured on the exported GLB by ../shared/tools/measure_motion.py.

python -m benchmarks.quality [CHARACTER]
"""

import importlib
import statistics
import sys
import tempfile
from pathlib import Path

import posewright as pw
from benchmarks.solving import EXAMPLES
from posewright.core.character import Character

FIGURES = ("slide_cm", "sink_cm", "hover_cm", "jolt_deg", "seam_cm", "torn_percent", "pose_deg")


def measure_example(example: Path, character: Character, glb: Path) -> dict[str, float]:
    """The tool's figures, through a GLB written to `glb`. pose_deg needs the default joint names."""
    sys.dont_write_bytecode = True
    if (tools := str(EXAMPLES.parents[1] / "tools")) not in sys.path:
        sys.path.insert(0, tools)
    tool = importlib.import_module("measure_motion")
    pw.animate(example, character).save(glb)
    figures: dict[str, float] = tool.measure(glb)
    if "shoulder_left" in character.skeleton.names:
        figures["pose_deg"] = tool.pose_error(glb, example)
    return figures


def main(name: str = "mannequin") -> None:
    character, table = pw.load_character(name), []
    print(f"{'':<28}", *(f"{figure:>12}" for figure in FIGURES))
    with tempfile.TemporaryDirectory() as folder:
        for example in sorted(EXAMPLES.glob("*.posecode")):
            figures = measure_example(example, character, Path(folder) / "clip.glb")
            table.append([figures.get(figure, float("nan")) for figure in FIGURES])
            print(f"{example.stem:<28}", *(f"{value:>12.2f}" for value in table[-1]), flush=True)
    for label, summary in (("mean", statistics.fmean), ("worst", max)):
        print(f"{label:<28}", *(f"{summary(column):>12.2f}" for column in zip(*table, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
