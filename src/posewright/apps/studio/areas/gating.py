"""Gating a character, with the motion that the page shows on it."""

import shlex
from typing import Literal, TypedDict, cast

import msgspec
import numpy as np

from posewright.api.gating import GateReport, gate
from posewright.api.motion import Motion
from posewright.apps.studio.cast import Member, Who
from posewright.apps.studio.exchange import slow
from posewright.apps.studio.performing import Performing, performing
from posewright.apps.studio.sources import What
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.wording import in_page_terms
from posewright.core.arrays import Floats, Pixels
from posewright.core.errors import unknown
from posewright.core.report import Allowance, Blame, Reading, Verdict
from posewright.outputs.encoders import REPORT_FORMATS, Progress

Status = Literal["pass", "note", "fail", "skip"]
_MOST_MARKS = 200  # Of one finding


class Gating(msgspec.Struct):
    who: Who
    what: What | None = None  # None gates the rest pose alone.
    allowed: tuple[Allowance, ...] = ()
    unseen_support: bool = False
    suffix: str = ".html"  # Of the report, when that is what is asked for


class Finding(TypedDict):
    status: Status
    message: str
    advice: str
    frame: int | None  # None in the rest pose
    azimuth: float | None
    marks: Floats  # (marks, 3): where it is on that frame, as the motion is shown
    overlap: Allowance | None  # What would let it pass


class VerdictData(TypedDict):
    title: str
    status: Status
    blame: Blame
    unseen: str
    faults: list[Finding]


async def run_gates(studio: Studio, asked: Gating, progress: Progress) -> list[VerdictData]:
    return await studio.workers.run(_verdicts, progress, await _subject(studio, asked), asked)


async def export_report(studio: Studio, asked: Gating, progress: Progress) -> Pixels:
    if asked.suffix not in REPORT_FORMATS:
        raise unknown(asked.suffix, REPORT_FORMATS, "format")
    page = await studio.workers.run(_report, progress, await _subject(studio, asked), asked)
    return np.frombuffer(page.encode(), np.uint8)


async def _subject(studio: Studio, asked: Gating) -> Member | Performing:
    return await (studio.cast.get(asked.who) if asked.what is None else performing(studio, asked.who, asked.what))


def _gate(progress: Progress, subject: Member | Performing, asked: Gating) -> tuple[GateReport, Motion | None]:
    member, motion = (subject, None) if isinstance(subject, Member) else (subject.member, subject.motion())
    pairs, body = [(each.first, each.second, each.reason) for each in asked.allowed], member.rig or member.character
    return gate(body, motion, allow=pairs, unseen_support=asked.unseen_support, progress=progress), motion


def _report(progress: Progress, subject: Member | Performing, asked: Gating) -> str:
    return REPORT_FORMATS[asked.suffix](_gate(progress, subject, asked)[0])


def _verdicts(progress: Progress, subject: Member | Performing, asked: Gating) -> list[VerdictData]:
    report, motion = _gate(progress, subject, asked)
    return [_verdict_data(verdict, motion) for verdict in report.verdicts]


def _verdict_data(verdict: Verdict, motion: Motion | None) -> VerdictData:
    faults = [
        Finding(
            status=cast(Status, verdict.severity(fault)),
            message=fault.message,
            advice=in_page_terms(fault.advice.partition(": --allow ")[0]),
            frame=fault.frame,
            azimuth=fault.azimuth,
            marks=_marks(fault, motion),
            overlap=_overlap(fault),
        )
        for fault in sorted(verdict.faults, key=lambda fault: verdict.severity(fault) != "fail")
    ]
    status = cast(Status, verdict.status)
    return VerdictData(title=verdict.title, status=status, blame=verdict.blame, unseen=verdict.unseen, faults=faults)


def _marks(fault: Reading, motion: Motion | None) -> Floats:
    """A motion that is shown in place was measured travelling, so its marks go back by the way that it had come."""
    marks = np.array(fault.marks[:: 1 + len(fault.marks) // _MOST_MARKS], float).reshape(-1, 3)
    if motion is None or fault.frame is None:
        return marks
    shown, measured = (
        clip.skeleton.world(clip.offsets[fault.frame], clip.rotations[fault.frame])[0][motion.character.bones["pelvis"]]
        for clip in (motion.clip, motion.subject.clip)
    )
    return np.asarray(marks + shown - measured)


def _overlap(fault: Reading) -> Allowance | None:
    """The advice has the pair as "A,B", and the subject as "A and B". Either name may have a comma, or an "and"."""
    if not (written := fault.advice.partition(": --allow ")[2]):
        return None
    pair = shlex.split(written)[0]
    comma = next(index for index, letter in enumerate(pair) if letter != fault.subject[index])
    return Allowance(pair[:comma], pair[comma + 1 :])


ROUTES = [slow("/gates/run", Gating, run_gates), slow("/gates/report", Gating, export_report)]
