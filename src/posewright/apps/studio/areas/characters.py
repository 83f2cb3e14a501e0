"""Characters to draw."""

from anyio import to_thread

from posewright.api.outputs import Progress
from posewright.apps.studio.cast import Who
from posewright.apps.studio.exchange import slow
from posewright.apps.studio.studio import Studio
from posewright.formats.viewing import BodyData


async def load(studio: Studio, who: Who, progress: Progress) -> BodyData:
    member = await studio.cast.get(who, progress)
    return await to_thread.run_sync(member.drawable)


ROUTES = [slow("/characters/load", Who, load)]
