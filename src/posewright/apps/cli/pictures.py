"""The options that direct pictures, for every command that draws a motion."""

from dataclasses import dataclass

from cyclopts import Parameter

from posewright.core.look import Look


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Pictures:
    """How pictures look.

    Args:
        view: Where pictures are seen from: front, side, back, three-quarter, or degrees towards the figure's left.
        size: The pixels of a picture or a movie, with its captions, such as 1280x720.
        background: A colour, such as white or "#f4f1ea", or transparent, in place of the studio's floor.
        no_captions: Leave the steps' names and cues out of pictures.
    """

    view: str | None = None
    size: str | None = None
    background: str | None = None
    no_captions: bool = False

    @property
    def look(self) -> Look:
        return Look(self.view, self.size, self.background, not self.no_captions)


USUAL_PICTURES = Pictures()
