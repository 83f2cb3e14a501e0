"""The Character workspace: probing, rigging and gating a mesh."""

from pathlib import Path
from typing import Any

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
from posewright.core.errors import PosewrightError, unknown
from posewright.core.report import Verdict
from posewright.rig.regions import GROUPS, Regions, parse_regions, regions_text

_MOST_MARKS = 200  # Of one finding


class Gating(msgspec.Struct):
    who: Who
    what: What | None = None  # None gates the rest pose alone.
    suffix: str = ".html"  # Of the report, when that is what is asked for


class RegionsText(Named):
    text: str


class RigExport(msgspec.Struct):
    who: Who
    suffix: str


async def probe_mesh(studio: Studio, asked: Named, progress: Progress) -> object:
    return await studio.workers.run(_probe, progress, studio.folder.path(asked.path))


async def bind(studio: Studio, who: Who, progress: Progress) -> object:
    member = await studio.cast.get(who, progress)
    rig = await studio.workers.run(_rig_data, progress, member.rig) if member.rig else None
    return {"body": await to_thread.run_sync(member.drawable), "rig": rig}


async def run_gates(studio: Studio, asked: Gating, progress: Progress) -> object:
    return await studio.workers.run(_verdicts, progress, *await _to_gate(studio, asked))


async def export_report(studio: Studio, asked: Gating, progress: Progress) -> object:
    if asked.suffix not in REPORT_FORMATS:
        raise unknown(asked.suffix, REPORT_FORMATS, "format")
    page = await studio.workers.run(_report, progress, *await _to_gate(studio, asked), asked.suffix)
    return np.frombuffer(page.encode(), np.uint8)


async def export_rig(studio: Studio, asked: RigExport, progress: Progress) -> object:
    if asked.suffix not in RIG_FORMATS:
        raise unknown(asked.suffix, RIG_FORMATS, "format")
    if (rig := (await studio.cast.get(asked.who)).rig) is None:
        raise PosewrightError(f"{asked.who.name} keeps its own rig; make a new one to export it")
    return np.frombuffer(await studio.workers.run(_encode_rig, progress, rig, asked.suffix), np.uint8)


def _rig_data(_: Progress, rig: Rig) -> dict[str, Any]:
    placed, from_file = rig.rigging.similarity, np.eye(4)
    from_file[:3, :3], from_file[:3, 3] = placed.scale * placed.rotation, placed.shift
    return {
        "fromFile": from_file.T.ravel().tolist(),  # By columns
        "regions": rig.rigging.regions.regions,
        "vertexRegions": vertex_regions(rig.rigging),
        "findings": rig.report,  # Its regions are in the same order.
        "groups": GROUPS,
    }


async def _to_gate(studio: Studio, asked: Gating) -> tuple[Member, str | Checked | None, Path | None]:
    source, clips = (None, None) if asked.what is None else located(studio.folder, asked.what)
    return await studio.cast.get(asked.who), source, clips


def _probe(_: Progress, path: Path) -> dict[str, Any]:
    return probe(path)


def _encode_rig(_: Progress, rig: Rig, suffix: str) -> bytes:
    return RIG_FORMATS[suffix](rig.rigging)


def _gate(progress: Progress, member: Member, source: str | Checked | None, clips: Path | None) -> GateReport:
    motion = None if source is None else animate(source, member.character, clips=clips)
    return gate(member.rig or member.character, motion, progress=progress)


def _report(progress: Progress, member: Member, source: str | Checked | None, clips: Path | None, suffix: str) -> str:
    return REPORT_FORMATS[suffix](_gate(progress, member, source, clips))


def _verdicts(progress: Progress, member: Member, source: str | Checked | None, clips: Path | None) -> object:
    return [_verdict_data(verdict) for verdict in _gate(progress, member, source, clips).verdicts]


def _verdict_data(verdict: Verdict) -> dict[str, Any]:
    faults = [
        {"status": verdict.severity(fault), "marks": np.array(fault.marks[:: 1 + len(fault.marks) // _MOST_MARKS])}
        | {field: getattr(fault, field) for field in ("message", "advice", "frame", "azimuth")}
        for fault in sorted(verdict.faults, key=lambda fault: verdict.severity(fault) != "fail")
    ]
    return {field: getattr(verdict, field) for field in ("title", "status", "blame", "unseen")} | {"faults": faults}


ROUTES = [
    slow("/rigging/probe", Named, probe_mesh),
    slow("/rigging/bind", Who, bind),
    slow("/rigging/gate", Gating, run_gates),
    slow("/rigging/report", Gating, export_report),
    slow("/rigging/export", RigExport, export_rig),
    quick("/rigging/regions-file", Named, lambda _, asked: regions_name(asked.path)),
    quick("/rigging/parse", RegionsText, lambda _, asked: parse_regions(asked.text, asked.path)),
    quick("/rigging/print", Regions, lambda _, regions: regions_text(regions)),
]
