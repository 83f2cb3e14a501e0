"""The tools that tell a model what its movement came to: in measures, in places and in a picture."""

from dataclasses import replace
from typing import Annotated

from mcp.types import CallToolResult
from typing_extensions import TypedDict

from posewright.api.places import StepEnd
from posewright.apps.mcp.folder import FolderTools
from posewright.apps.mcp.parameters import (
    Body,
    CloseUp,
    Feasible,
    Height,
    Hide,
    Kinematic,
    Source,
    Times,
    Trails,
    Unseen,
    View,
)
from posewright.apps.mcp.playback import AS_WRITTEN, Playback
from posewright.apps.mcp.results import Judged, document_findings, judged, result
from posewright.apps.mcp.solving import solved
from posewright.apps.mcp.wording import checked_text, report_text, steps_text
from posewright.core.look import Look
from posewright.outputs.encoders import encode_motion
from posewright.sources.characters import DEFAULT_CHARACTER


class Solved(Judged):
    name: str
    seconds: float
    steps: list[StepEnd]
    notes: list[str]


class Pictured(TypedDict):
    name: str
    seconds: float
    times: list[float]  # Of each pose, from left to right and row by row


class FeedbackTools(FolderTools):
    def solve(
        self,
        source: Source,
        character: Body = DEFAULT_CHARACTER,
        height: Height = None,
        unseen_support: Unseen = False,
        playback: Playback = AS_WRITTEN,
        hide: Hide = None,
        kinematic: Kinematic = False,
        feasible: Feasible = False,
    ) -> Annotated[CallToolResult, Solved]:
        """Solve a movement on a body, and report where it is not the movement that was written, or looks wrong.

        Each finding gives its line, what was measured, and its cause or a tried edit. Mend every FAIL; a NOTE may stay.
        It also says where each step left the hands and the feet, and how the palms and the head face. Compare those
        with what you meant, for a movement can pass and still be the wrong one.
        """
        folder = self._folder
        options = replace(
            playback.options(folder), unseen_support=unseen_support, kinematic=kinematic, feasible=feasible
        )
        motion, request = solved(folder, source, options, character, height, hide)
        checked, steps, measured = request.checked, motion.step_ends, judged(motion.report)
        slips = document_findings(checked) if checked else []
        said = [report_text(motion.report, checked.text if checked else "")]
        said += [checked_text(checked)] if checked and slips else []
        said += [steps_text(steps)] if steps else []
        said += [f"Note: {note}" for note in motion.notes]
        data = Solved(
            passed=measured["passed"],
            findings=measured["findings"] + slips,
            name=motion.clip.name,
            seconds=round(motion.clip.seconds, 2),
            steps=steps,
            notes=list(motion.notes),
        )
        return result("\n\n".join(said), data)

    def picture(
        self,
        source: Source,
        character: Body = DEFAULT_CHARACTER,
        view: View = None,
        times: Times = None,
        trails: Trails = False,
        close_up: CloseUp = None,
        height: Height = None,
        playback: Playback = AS_WRITTEN,
        hide: Hide = None,
    ) -> Annotated[CallToolResult, Pictured]:
        """Draw the solved movement's start and key poses side by side, to see whether it looks as was meant.

        One view hides depth, so look from the front and the side. Times and trails show the way between key poses.
        """
        from posewright.render.sheet import key_poses

        folder, look = self._folder, Look(view, times=tuple(times or ()), trails=trails, close_up=close_up)
        look.check([".png"])
        motion, _ = solved(folder, source, playback.options(folder), character, height, hide)
        clip = motion.clip
        drawn = encode_motion(".png", motion.character, clip, None, look=look)
        shown = times or [round(key.end, 2) for key in key_poses(clip)]
        said = f"{clip.name}: {clip.seconds:.1f} s, read from left to right, row by row."
        said += " A trail runs from the pose before to its large dot, with a small dot each 0.1 s." * trails
        return result(said, Pictured(name=clip.name, seconds=round(clip.seconds, 2), times=shown), drawn)
