"""What a worker does: load a character, and make one source's files on it. Nothing here touches the client's disk."""

import hashlib
import pickle
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import posewright as pw
from posewright.api.requests import Options, resolve
from posewright.apps.batch.job import Settings
from posewright.apps.batch.parcels import CLIPS, Parcel, scratch
from posewright.apps.batch.results import PREVIEW, PREVIEW_SIZE, Finding, Outcome

if TYPE_CHECKING:
    from posewright.core.character import Character


@dataclass(frozen=True)
class Body:
    """A character that is ready to move, or why there is none."""

    refusal: str = ""
    pickled: bytes = field(default=b"", repr=False, compare=False)
    digest: str = ""


@dataclass(frozen=True)
class Order:
    source: Parcel
    settings: Settings
    suffixes: tuple[str, ...]


@dataclass(frozen=True)
class Product:
    outcome: Outcome
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # By suffix, and the PREVIEW
    refusals: dict[str, str] = field(default_factory=dict)  # By suffix: why this motion cannot be saved so


def refused(message: str) -> Product:
    return Product(Outcome("error", findings=(Finding("error", message),)))


def load(character: Parcel, version: str) -> Body:
    """Read it, and rig it if it is bare. version: the client's, for another would give other bytes."""
    if version != pw.__version__:
        return Body(f"a worker has Posewright {pw.__version__}; install {version} there, as on this machine")
    try:
        with scratch() as folder, character.opened(folder) as name:
            pickled = pickle.dumps(pw.load_character(name), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return Body(_why(error, character))
    return Body("", pickled, hashlib.sha256(pickled).hexdigest())


def make(body: Body, order: Order) -> Product:
    if body.refusal:
        return refused(body.refusal)
    try:
        return _made(_character(body), order)
    except Exception as error:
        return refused(_why(error, order.source))


@lru_cache(maxsize=4)
def _character(body: Body) -> "Character":
    """The same object each time, for the solver keeps its measurements by it."""
    character: Character = pickle.loads(body.pickled)
    return character


def _made(character: "Character", order: Order) -> Product:
    from posewright.api.previews import preview_jpeg

    settings, files, refusals = order.settings, {}, {}
    assert settings.fps is not None
    with scratch() as folder, order.source.opened(folder) as name:
        clips = folder / CLIPS if any(path.startswith(CLIPS) for path in order.source.files) else None
        options = Options(settings.fps, in_place=settings.in_place, clips=clips, csv_fps=settings.csv_fps)
        request = replace(resolve(name, options), name=order.source.name)
        notes = [Finding("note", note.replace(f"{folder}/", "")) for note in request.notes]
        motion = pw.animate(request, character, loops=settings.loops, true_scale=settings.true_scale)
        for suffix in order.suffixes:
            try:
                path = folder / f"motion{suffix}"
                if suffix == ".csv":
                    pw.save_g1_csv(motion, path, settings.csv_form, settings.fps)
                else:
                    motion.save(path)
                files[suffix] = path.read_bytes()
            except pw.PosewrightError as error:
                refusals[suffix] = str(error).replace(f"{folder}/", "")
    warnings = request.checked.warnings if request.checked else ()
    findings = [Finding("warning", each.message, each.line, each.repair) for each in warnings] + notes
    findings += [
        Finding(verdict.severity(fault), fault.message, fault.line, fault.advice, verdict.gate)
        for verdict in motion.report.verdicts
        for fault in verdict.faults
    ]
    status = "fail" if not motion.report.passed else "note" if findings else "pass"
    outcome = Outcome(status, motion.clip.name, motion.frame_count, round(motion.clip.seconds, 3), tuple(findings))
    return Product(outcome, files | {PREVIEW: preview_jpeg(motion, PREVIEW_SIZE)}, refusals)


def _why(error: Exception, parcel: Parcel) -> str:
    """Whatever went wrong with one input, the others go on."""
    if isinstance(error, pw.PosewrightError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{parcel.name}: out of memory; use fewer jobs"
    return f"{parcel.name}: a fault in Posewright, {error!r}; please report it with this input"
