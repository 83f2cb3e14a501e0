"""Write a motion's files, and say so."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from posewright.apps.cli.progress import working
from posewright.apps.cli.terminal import show
from posewright.core.printable import counted
from posewright.gates.writers.wording import headline

if TYPE_CHECKING:
    from posewright.api.motion import Motion


def save_motion(motion: "Motion", paths: Iterable[Path], report: Path | None = None) -> None:
    for path in dict.fromkeys(paths):
        with working(f"Writing {path.name}") as advance:
            motion.save(path, advance)
        show(f"Wrote {path} ({counted(motion.frame_count, 'frame')}, {motion.clip.seconds:.1f} s)", sys.stdout)
    if report:
        with working("Measuring"):
            motion.save_report(report)
        show(f"Wrote {report}. {headline(motion.report)}", sys.stdout)
