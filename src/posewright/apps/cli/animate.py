"""`posewright animate`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import posewright as pw
from posewright.api.characters import DEFAULT_CHARACTER, BoneNames
from posewright.api.outputs import MOTION_FORMATS, REPORT_FORMATS, usual_fps, writable_suffix
from posewright.api.requests import Options, is_document, resolve
from posewright.apps.cli.arguments import MAY_BE_STANDARD_INPUT
from posewright.apps.cli.progress import announce_compiling, working
from posewright.apps.cli.terminal import show
from posewright.core.printable import counted
from posewright.formats.g1_forms import DEFAULT_FORM, USUAL_RATES, Form
from posewright.formats.names import distinct
from posewright.gates.writers.text import fault_lines
from posewright.gates.writers.wording import headline


def animate(
    sources: Annotated[list[str], MAY_BE_STANDARD_INPUT],
    /,
    *,
    output: Annotated[list[Path], Parameter(alias="-o")],
    character: str = DEFAULT_CHARACTER,
    bone_map: Annotated[Path | None, Parameter(name="--map")] = None,
    bone_names: BoneNames | None = None,
    true_scale: bool = False,
    fps: float | None = None,
    loops: int = 1,
    start: Annotated[float, Parameter(name="--from")] = 0,
    end: Annotated[float | None, Parameter(name="--to")] = None,
    in_place: bool = False,
    clips: Path | None = None,
    speed: float | None = None,
    scale: float = 1,
    radius: float | None = None,
    csv_form: Form = DEFAULT_FORM,
    csv_fps: float | None = None,
    report: Path | None = None,
) -> int:
    """Solve a movement on a character, and save it.

    Args:
        sources: A .posecode, .gait.json, .bvh, .bvh.gz or G1 .csv file, FILE.glb#clip, gait:NAME, example:NAME, or -
            for standard input. Several go into one .glb, as named animations.
        output: A file to write: .glb, .bvh, .gif, .mp4, .png for a sheet of key poses, or .csv for unitree_g1.
            Repeat it for more.
        character: The body to move: mannequin, soma, unitree_g1, or a mesh file, rigged or bare.
        bone_map: A .toml file that says which of a rigged character's bones is which joint.
        bone_names: Name the bones as another tool does, in a rig that Posewright makes.
        true_scale: Keep props and travel at their written sizes, whatever the body's.
        fps: Frames a second: 30, or with a .csv to write, its form's usual rate.
        loops: How many times the movement is played.
        start: The second of a clip at which to begin.
        end: The second of a clip at which to stop.
        in_place: Take out a gait's or a clip's travel, as on a treadmill.
        clips: The folder in which a document's clip "name" is looked for.
        speed: A gait's metres a second. By default, what is natural to the body's legs.
        scale: The size of a gait's swing, for all joints together: 0.7 is gentler.
        radius: Walk a gait round a circle of this many metres: to the left, or to the right if negative.
        csv_form: The form of a .csv that is written: motionbricks (a header, usually 120 Hz) or unitree (none, 30 Hz).
        csv_fps: The rows a second of a .csv that is read, if it is not its form's usual rate.
        report: Also measure the motion, and write the report: .json, .md or .html.
    """
    if len(sources) > 1 and (report or any(path.suffix.lower() != ".glb" for path in output)):
        raise pw.PosewrightError("several sources go into a .glb only, without a report; animate each by itself")
    suffixes = [writable_suffix(path, MOTION_FORMATS) for path in output]
    fps = usual_fps(suffixes, csv_form) if fps is None else fps
    options = Options(fps, start, end, in_place, clips, speed, scale, radius, csv_fps)
    if report:
        writable_suffix(report, REPORT_FORMATS)
    requests = []
    for source in sources:
        checked = pw.check(source) if is_document(source) else None
        for finding in checked.excerpts("error", "warning") if checked else ():
            show(finding, sys.stderr)
        if checked and checked.errors:
            return 1
        with working(f"Reading {Path(source).name}"):
            requests.append(resolve(checked or source, options))
        for note in requests[-1].notes:
            show(f"{requests[-1].name}: note: {note}", sys.stderr)

    announce_compiling()
    from posewright.formats.g1_csv import robot_of

    with working(f"Loading {Path(character).name}"):
        body = pw.load_character(character, bone_map=bone_map, bone_names=bone_names)
    if ".csv" in suffixes:
        robot_of(body)  # Refused before any work is spent, or any other file written
    motions = []
    for request in requests:
        with working("Solving") as advance:
            motions.append(pw.animate(request, body, loops=loops, true_scale=true_scale, progress=advance))
        for line in fault_lines(motions[-1].contacts, request.name, "warning"):
            show(line, sys.stderr)
    for path in dict.fromkeys(output):
        _write(motions, path, csv_form)
    if report:
        with working("Measuring"):
            motions[0].save_report(report)
        show(f"Wrote {report}. {headline(motions[0].report)}", sys.stdout)
    return 0


def _write(motions: "list[pw.Motion]", path: Path, csv_form: Form) -> None:
    from posewright.api.robots import save_g1_csv

    with working(f"Writing {path.name}") as advance:
        if len(motions) > 1:
            pw.save_motions(motions, path)
            holds = f"{len(motions)} animations: {', '.join(_animation_names(motions))}"
        elif path.suffix.lower() == ".csv":
            save_g1_csv(motions[0], path, csv_form, fps := motions[0].clip.fps)
            holds = f"{counted(motions[0].frame_count, 'row')} at {fps:g} Hz, {motions[0].clip.seconds:.1f} s"
            holds += f"; readers of this form assume {USUAL_RATES[csv_form]:g} Hz" * (fps != USUAL_RATES[csv_form])
        else:
            motions[0].save(path, advance)
            holds = f"{counted(motions[0].frame_count, 'frame')}, {motions[0].clip.seconds:.1f} s"
    show(f"Wrote {path} ({holds})", sys.stdout)


def _animation_names(motions: "list[pw.Motion]") -> list[str]:
    """As they are written, beside those that the character's file has."""
    origin = motions[0].character.origin
    kept = origin.model.facts.animations if origin and origin.own_rig else ()
    return distinct((motion.clip.name for motion in motions), (animation.name for animation in kept))
