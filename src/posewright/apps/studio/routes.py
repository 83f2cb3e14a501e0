"""Every area's routes. They are served under /api."""

from starlette.routing import BaseRoute

from posewright.apps.studio.areas import (
    characters,
    files,
    live,
    motions,
    movement,
    posecode,
    rehearsals,
    rigging,
    world_documents,
    world_views,
)

ROUTES: list[BaseRoute] = [
    *files.ROUTES,
    *characters.ROUTES,
    *motions.ROUTES,
    *posecode.ROUTES,
    *movement.ROUTES,
    *rigging.ROUTES,
    *world_documents.ROUTES,
    *world_views.ROUTES,
    *rehearsals.ROUTES,
    *live.ROUTES,
]
