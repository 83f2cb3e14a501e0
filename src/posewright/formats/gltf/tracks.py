"""Clips, added to a document as animations."""

from collections.abc import Callable, Sequence

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.formats.gltf.build import unit
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.nodes import AT_REST
from posewright.formats.names import distinct

EXTRAS_VERSION = 1

# Takes a clip to its nodes' translations (frames, bones, 3) and rotations (frames, bones, 4).
ToNodes = Callable[[Clip], tuple[Floats, Floats]]

_SAME = 2e-6  # As a share of the value: a few steps of a single-precision number
_DECIMALS = 10  # Rounding noise about zero differs between a run that compiles and one that does not.


def add_clips(document: Document, clips: Sequence[Clip], nodes: Sequence[int], to_nodes: ToNodes) -> None:
    """Put the clips before the document's own animations. `nodes` holds each bone's node.

    A track that never changes gets two keys. One that stays at rest is left out, unless another animation moves it:
    a player that blends from that animation would otherwise keep its last value.
    """
    tracks = [_tracks(nodes, *to_nodes(clip)) for clip in clips]
    targets = (channel["target"] for animation in document.all("animations") for channel in animation["channels"])
    wanted = {(target.get("node"), target["path"]) for target in targets} | {(nodes[0], "rotation")}
    for found in tracks:
        for (node, path), values in found.items():
            rest = np.array(document.all("nodes")[node].get(path, AT_REST[path]))
            if not (_stays(values, rest) or (path == "rotation" and _stays(values, -rest))):
                wanted.add((node, path))
    names = distinct((clip.name for clip in clips), (other.get("name", "") for other in document.all("animations")))
    added = [
        {"name": name} | _animation(document, clip, {key: found[key] for key in found if key in wanted})
        for name, clip, found in zip(names, clips, tracks, strict=True)
    ]
    document.json["animations"] = added + document.all("animations")


def _tracks(nodes: Sequence[int], shifts: Floats, turns: Floats) -> dict[tuple[int, str], Floats]:
    turns = unit(turns)
    flips = np.where((turns[1:] * turns[:-1]).sum(axis=-1, keepdims=True) < 0, -1.0, 1.0)
    turns[1:] *= np.cumprod(flips, axis=0)  # Neighbouring keys on the same side, for players that blend linearly
    paths = (("translation", shifts), ("rotation", turns))
    return {(node, path): values[:, bone] for bone, node in enumerate(nodes) for path, values in paths}


def _stays(values: Floats, at: Floats) -> bool:
    return bool(np.abs(values - at).max() <= _SAME * max(1e-3, np.abs(at).max()))


def _animation(document: Document, clip: Clip, tracks: dict[tuple[int, str], Floats]) -> Json:
    times = np.arange(clip.frame_count) / clip.fps
    inputs: dict[int, int] = {}
    samplers, channels = [], []
    for index, ((node, path), values) in enumerate(tracks.items()):
        keys = np.unique([0, len(times) - 1]) if _stays(values, values[0]) else np.arange(len(times))
        if len(keys) not in inputs:
            inputs[len(keys)] = document.add_accessor(times[keys], bounds=True)
        output = document.add_accessor(values[keys].round(_DECIMALS) + 0.0)  # Adding zero turns -0 into 0.
        samplers.append({"input": inputs[len(keys)], "output": output})
        channels.append({"sampler": index, "target": {"node": node, "path": path}})
    markers = [
        {
            "name": mark.name,
            "start": round(mark.start, 6),
            "end": round(mark.end, 6),
            "cue": mark.cue,
            "line": mark.line,
        }
        for mark in clip.markers
    ]
    extras = {"version": EXTRAS_VERSION, "fps": float(clip.fps), "loops": bool(clip.loops), "markers": markers}
    if clip.velocity is not None:
        extras["velocity"] = [round(each, 4) + 0.0 for each in clip.velocity]
    return {"samplers": samplers, "channels": channels, "extras": {"posewright": extras}}
