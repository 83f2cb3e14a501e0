"""What the routes share."""

import os

from posewright.apps.studio.cast import Cast
from posewright.apps.studio.folder import Folder
from posewright.apps.studio.workers import Workers


class Studio:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.workers = Workers()
        self.cast = Cast(folder, self.workers)

    def in_own_terms(self, error: Exception) -> str:
        """An error's message, with files named as the page names them."""
        return str(error).replace(f"{self.folder.root}{os.sep}", "")
