"""Solve a source on a character; measure and save the result."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Unpack

import numpy as np

from posewright.api.engine_clips import for_engines
from posewright.api.formatting import format_document
from posewright.api.places import StepEnd, step_ends
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.dense_motion import DenseMotion, cut, repeated
from posewright.core.errors import PosewrightError, naming
from posewright.core.hinges import lapped, refined, refined_spans, retimed
from posewright.core.joint_limits import tightest
from posewright.core.look import LookOptions, View, look_of
from posewright.core.looping import looped, require_room
from posewright.core.report import Report, Verdict
from posewright.formats.atomic import write_atomically
from posewright.formats.bvh_forms import BvhForm
from posewright.formats.g1_forms import DEFAULT_FORM, Form
from posewright.gates.motion.contacts import contact_misses
from posewright.gates.subject import Subject
from posewright.gates.suite import measure
from posewright.motion.adjustments import mirrored_keys, mirrored_lines, with_arm_space
from posewright.motion.repetitions import in_full, written_out
from posewright.motion.robot_arms import with_room_for_arms
from posewright.motion.timeline import authored_lines, timeline
from posewright.outputs.encoders import (
    MODEL_FORMATS,
    MOTION_FORMATS,
    REPORT_FORMATS,
    SET_FORMATS,
    Progress,
    bvh_in_form,
    encode_clips,
    encode_motion,
    format_named,
    require_mesh_choice,
)
from posewright.outputs.frames import frame_path, is_sequence
from posewright.outputs.plan import OutputPlan, plan_with
from posewright.posecode.gestures import item_files
from posewright.posecode.ir import Document
from posewright.solve.body.limits import limited
from posewright.solve.keyframes.solver import solve
from posewright.sources.characters import DEFAULT_CHARACTER, load_character, names_a_robot, notes_on
from posewright.sources.checking import Checked, check
from posewright.sources.inputs import Inputs, files_of_character, replaces_its_source
from posewright.sources.limits import LimitsSource
from posewright.sources.names import Source, shown_name
from posewright.sources.requests import Options, Request, resolve

SKIMMED_FRAMES = 1000


class Motion:
    """A solved motion on its character, which `animate` returns.

    Attributes:
        character: The body that it moves.
        source: The source's name, as a report shows it.
        repeat: The `repeat` of its Posecode document, or 1.
        notes: What was asked for and had to be left out, such as a clip or a texture that was not found.
        subject: One loop of it, in the form that a gate takes.
    """

    def __init__(
        self, subject: Subject, request: Request, clip: Clip, again: Callable[[Document], Subject] | None = None
    ) -> None:
        """again: solves an edit of its document as this one was solved."""
        self._again, self._text = again, request.checked.text if request.checked else ""
        subject = replace(subject, unseen_support=request.options.unseen_support, limits=request.limits)
        self.subject: Subject = subject
        self.source: str = shown_name(request.name)
        self.character: Character = subject.character
        clip = for_engines(subject, request, clip)
        # A robot's long clip may be solved at a lower rate than was asked for. Any other is `clip` itself.
        self.solved: Clip = replace(clip, name=request.options.name or clip.name, named=bool(request.options.name))
        self.fps: float = request.options.fps if request.dense and self.character.robot else clip.fps
        self._frames = None if self.fps == clip.fps else _frames_at(clip, self.fps)
        self.notes: tuple[str, ...] = (*request.notes, *notes_on(self.character))
        self.document: Document | None = request.checked.document if request.checked else None
        self.repeat: int = self.document.repeat if self.document else 1
        self.inputs: Inputs = (*request.inputs, *files_of_character(self.character))  # No save replaces one.
        self._replaces_its_source = replaces_its_source(
            request.name, request.options.name, files_of_character(self.character)
        )

    def __repr__(self) -> str:
        return f"<Motion {self.solved.name!r}: {self.frame_count} frames on {self.character.name}>"

    @property
    def frame_count(self) -> int:
        """The number of frames in all its loops, including the closing frame."""
        return self.solved.frame_count if self._frames is None else len(self._frames)

    @cached_property
    def clip(self) -> Clip:
        """The solved animation, with its `skeleton`, `fps`, `markers` and `events`.

        Its `offsets` are (frames, bones, 3) in metres, and its `rotations` are (frames, bones, 4) as x, y, z, w. Both
        are in each bone's parent's space.
        """
        robot = self.character.robot
        return (
            self.solved
            if robot is None or self._frames is None
            else refined(self.solved, robot, self._frames, self.fps)
        )

    def spans(self) -> Iterator[Clip]:
        """The tracks of `clip`, in pieces if that saves making it whole."""
        robot = self.character.robot
        if robot is None or self._frames is None:
            return iter([self.solved])
        return refined_spans(self.solved, robot, self._frames, self.fps)

    @cached_property
    def report(self) -> Report:
        """The gates' verdicts, measured on first use. It has `passed` and `verdicts`, and `report["sliding"]` is one.

        It covers one loop, or all of them on uneven ground. A motion in place is measured as if it travelled. For a
        document that fails, one-line edits are tried, and one that fixes a failure becomes that failure's advice.
        """
        if self._again is None or self.measured.passed:
            return self.measured
        from posewright.api.advice import with_advice

        return with_advice(self.measured, self.subject, self._text, self._again)

    @cached_property
    def measured(self) -> Report:
        """The report before any edit is tried, which has the same verdicts and is quicker."""
        return measure(self.subject, self.source)

    def skimmed(self) -> Report:
        """As `measured`, but sooner for a long motion, whose overlaps, tears and forces are sought in some frames."""
        if self.subject.clip.frame_count <= SKIMMED_FRAMES:
            return self.measured
        phases = np.linspace(0, 1, SKIMMED_FRAMES).tolist()
        return measure(replace(self.subject, phases=phases, skimmed=True), self.source)

    @property
    def contacts(self) -> Verdict:
        """How near each contact came: one verdict of the report, without the others."""
        return contact_misses(self.subject)

    @cached_property
    def step_ends(self) -> list[StepEnd]:
        """Where each of a document's steps leaves the hands and the feet, and how the palms and the head face."""
        return step_ends(self.subject)

    def encode(
        self,
        suffix: str,
        progress: Progress | None = None,
        *,
        mesh: bool = True,
        bvh_form: BvhForm = "own",
        csv_form: Form = DEFAULT_FORM,
        **look: Unpack[LookOptions],
    ) -> bytes:
        """The file that `save` would write under a suffix such as ".glb", or a .pdf handout."""
        suffix, asked = format_named(suffix, dict.fromkeys([*MOTION_FORMATS, *SET_FORMATS])), look_of(look)
        asked.check([suffix])
        require_mesh_choice([suffix], mesh)
        if suffix not in MOTION_FORMATS:
            return encode_motions([self], suffix, progress, view=asked.view)
        return encode_motion(suffix, self.character, self.clip, progress, bvh_form, csv_form, look=asked, mesh=mesh)

    def save(
        self,
        path: str | os.PathLike[str],
        progress: Progress | None = None,
        *,
        mesh: bool = True,
        **look: Unpack[LookOptions],
    ) -> None:
        """Write the motion in the format of the path's suffix.

        Args:
            path: A .glb, .fbx, .bvh, .csv, .npz, .pkl, .gif, .mp4, .webm, .mov, .png, .html or .zip file, or a
                sequence such as `NAME-%04d.png`.
            progress: Called with a movie's frames done, and its frames in all.
            mesh: If false, a .glb has only the skeleton and the motion.
            **look: Any of these, for pictures and movies.

                - `view` is `front`, `side`, `back`, `three-quarter`, or degrees from the front towards the left.
                - `size` is (width, height) or "WxH" in pixels, including the captions.
                - `background` is a CSS colour, or "transparent".
                - `captions` says whether the steps' names and cues are drawn.
                - `times` lists the seconds that a .png shows, instead of the key poses.
                - `trails` says whether a .png shows the paths of the hands and feet.
                - `close_up` is `hand_left` or `hand_right`, for a .png of that hand alone.
        """
        path, plan, asked = Path(path), plan_for([self], mesh), look_of(look)
        asked.check()
        require_mesh_choice([path.suffix.lower()], mesh)
        if not is_sequence(path):
            suffix = plan.claim(path, MOTION_FORMATS)
            write_atomically(path, encode_motion(suffix, self.character, self.clip, progress, look=asked, mesh=mesh))
            return
        from posewright.render.movie import png_frames

        frames = png_frames(self.character, self.clip, progress, asked)
        plan.claim_all((frame_path(path, number + 1) for number in range(self.frame_count)), [".png"])
        for number, data in enumerate(frames, 1):
            write_atomically(frame_path(path, number), data)

    def save_bvh(self, path: str | os.PathLike[str], form: BvhForm = "own") -> None:
        """Write a .bvh. The form `own` has the character's bones, and Kimodo's two forms have SOMA's 77 joints."""
        plan_for([self]).claim(path, [".bvh"])
        write_atomically(Path(path), bvh_in_form(self.character, self.clip, form))

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write the report as .json, .md or .html."""
        write = REPORT_FORMATS[plan_for([self]).claim(path, REPORT_FORMATS)]
        write_atomically(Path(path), write(self.report).encode())


def animate(
    source: Source | Checked | Request,
    character: Character | str | os.PathLike[str] | bytes = DEFAULT_CHARACTER,
    *,
    name: str | None = None,
    fps: float = 30.0,
    loops: int = 1,
    once: bool = False,
    full: bool = False,
    true_scale: bool = False,
    start: float = 0.0,
    end: float | None = None,
    in_place: bool = False,
    root_motion: bool = False,
    props: bool = True,
    clips: str | os.PathLike[str] | None = None,
    speed: float | None = None,
    scale: float = 1.0,
    radius: float | None = None,
    direction: float | None = None,
    csv_fps: float | None = None,
    unseen_support: bool = False,
    ground: str | os.PathLike[str] | None = None,
    limits: LimitsSource | None = None,
    mirror: bool = False,
    arm_space: float = 0.0,
    source_map: str | os.PathLike[str] | None = None,
    rest_pose: str | os.PathLike[str] | None = None,
    kinematic: bool = False,
    feasible: bool = False,
    progress: Progress | None = None,
) -> Motion:
    """Solve a Posecode document, a gait or a clip on a character.

    Args:
        source: A .posecode, .gait.json, .bvh, .fbx or robot's .csv file, `FILE.glb#clip`, `gait:NAME`, `example:NAME`,
            `-` for standard input, a document's own text, or what `check` or `check_text` returned.
        character: A built-in name, a file, or what `load_character` returned.
        name: The animation's name, which defaults to the source's.
        fps: Frames a second.
        loops: How many times the movement is played. The document's `repeat` does not change it.
        once: Add no return to a document's start.
        full: Play a document's whole dose, with every repetition, set, rest and side.
        true_scale: Keep props and travel at their written sizes, instead of scaling them with the body.
        start: The second at which to begin a clip.
        end: The second at which to end it.
        in_place: Remove the travel and the heading, as on a treadmill.
        root_motion: Put the travel and the heading on a root bone, in a .glb or an .fbx.
        props: Whether the props that it is solved on are kept in the output.
        clips: The folder in which a document's `clip "name"` is looked for.
        speed: A gait's speed, in metres a second.
        scale: The size of a gait's joint swing, as a factor.
        radius: The radius in metres of a gait's turn to the left, or to the right if negative.
        direction: A gait's direction of travel, in degrees to the left of its facing. 180 is backward.
        csv_fps: The frame rate of a robot's .csv, if it is not the usual one for its form.
        unseen_support: The body hangs, swims or sits on something that is not in the scene, so it may float.
        ground: What a gait or a clip crosses: `stairs:RISExTREAD` in metres, `slope:DEGREES`, or a mesh file. A
            negative rise or angle goes down.
        limits: Joint limits in degrees, as a TOML file or a mapping such as `{"knee_left": {"flex": 90}}`.
        mirror: Swap left and right.
        arm_space: Degrees by which lowered arms are held further from the body, or nearer if negative.
        source_map: A TOML bone map for a clip's skeleton.
        rest_pose: A rigged character or a clip that has the clip's skeleton in a T-pose or an A-pose.
        kinematic: Leave a robot's motion unbalanced.
        feasible: Also slow a robot's motion where the robot could not otherwise perform it.
        progress: Called with the work done, and the work in all.
    """
    if loops < 1 or loops % 1:
        raise PosewrightError(f"loops must be a whole number of at least 1, not {loops}")
    folder = None if clips is None else Path(clips)
    options = Options(
        float(fps), start, end, in_place, folder, speed, scale, radius, csv_fps, name, unseen_support, ground
    )
    options = replace(options, mirror=mirror, arm_space=arm_space, source_map=Path(source_map) if source_map else None)
    options = replace(options, rest_pose=os.fspath(rest_pose) if rest_pose else None, once=once, full=full)
    options = replace(options, root_motion=root_motion, props=props, direction=direction)
    options = replace(options, kinematic=kinematic, feasible=feasible)
    if isinstance(character, Character) or names_a_robot(character):
        options = replace(options, robot=(character := _loaded(character)))
    # The command reads its sources first, with their options, so that it can refuse one before any work is spent.
    request = source if isinstance(source, Request) else resolve(source, replace(options, limits=limits))
    if request.recording:
        character = _loaded(character)
        if own := _replayed(request, character, int(loops)):
            return own
    if request.dense is not None:
        return _solved_dense(request, _loaded(character), int(loops), progress)
    assert request.checked is not None
    body, written, options = _loaded(character), request.checked.document, request.options
    if loops > 1 and (written.once or options.once or options.full):
        raise PosewrightError(f"{request.name} is played once or in full, so it cannot be looped; leave out the loops")
    again = 1 if written.is_framed else int(loops)  # Between a setup and a finish, each loop is solved.
    both_sides = options.full and written.dose.each_side
    other_side = check(format_document(request.checked, mirror=True)).document if both_sides else None
    repeats = written.repeat * written.dose.sets if options.full else int(loops)
    require_room(sum(step.part == "step" for step in written.steps), repeats)
    request = replace(request, limits=tightest((*written.limits, *request.limits)))

    models = {}
    if item_files(written):
        from posewright.sources.held_items import models_in

        models = models_in(written, request.checked.file if request.checked else None, body)

    def solved(document: Document, progress: Progress | None = None) -> Subject:
        document = replace(document, once=document.once or options.once)
        document = in_full(document, other_side) if options.full else written_out(document, int(loops))
        intent, lines = timeline(document, request.options.fps), authored_lines(document)
        if request.options.mirror:
            intent, lines = mirrored_keys(intent), [mirrored_lines(each) for each in lines]
        intent = replace(
            intent,
            models=models,
            angles=with_arm_space(with_room_for_arms(intent.angles, body), np.radians(request.options.arm_space)),
        )
        require_room(sum(phase.frames for phase in intent.phases), again)
        solution = solve(intent, limited(body, request.limits), true_scale, progress)
        return performed(Subject(body, intent, solution, lines), request)

    subject = solved(written, progress)
    return Motion(subject, request, looped(subject.clip, again), None if options.feasible and body.robot else solved)


def save_motions(
    motions: Sequence[Motion],
    path: str | os.PathLike[str],
    progress: Progress | None = None,
    *,
    view: View = None,
    mesh: bool = True,
) -> None:
    """Write one character's motions into one file.

    A .glb or an .fbx has each as an animation; a name that is taken gets _2, _3 and so on, unless the user gave it.
    A .pdf is a handout to print, whose pictures are seen from `view`, as in `Motion.save`.
    """
    suffix = plan_for(motions, mesh).claim(path, SET_FORMATS)
    write_atomically(Path(path), encode_motions(motions, suffix, progress, view=view, mesh=mesh))


def encode_motions(
    motions: Sequence[Motion], suffix: str, progress: Progress | None = None, *, view: View = None, mesh: bool = True
) -> bytes:
    """The file that `save_motions` would write under a suffix such as ".glb"."""
    body, suffix = _character_of(motions), format_named(suffix, SET_FORMATS)
    require_mesh_choice([suffix], mesh)
    if suffix in MODEL_FORMATS:
        return encode_clips(suffix, body, [motion.clip for motion in motions], mesh)
    from posewright.handout.content import Group, Handout, entry_of
    from posewright.handout.pdf import encode_pdf
    from posewright.handout.programme_file import Exercise, Words

    entries = tuple(
        entry_of(
            body,
            replace(each.subject.clip, name=each.clip.name),
            Exercise(source="", view=view),
            each.document,
            Words(),
        )
        for each in motions
    )
    return encode_pdf(Handout(body, (Group("", "", entries),)), progress)


def _character_of(motions: Sequence[Motion]) -> Character:
    if len({id(motion.character) for motion in motions}) != 1:
        raise PosewrightError("a file holds motions of one character; load it once, and animate each source on it")
    return motions[0].character


def plan_for(motions: Sequence[Motion], mesh: bool = True) -> OutputPlan:
    """Of one character's motions. They may be added to its own file, unless its mesh, rig or a source would be lost."""
    inputs = tuple(file for motion in motions for file in motion.inputs)
    return plan_with(
        _character_of(motions), inputs, mesh and not any(motion._replaces_its_source for motion in motions)
    )


