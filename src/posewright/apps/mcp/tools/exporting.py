"""The tool that writes motions to a file."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

import posewright as pw
from posewright.apps.mcp.folder import FolderTools
from posewright.apps.mcp.parameters import (
    A_SOURCE,
    Body,
    Feasible,
    Height,
    Hide,
    Kinematic,
    Overwrite,
    View,
)
from posewright.apps.mcp.playback import AS_WRITTEN, Playback
from posewright.apps.mcp.results import Judged, Written, judged, result
from posewright.apps.mcp.solving import DOCUMENT, body_of, read_source, unless_cancelled, valid_document, with_robot
from posewright.core.errors import naming
from posewright.core.look import Look
from posewright.core.printable import counted
from posewright.formats.bvh_forms import BvhForm
from posewright.formats.g1_forms import DEFAULT_FORM, Form
from posewright.formats.names import animation_names
from posewright.gates.writers.text import worst_failures
from posewright.outputs.encoders import (
    MODEL_FORMATS,
    MOTION_FORMATS,
    SET_FORMATS,
    encode_motion,
    require_filmable,
    require_mesh_choice,
)
from posewright.outputs.plan import motion_plan
from posewright.sources.characters import DEFAULT_CHARACTER
from posewright.sources.inputs import files_of_ground, files_of_source
from posewright.sources.requests import resolve
from posewright.sources.suiting import suited, suited_loops

_FORMATS = list(dict.fromkeys([*MOTION_FORMATS, *SET_FORMATS, DOCUMENT]))
_SOURCES = f"{A_SOURCE}. A list of them goes into one {', '.join(SET_FORMATS)} file."
_NO_MESH = "A .glb with only the skeleton and the motion, to play on a character that an app loads once"


class Animation(Judged):
    name: str  # As it is in the file
    frames: int
    seconds: float


class Exported(Written):
    animations: list[Animation]


class ExportTools(FolderTools):
    def export(
        self,
        source: Annotated[str | list[str], Field(description=_SOURCES)],
        output: Annotated[str, Field(description=f"A file in the folder: {', '.join(_FORMATS)}")],
        character: Body = DEFAULT_CHARACTER,
        height: Height = None,
        no_mesh: Annotated[bool, Field(description=_NO_MESH)] = False,
        fps: float = 30,
        loops: int = 1,
        overwrite: Overwrite = False,
        playback: Playback = AS_WRITTEN,
        hide: Hide = None,
        kinematic: Kinematic = False,
        feasible: Feasible = False,
        bvh_form: Annotated[BvhForm, Field(description="Kimodo's forms of a .bvh need the character soma")] = "own",
        csv_form: Annotated[Form, Field(description="The form of a robot's .csv")] = DEFAULT_FORM,
        view: View = None,
        size: Annotated[str | None, Field(description="A picture's pixels, such as 1280x720")] = None,
        background: Annotated[str | None, Field(description="A picture's CSS colour, or transparent")] = None,
        captions: Annotated[bool, Field(description="Draw the steps' names and cues under a picture")] = True,
    ) -> Annotated[CallToolResult, Exported]:
        """Write solved movements to a file, whose suffix picks the format. A .posecode file keeps the document."""
        from posewright.api.motion import seconds_of

        folder, names = self._folder, [source] if isinstance(source, str) else source
        path = folder.output(output, overwrite)
        if not names or (len(names) > 1 and path.suffix.lower() not in SET_FORMATS):
            raise pw.PosewrightError(f"give one source; several go only into a {', '.join(SET_FORMATS)} file")
        if path.suffix.lower() == DOCUMENT:  # Its own file may be named, as for `fmt`.
            written = folder.write(path, pw.format_document(valid_document(folder, names[0])).encode())
            return result(f"Wrote {path}, in the canonical layout.", Exported(**written, animations=[]))
        options = playback.options(folder)
        origins = (file for name in names for file in files_of_source(folder.source(name)))
        inputs = (*origins, *files_of_ground(options.ground), *options.files)
        plan = motion_plan(inputs, folder.character(character), in_place=not (no_mesh or hide))
        suffix, look = folder.claim(plan, path, _FORMATS), Look(view, size, background, captions)
        look.check([suffix])
        require_mesh_choice([suffix], not no_mesh)
        sources = self._read(names)
        options = with_robot(replace(options, kinematic=kinematic, feasible=feasible), folder, character, height, hide)
        requests = list(map(resolve, sources, suited(replace(options, fps=fps), sources)))
        body = body_of(folder, character, height, hide)
        require_filmable([suffix], lambda: seconds_of(requests[0], body, loops))
        motions = [
            pw.animate(request, body, loops=times, progress=unless_cancelled)
            for request, times in zip(requests, suited_loops(loops, requests, body), strict=True)
        ]
        if suffix in SET_FORMATS:
            data = pw.encode_motions(motions, suffix, unless_cancelled, view=view, mesh=not no_mesh)
        else:
            data = encode_motion(suffix, body, motions[0].clip, unless_cancelled, bvh_form, csv_form, look=look)
        return _told(folder.write(path, data), motions, suffix in MODEL_FORMATS and not no_mesh)

    def _read(self, names: list[str]) -> "list[pw.Checked | str]":
        """Among several, an error says whose it is."""
        sources = []
        for number, name in enumerate(names, 1):
            with naming(f"source {number}") if len(names) > 1 else nullcontext():
                sources.append(read_source(self._folder, name))
        return sources


def _told(written: Written, motions: "list[pw.Motion]", keeps_own: bool) -> CallToolResult:
    """keeps_own: the file also has the character's own animations, whose names are taken."""
    origin = motions[0].character.origin
    kept = origin.model.facts.animations if origin and origin.own_rig and keeps_own else ()
    names = animation_names([motion.clip for motion in motions], (animation.name for animation in kept))
    said, animations = [f"Wrote {written['path']}, {written['bytes'] / 1000:,.0f} kB."], []
    for name, motion in zip(names, motions, strict=True):
        report, seconds = motion.skimmed(), round(motion.clip.seconds, 2)
        said += [f"{name}: {counted(motion.frame_count, 'frame')}, {seconds:.1f} s."]
        said += worst_failures(report, "solve shows")
        animations.append(Animation(**judged(report), name=name, frames=motion.frame_count, seconds=seconds))
    return result("\n".join(said), Exported(**written, animations=animations))
