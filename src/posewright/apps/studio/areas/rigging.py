"""The Character workspace: probing, rigging and gating a mesh."""

from pathlib import Path
from typing import Any, Literal, TypedDict, cast

import msgspec
import numpy as np
from anyio import to_thread

from posewright.api.checking import Checked
from posewright.api.gating import GateReport, gate
from posewright.api.motion import animate
from posewright.api.outputs import REPORT_FORMATS, Progress
from posewright.api.probing import probe
from posewright.api.rigging import RIG_FORMATS, Rig, vertex_regions
from posewright.apps.studio.areas.files import Named
from posewright.apps.studio.cast import Member, Who, regions_name
from posewright.apps.studio.exchange import quick, slow
from posewright.apps.studio.sources import What, located
from posewright.apps.studio.studio import Studio
from posewright.core.arrays import Floats, Ints, Pixels
from posewright.core.errors import PosewrightError, unknown
from posewright.core.model import AnimationFacts
from posewright.core.report import Blame, Verdict
from posewright.formats.viewing import BodyData
from posewright.rig.findings import Findings
from posewright.rig.regions import GROUPS, Region, Regions, parse_regions, regions_text

_MOST_MARKS = 200  # Of one finding
Status = Literal["pass", "note", "fail", "skip"]


class Gating(msgspec.Struct):
    who: Who
    what: What | None = None  # None gates the rest pose alone.
    suffix: str = ".html"  # Of the report, when that is what is asked for


class RegionsText(Named):
    text: str


class RigExport(msgspec.Struct):
    who: Who
    suffix: str


class Probe(TypedDict):
    """What the page shows of `posewright probe --json`."""

    format: str
    generator: str
    rigged: bool
    vertices: int
    triangles: int
    up: str | None
    facing: str | None
    height: float | None
    units: str | None
    parts: list[dict[str, Any]]
    bones: list[str]
    animations: list[AnimationFacts]
    materials: int
    textures: int
    notes: list[str]


class RigData(TypedDict):
    fromFile: list[float]  # From the file's space to the character's, by columns
    regions: tuple[Region, ...]  # As used: they cover each piece of each part once.
    vertexRegions: list[Ints]  # For each part, the index of each vertex's region
    findings: Findings  # Its regions are in the same order.
    groups: dict[str, tuple[str, ...]]


class Bound(TypedDict):
    body: BodyData
    rig: RigData | None  # None where the file's own is used


class Finding(TypedDict):
    status: Status
    message: str
    advice: str
    frame: int | None  # None in the rest pose
    azimuth: float | None
    marks: Floats  # (marks, 3): where it is on that frame


class VerdictData(TypedDict):
    title: str
    status: Status
    blame: Blame
    unseen: str
    faults: list[Finding]


async def probe_mesh(studio: Studio, asked: Named, progress: Progress) -> Probe:
    return await studio.workers.run(_probe, progress, studio.folder.path(asked.path))


async def bind(studio: Studio, who: Who, progress: Progress) -> Bound:
    member = await studio.cast.get(who, progress)
    rig = await studio.workers.run(_rig_data, progress, member.rig) if member.rig else None
    return {"body": await to_thread.run_sync(member.drawable), "rig": rig}


async def run_gates(studio: Studio, asked: Gating, progress: Progress) -> list[VerdictData]:
    return await studio.workers.run(_verdicts, progress, *await _to_gate(studio, asked))


async def export_report(studio: Studio, asked: Gating, progress: Progress) -> Pixels:
    if asked.suffix not in REPORT_FORMATS:
        raise unknown(asked.suffix, REPORT_FORMATS, "format")
    page = await studio.workers.run(_report, progress, *await _to_gate(studio, asked), asked.suffix)
    return np.frombuffer(page.encode(), np.uint8)


async def export_rig(studio: Studio, asked: RigExport, progress: Progress) -> Pixels:
    if asked.suffix not in RIG_FORMATS:
        raise unknown(asked.suffix, RIG_FORMATS, "format")
    if (rig := (await studio.cast.get(asked.who)).rig) is None:
        raise PosewrightError(f"{asked.who.name} keeps its own rig; make a new one to export it")
    return np.frombuffer(await studio.workers.run(_encode_rig, progress, rig, asked.suffix), np.uint8)


def regions_file(_: Studio, asked: Named) -> str:
    return regions_name(asked.path)


def parse(_: Studio, asked: RegionsText) -> Regions:
    return parse_regions(asked.text, asked.path)


def print_(_: Studio, regions: Regions) -> str:
    return regions_text(regions)


def _rig_data(_: Progress, rig: Rig) -> RigData:
    placed, from_file = rig.rigging.similarity, np.eye(4)
    from_file[:3, :3], from_file[:3, 3] = placed.scale * placed.rotation, placed.shift
    return {
        "fromFile": from_file.T.ravel().tolist(),
        "regions": rig.rigging.regions.regions,
        "vertexRegions": vertex_regions(rig.rigging),
        "findings": rig.report,
        "groups": GROUPS,
    }


async def _to_gate(studio: Studio, asked: Gating) -> tuple[Member, str | Checked | None, Path | None]:
    source, clips = (None, None) if asked.what is None else located(studio.folder, asked.what)
    return await studio.cast.get(asked.who), source, clips


def _probe(_: Progress, path: Path) -> Probe:
    return cast(Probe, probe(path))


def _encode_rig(_: Progress, rig: Rig, suffix: str) -> bytes:
    return RIG_FORMATS[suffix](rig.rigging)


def _gate(progress: Progress, member: Member, source: str | Checked | None, clips: Path | None) -> GateReport:
    motion = None if source is None else animate(source, member.character, clips=clips)
    return gate(member.rig or member.character, motion, progress=progress)


def _report(progress: Progress, member: Member, source: str | Checked | None, clips: Path | None, suffix: str) -> str:
    return REPORT_FORMATS[suffix](_gate(progress, member, source, clips))


def _verdicts(
    progress: Progress, member: Member, source: str | Checked | None, clips: Path | None
) -> list[VerdictData]:
    return [_verdict_data(verdict) for verdict in _gate(progress, member, source, clips).verdicts]


def _verdict_data(verdict: Verdict) -> VerdictData:
    faults = [
        Finding(
            status=cast(Status, verdict.severity(fault)),
            message=fault.message,
            advice=fault.advice,
            frame=fault.frame,
            azimuth=fault.azimuth,
            marks=np.array(fault.marks[:: 1 + len(fault.marks) // _MOST_MARKS]),
        )
        for fault in sorted(verdict.faults, key=lambda fault: verdict.severity(fault) != "fail")
    ]
    status = cast(Status, verdict.status)
    return VerdictData(title=verdict.title, status=status, blame=verdict.blame, unseen=verdict.unseen, faults=faults)


ROUTES = [
    slow("/rigging/probe", Named, probe_mesh),
    slow("/rigging/bind", Who, bind),
    slow("/rigging/gate", Gating, run_gates),
    slow("/rigging/report", Gating, export_report),
    slow("/rigging/export", RigExport, export_rig),
    quick("/rigging/regions-file", Named, regions_file),
    quick("/rigging/parse", RegionsText, parse),
    quick("/rigging/print", Regions, print_),
]
