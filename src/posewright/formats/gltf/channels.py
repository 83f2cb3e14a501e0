"""Editing the channels of a document's animations."""

from collections.abc import Container

from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.nodes import AT_REST


def moves(channel: Json, nodes: Container[int]) -> bool:
    return channel["target"]["path"] in AT_REST and channel["target"].get("node") in nodes


def animations_of(document: Document, nodes: Container[int]) -> list[Json]:
    """Those that move any of the nodes."""
    return [each for each in document.all("animations") if any(moves(channel, nodes) for channel in each["channels"])]


def retargeted(channel: Json, node: int) -> Json:
    """A channel that plays the same keys on another node."""
    return channel | {"target": channel["target"] | {"node": node}}


def prune_animations(document: Document) -> None:
    """After channels were removed: drop the samplers that none plays, and the animations that have none left."""
    for animation in document.all("animations"):
        used = {old: new for new, old in enumerate(sorted({channel["sampler"] for channel in animation["channels"]}))}
        animation["samplers"] = [animation["samplers"][old] for old in used]
        animation["channels"] = [channel | {"sampler": used[channel["sampler"]]} for channel in animation["channels"]]
    document.json["animations"] = [animation for animation in document.all("animations") if animation["channels"]]
