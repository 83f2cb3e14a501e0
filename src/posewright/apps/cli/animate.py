"""`posewright animate`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import posewright as pw
from posewright.api.characters import DEFAULT_CHARACTER, BoneNames
from posewright.api.outputs import MOTION_FORMATS, REPORT_FORMATS, writable_suffix
from posewright.apps.cli.arguments import MAY_BE_STANDARD_INPUT
from posewright.apps.cli.progress import announce_compiling, working
from posewright.apps.cli.terminal import counted, show
from posewright.gates.writers.text import fault_lines
from posewright.gates.writers.wording import headline


def animate(
    source: Annotated[str, MAY_BE_STANDARD_INPUT],
    /,
    *,
    output: Annotated[list[Path], Parameter(alias="-o")],
    character: str = DEFAULT_CHARACTER,
    bone_map: Annotated[Path | None, Parameter(name="--map")] = None,
    bone_names: BoneNames | None = None,
    true_scale: bool = False,
    fps: float = 30,
    loops: int = 1,
    report: Path | None = None,
) -> int:
    """Solve a movement on a character, and save it.

    Args:
        source: A .posecode file, example:NAME, or - for standard input.
        output: A file to write: .glb, .bvh, .gif, .mp4, or .png for a sheet of key poses. Repeat it for more.
        character: The body to move: mannequin, or a mesh file, rigged or bare.
        bone_map: A .toml file that says which of a rigged character's bones is which joint.
        bone_names: Name the bones as another tool does, in a rig that Posewright makes.
        true_scale: Keep props and travel at their written sizes, whatever the body's.
        fps: Frames a second.
        loops: How many times the movement is played.
        report: Also measure the motion, and write the report: .json, .md or .html.
    """
    for path in output:
        writable_suffix(path, MOTION_FORMATS)
    if report:
        writable_suffix(report, REPORT_FORMATS)
    checked = pw.check(source)
    for finding in checked.excerpts("error", "warning"):
        show(finding, sys.stderr)
    if checked.errors:
        return 1
    if checked.document.clip is not None:
        show(f'{checked.name}: note: clip "{checked.document.clip}" is ignored; the steps make the motion', sys.stderr)

    announce_compiling()
    with working(f"Loading {Path(character).name}"):
        body = pw.load_character(character, bone_map=bone_map, bone_names=bone_names)
    with working("Solving"):
        motion = pw.animate(checked, body, fps=fps, loops=loops, true_scale=true_scale)
    for line in fault_lines(motion.contacts, checked.name, "warning"):
        show(line, sys.stderr)
    for path in dict.fromkeys(output):
        with working(f"Writing {path.name}") as advance:
            motion.save(path, advance)
        show(f"Wrote {path} ({counted(motion.frame_count, 'frame')}, {motion.clip.seconds:.1f} s)", sys.stdout)
    if report:
        with working("Measuring"):
            motion.save_report(report)
        show(f"Wrote {report}. {headline(motion.report)}", sys.stdout)
    return 0
