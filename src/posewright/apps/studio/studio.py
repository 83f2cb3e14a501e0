"""What the routes share."""

import os
from dataclasses import dataclass
from pathlib import Path

from posewright.api.scenes import behavior_names
from posewright.apps.studio.cast import Cast
from posewright.apps.studio.drafts import Drafts
from posewright.apps.studio.folder import Folder
from posewright.apps.studio.wording import in_page_terms
from posewright.apps.studio.workers import Workers
from posewright.core.errors import PosewrightError


@dataclass(frozen=True)
class Own:
    """What the user adds to the runtime. Only the command line names these, and they are read again for each run."""

    behaviors: tuple[Path, ...] = ()
    locomotion: Path | None = None


class Studio:
    def __init__(self, folder: Folder, own: Own) -> None:
        behavior_names(own.behaviors)  # So that a wrong file is refused at the start
        if own.locomotion is not None and not own.locomotion.is_dir():
            raise PosewrightError(f"{own.locomotion} is not a folder; name the one with your locomotion documents")
        self.folder, self.own = folder, own
        self.drafts = Drafts(folder.root)
        self.workers = Workers()
        self.cast = Cast(folder, self.workers)

    def in_own_terms(self, error: Exception) -> str:
        """An error's message, with files named as the page names them, and its controls in place of flags."""
        return in_page_terms(str(error).replace(f"{self.folder.root}{os.sep}", ""))
