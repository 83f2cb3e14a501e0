"""Every gate, run over a character and its motion."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING

from posewright.core.report import Closing, Dominance, Report, Step, Verdict
from posewright.gates.geometry.mesh import mesh_of
from posewright.gates.joint_loops import joint_loops
from posewright.gates.motion.gait_direction import gait_direction
from posewright.gates.motion.pairwise_penetration import pairwise_penetration
from posewright.gates.motion.prop_penetration import prop_penetration
from posewright.gates.motion.self_intersection import self_intersection
from posewright.gates.motion.wrap import wrap
from posewright.gates.shape.chirality import chirality
from posewright.gates.shape.swept_arc import swept_arc
from posewright.gates.shape.turntable import turntable
from posewright.gates.skin.carried_items import carried_items
from posewright.gates.skin.joint_volume import joint_volume
from posewright.gates.skin.payload import can_be_posed, payload
from posewright.gates.skin.rest_pose import rest_pose
from posewright.gates.skin.vertex_region import dominance, vertex_region
from posewright.gates.subject import Subject
from posewright.gates.suite import BRIEF_GATES, MOTION_GATES, RIG_GATES, Gate, applies, draw_reading

if TYPE_CHECKING:
    from posewright.rig.findings import Findings

# After the payload, in the order in which faults are best mended: the surface, then the rig, then the motion.
GATES: tuple[Gate, ...] = (
    rest_pose,
    joint_loops,
    chirality,
    turntable,
    *RIG_GATES,
    vertex_region,
    carried_items,
    swept_arc,
    joint_volume,
    self_intersection,
    pairwise_penetration,
    *BRIEF_GATES,
    *MOTION_GATES,
    wrap,
    gait_direction,
    prop_penetration,
)
_ASIDE = (turntable, chirality)  # They take about half of the time, and share only the welded mesh with the others.
_TICK_SECONDS = 0.2


def inspect(
    subject: Subject,
    source: str,
    rigging: "Findings | None" = None,
    command: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """source: the name that readings' lines refer to. command: one that prints these figures again.

    rigging: what was found, if the rig was made from a bare mesh.
    """
    clip, verdicts = subject.clip, [payload(subject)]
    report = Report(clip.name, source, subject.character.name, clip.frame_count, clip.fps, tuple(verdicts))
    if not can_be_posed(verdicts[0]):
        return replace(report, verdicts=(replace(verdicts[0], unseen="Everything else: this rig cannot be posed."),))
    done, poses, each = 0, 0, len(subject.frames) + 1

    def tick() -> None:
        nonlocal poses
        poses += 1
        if progress:
            progress(done * each + min(poses, each - 1), len(GATES) * each)

    subject, found = replace(subject, tick=tick), dict[Gate, Verdict]()
    with _begun_aside(subject) as begun:
        for gate in sorted(GATES, key=begun.__contains__):
            while gate in begun and not wait([begun[gate]], _TICK_SECONDS).done:
                tick()
            found[gate] = begun[gate].result() if gate in begun else gate(subject)
            done, poses = done + 1, -1
            tick()
    verdicts += [found[gate] for gate in GATES if applies(gate, found[gate], subject)]
    assumed = [f"{v.title}: {assumption}" for v in verdicts if not v.skipped for assumption in v.assumptions]
    regions = (
        (Dominance(r.name, r.vertices, r.allowed, r.before, r.after) for r in rigging.regions) if rigging else None
    )
    closing = Closing(
        tuple(_steps(subject, rigging, verdicts, command)),
        tuple(regions or dominance(subject)),
        subject.expected.allowed,
        subject.frames,
        (*(f"Rig: {assumption}" for assumption in (rigging.assumptions if rigging else ())), *assumed),
    )
    return replace(report, verdicts=tuple(verdicts), closing=closing, draw=partial(draw_reading, subject))


@contextmanager
def _begun_aside(subject: Subject) -> Iterator[dict[Gate, Future[Verdict]]]:
    """Starts some gates on another core. If the block ends before they do, they stop at their next pose."""
    ended = Event()

    def stop_if_ended() -> None:
        if ended.is_set():
            raise CancelledError

    mesh_of(subject.character)  # Here, or both threads would make it.
    with ThreadPoolExecutor(1) as pool:
        try:
            yield {gate: pool.submit(gate, replace(subject, tick=stop_if_ended)) for gate in _ASIDE}
        finally:
            ended.set()
            pool.shutdown(cancel_futures=True)


def _steps(
    subject: Subject, rigging: "Findings | None", verdicts: list[Verdict], command: str | None
) -> Iterator[Step]:
    character, clip, mesh = subject.character, subject.clip, subject.mesh
    vertices = sum(len(part.positions) for part in character.parts)
    size = f"It has {vertices:,} vertices and {len(character.skeleton.names)} bones, and is {mesh.height:.2f} m tall."
    if rigging:
        left = tuple(line for line in rigging.unverified if not (clip.frame_count and line.startswith("No motion")))
        yield Step("Rig", (size, *rigging.measured), rigging.decided, left)
    else:
        decided = "Its skeleton and weights are used as they came; nothing was matched or computed."
        yield Step("Rig", (size,), (decided,), ("How near its joints are to the body's, beyond the skeleton's gate.",))
    ran = sum(not verdict.skipped for verdict in verdicts)
    played = f"{len(subject.frames):,} of the {clip.frame_count:,} frames of {clip.name}, and on " * bool(
        clip.frame_count
    )
    printed = [f"Every figure here is from: {command}"] if command else []
    yield Step(
        "Gates",
        (f"{ran} of {len(verdicts)} gates had something to measure, on {played}the rest pose.", *printed),
        ("Lengths are scaled to a body 1.75 m tall.", "An overlap counts by what motion adds to the rest pose."),
        ("Any other motion. A strip of stills is no evidence of a cycle: watch it too.",),
    )
