"""How near transcribed documents come to their clips, once solved. Run: python -m benchmarks transcribing"""

import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import posewright as pw
from benchmarks.retargeting import limb_error
from posewright.api.transcribing import Transcript, transcribe
from posewright.core import rotations
from posewright.formats.bvh_reader import read_bvh

SHARED = Path(__file__).resolve().parents[2] / "shared"
_UNEVEN = ("01_", "03_")  # CMU's subjects who climb


@dataclass(frozen=True)
class Result:
    transcript: Transcript
    motion: pw.Motion
    degrees: float  # From the file's own bones, on every frame of the clip
    warnings: int  # Clamped angles, and contacts that are missed
    cpu: float


def measured(path: Path) -> Result:
    """The document is read back from its text, solved, and turned to face as the clip does at its start."""
    started = time.process_time()
    transcript = transcribe(path)
    cpu, source = time.process_time() - started, read_bvh(path)
    checked = pw.check(transcript.text)
    motion = pw.animate(checked)
    frames = round(source.seconds * motion.clip.fps) + 1
    turns = motion.clip.rotations[:frames].copy()
    turns[:, 0] = rotations.multiply(rotations.about([0, 1, 0], np.radians(transcript.heading)), turns[:, 0])
    clip = replace(motion.clip, offsets=motion.clip.offsets[:frames], rotations=turns)
    warnings = len(checked.warnings) + len(motion.contacts.faults)
    return Result(transcript, motion, limb_error(source, clip, motion.character), warnings, cpu)


def own_output(document: Path) -> Result:
    """Through a BVH file, which keeps neither the steps nor the props."""
    with tempfile.TemporaryDirectory() as folder:
        pw.animate(document).save(path := Path(folder) / f"{document.stem}.bvh")
        return measured(path)


def _summary(label: str, results: dict[str, Result]) -> list[tuple[str, str]]:
    worst = max(results, key=lambda name: results[name].degrees)
    mean, warnings = np.mean([each.degrees for each in results.values()]), sum(r.warnings for r in results.values())
    figure = f"mean {mean:.1f}°, worst {results[worst].degrees:.1f}° ({worst}), {warnings} warnings"
    return [(f"Transcribe {len(results)} {label}: limbs", figure)]


def rows() -> list[tuple[str, str]]:
    documents = sorted((SHARED / "posecode" / "examples").glob("*.posecode"))
    own = {path.stem: own_output(path) for path in documents}
    ratios = [own[path.stem].transcript.steps / len(pw.check(path).document.steps) for path in documents]
    found = _summary("solved examples", own)
    found.append(("  their steps, against the originals'", f"mean {np.mean(ratios):.2f}, most {max(ratios):.2f} times"))
    paths = [
        path for path in sorted((SHARED / "motion" / "cmu" / "test").iterdir()) if not path.name.startswith(_UNEVEN)
    ]
    takes = {path.name.partition(".")[0]: measured(path) for path in paths}
    grounded = {name: r for name, r in takes.items() if not any(gap.kind == "flight" for gap in r.transcript.gaps)}
    found += _summary("CMU test takes on a flat floor", takes) + _summary("of them with no flight", grounded)
    rates = [each.transcript.steps / each.transcript.seconds for each in takes.values()]
    found.append(("  their steps a second", f"mean {np.mean(rates):.1f}, most {max(rates):.1f}"))
    speed = sum(each.transcript.seconds for each in takes.values()) / sum(each.cpu for each in takes.values())
    return [*found, ("  seconds of capture transcribed in a second of CPU", f"{speed:.1f}")]
