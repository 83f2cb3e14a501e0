"""Keeping and finding unsaved work. web/src/documents/drafts.ts is the other end."""

import msgspec

from posewright.apps.studio.areas.files import Nothing
from posewright.apps.studio.drafts import Draft, DraftState
from posewright.apps.studio.exchange import quick
from posewright.apps.studio.studio import Studio


class DraftChange(msgspec.Struct):
    keep: Draft | None
    drop: list[DraftState]  # Only once the other is kept


def listed(studio: Studio, _: Nothing) -> list[Draft]:
    return studio.drafts.all()


def change(studio: Studio, asked: DraftChange) -> None:
    if asked.keep:
        studio.drafts.keep(asked.keep)
    for each in asked.drop:
        studio.drafts.drop(each)


ROUTES = [quick("/drafts/list", Nothing, listed), quick("/drafts/change", DraftChange, change)]
