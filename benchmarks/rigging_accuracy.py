"""How near new rigs come to known answers: python -m benchmarks.rigging_accuracy [--held-out]"""

import time
from collections.abc import Iterable
from pathlib import Path

import cyclopts
import numpy as np
from rich.console import Console
from rich.progress import track

from benchmarks.inputs import SHARED
from benchmarks.rigging import BARE, score
from posewright.core.errors import PosewrightError
from posewright.formats.model import read_model
from posewright.rig.bare import rig_bare
from posewright.rig.findings import DOUBTFUL
from posewright.rig.landmarks.fit import NEAR
from training.rigging.bodies import specimen
from training.rigging.shapes import LIMB_BONES, SIGNS
from training.rigging.split import DEVELOPMENT, HELD_OUT, crowd_halves

JOINTS = [f"{joint}_{side}" for side in SIGNS for joint in LIMB_BONES]
FAR = 5.0  # Percent of the height


def main(*, held_out: bool = False, bodies: int = 300) -> None:
    """Measure artists' characters and generated bodies.

    Parameters
    ----------
    held_out
        Measure those that nothing was tuned on. Use it to publish figures, and never to choose between changes.
    """
    tuning, held = crowd_halves(SHARED / "characters" / "crowd")
    for paths in [held] if held_out else [sorted(BARE.glob("*.glb")), tuning]:
        _artists(paths)
    _generated((HELD_OUT if held_out else DEVELOPMENT)[:bodies])


def _artists(paths: list[Path]) -> None:
    rows = []
    for path in paths:
        found = score(path, rig_bare(read_model(path).parts, path.stem).character)
        rows.append((found["joint_percent"], found["limb_percent"]))
        rest = "worst {} {}%, {} split props".format(*found["worst_joint"], len(found["split_props"]))
        print(f"{path.stem:34}joints {rows[-1][0]}%, limbs {rows[-1][1]}%, {rest}")
    print("{:34}joints {:.2f}%, limbs {:.1f}%\n".format("mean", *np.mean(rows, axis=0)))


def _generated(seeds: Iterable[int]) -> None:
    """A body that is refused counts as one with a joint too far off."""
    rows, traits, seconds = [], [], []
    for seed in track(seeds, "Rigging", console=Console(stderr=True)):
        body, start = specimen(seed), time.process_time()
        traits.append(body.traits | {"all", "legs hidden" if body.traits & {"skirt", "long coat"} else "legs seen"})
        try:
            rigging = rig_bare(body.parts, "body")
        except PosewrightError:
            rows.append(np.full((len(JOINTS), 2), np.nan))
            continue
        seconds.append(time.process_time() - start)
        found = {joint.name: joint for joint in rigging.findings.joints}
        places = rigging.similarity.undo(np.array([found[joint].place for joint in JOINTS]))
        off = 100 * np.linalg.norm(places - [body.joints[joint] for joint in JOINTS], axis=1) / body.height
        rows.append(np.c_[off, [found[joint].confidence for joint in JOINTS]])
    misses, confidences = np.transpose(rows, (2, 0, 1))
    sound = misses.max(1) <= FAR
    for trait in sorted(set().union(*traits)):
        own = np.array([trait in each for each in traits])
        mean, share = np.nanmean(misses[own]), sound[own].mean()
        print(f"{trait:16}{own.sum():4} bodies, joints {mean:.2f}%, none over {FAR:g}% in {share:.1%}")
    print(f"\n{np.isnan(misses[:, 0]).sum()} were refused.")
    for name, own in (("with a joint far off", misses.max(1) > FAR), ("others", sound)):
        print(f"Of {own.sum()} {name}, {(confidences[own].min(1) < DOUBTFUL).sum()} have a doubtful joint.")
    for low, high in ((0, DOUBTFUL), (DOUBTFUL, 0.9), (0.9, 1.01)):
        if (band := (confidences >= low) & (confidences < high)).any():
            stated, near = confidences[band].mean(), (misses[band] <= 100 * NEAR).mean()
            print(f"{band.sum():5} joints of mean confidence {stated:.0%}: {near:.0%} lie within {NEAR:.0%}")
    print("Processor seconds: median {:.2f}, 99% {:.2f}".format(*np.quantile(seconds, [0.5, 0.99])))


if __name__ == "__main__":
    cyclopts.run(main)
