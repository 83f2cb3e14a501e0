"""`posewright scene`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import posewright as pw
from posewright.apps.cli.pictures import USUAL_PICTURES, Pictures
from posewright.apps.cli.progress import working
from posewright.apps.cli.saving import save_motion
from posewright.apps.cli.terminal import show
from posewright.core.printable import counted
from posewright.outputs.encoders import MOTION_FORMATS, REPORT_FORMATS, require_filmable
from posewright.outputs.frames import format_of
from posewright.outputs.plan import motion_plan
from posewright.sources.inputs import files_of_document, files_of_runtime

scene = App(name="scene", help="Drive a character through a scene of Smart Primitives.", help_format="plaintext")


@scene.command
def run(
    scene: str,
    /,
    *,
    route: str,
    output: Annotated[list[Path], Parameter(alias="-o")],
    character: str | None = None,
    height: float | None = None,
    hide: list[str] | None = None,
    events: Path | None = None,
    behaviors: list[Path] | None = None,
    locomotion: Path | None = None,
    weights: Path | None = None,
    kinematic: bool = False,
    feasible: bool = False,
    report: Path | None = None,
    pictures: Pictures = USUAL_PICTURES,
) -> int:
    """Play a route through a scene, and save the motion.

    Args:
        scene: A .scene.json file, or example:gym.
        route: A .route.json file of what is pressed and when, or example:gym-tour.
        output: A file to write, as for animate. The scene's cubes are its props.
        character: The body to move. By default the scene's rig. The scene is scaled to its legs.
        height: Resize the character to this many metres. By default it keeps its size.
        hide: A part of the character to leave out, such as a sword, by its name or a piece of it. Repeat it for more.
        events: Also write when each sequence started, reached a target and finished, and when a cube blocked the
            character, as .json.
        behaviors: A Python file of your own behaviours. It is run, so give only one that you trust.
        locomotion: A folder with your own versions of the locomotion documents.
        weights: A file from "make train", in place of the built-in networks.
        kinematic: Leave a robot's motion as it was played, unbalanced.
        feasible: Also slow a robot's motion, and its events, where the robot could not keep up.
        report: Also measure the motion, and write the report: .json, .md or .html.
    """
    from posewright.scene.documents import Route, Scene, read_route, read_scene
    from posewright.sources.documents import document_file

    inputs = (
        files_of_document(scene) + files_of_document(route) + files_of_runtime(behaviors or (), locomotion, weights)
    )
    plan = motion_plan(inputs, character)
    plan.claim_all(output, MOTION_FORMATS)
    plan.claim_all([report], REPORT_FORMATS)
    plan.claim_all([events], [".json"])
    pictures.look.check(map(format_of, output))
    require_filmable(map(format_of, output), lambda: read_route(document_file(route, Route)).seconds)
    with working("Playing") as advance:
        body = pw.load_character(
            character or read_scene(document_file(scene, Scene)).rig, height=height, hide=hide or ()
        )
        played = pw.run_scene(
            scene,
            route,
            body,
            behaviors=behaviors or (),
            locomotion=locomotion,
            weights=weights,
            kinematic=kinematic,
            feasible=feasible,
            progress=advance,
        )
    for warning in played.warnings:
        show(f"warning: {warning}", sys.stderr)
    save_motion(played, output, report, look=pictures.look)
    if events:
        played.save_events(events)
        show(f"Wrote {events} ({len(played.events)} events)", sys.stdout)
    return 0


@scene.command
def export(document: str, /, *, output: Annotated[Path, Parameter(alias="-o")]) -> int:
    """Copy a scene or a Smart Primitive for other readers of the format, with every clip as a BVH or a CSV.

    Args:
        document: A .scene.json or .smart_primitive.json file, or example:NAME.
        output: The copy. Its primitives and its clips are written beside it.
    """
    with working("Baking"):
        written = pw.export_document(document, output)
    show(f"Wrote {output}, and {counted(len(written) - 1, 'file')} beside it", sys.stdout)
    return 0