def seconds_of(request: Request, body: Character, loops: int = 1) -> float:
    """How long a motion will last, without solving it."""
    if request.dense is not None:
        return request.dense(body).seconds * loops
    assert request.checked is not None
    fps = request.options.fps
    return sum(phase.frames for phase in timeline(request.checked.document, fps).phases) * loops / fps


def performed(subject: Subject, request: Request) -> Subject:
    """With what the request says of its body and, on a robot, balanced."""
    subject = replace(subject, unseen_support=request.options.unseen_support, limits=request.limits)
    if subject.character.robot is None:
        return subject
    from posewright.api.balancing import performable

    return performable(subject, request.options.kinematic, request.options.feasible)


def _frames_at(clip: Clip, fps: float) -> Floats:
    """Where each frame of another rate falls among the clip's own. A cycle keeps its last frame."""
    steps = round(clip.seconds * fps) if clip.cycle else int(clip.seconds * fps + 1e-6)
    require_room(steps, 1)
    return np.linspace(0, clip.frame_count - 1 if clip.cycle else steps / fps * clip.fps, steps + 1)


def _loaded(character: Character | str | os.PathLike[str] | bytes) -> Character:
    return character if isinstance(character, Character) else load_character(character)


def _solved_dense(request: Request, body: Character, loops: int, progress: Progress | None) -> Motion:
    from posewright.solve.builders.cycles import repeated_poses
    from posewright.solve.builders.dense import solution_of, solve_poses
    from posewright.solve.builders.ground import solve_on_ground

    assert request.dense is not None
    around, kept = request.around(body) if request.around else (whole := request.dense(body), range(whole.frame_count))
    dense = cut(around, kept)
    if loops > 1 and not dense.cycle:
        raise PosewrightError(f"{request.name} does not end as it begins, so it cannot be looped")
    require_room(dense.frame_count - 1, loops)
    mover = limited(body, request.limits)
    if request.ground is not None:
        with naming(request.name):
            played, solution = solve_on_ground(dense, mover, request.ground, loops, progress)
        return Motion(subject := performed(Subject(body, played, solution), request), request, subject.clip)
    poses = solve_poses(around, mover, progress)[kept.start : kept.stop]
    subject = performed(Subject(body, dense, solution_of(dense, mover, poses)), request)
    clip = subject.clip
    if loops > 1 and body.robot is not None:
        require_room(clip.frame_count - 1, loops)
        assert isinstance(subject.intent, DenseMotion)
        clip = replace(lapped(clip, 0, loops * (clip.frame_count - 1)), markers=repeated(subject.intent, loops).markers)
    elif loops > 1:
        clip = solution_of(repeated(dense, loops), mover, repeated_poses(poses, loops)).clip
    return Motion(subject, request, clip)


def _replayed(request: Request, character: Character, loops: int = 1) -> Motion | None:
    """A robot's own clip on that robot, with nothing solved. None for any other request, which `animate` solves."""
    recording, options, robot = request.recording, request.options, character.robot
    if recording is None or robot is None or not robot.true_size or loops != 1 or options.in_place:
        return None
    if recording.skeleton.names != character.skeleton.names:
        return None
    seconds = min(recording.seconds, options.end or recording.seconds) - options.start
    require_room(seconds * options.fps, 1)
    clip = retimed(replace(recording, skeleton=character.skeleton), robot, options.fps, options.start, seconds)
    subject = Subject.playing(character, clip)
    subject = performed(subject, request) if options.feasible else subject
    return Motion(subject, request, subject.clip)
