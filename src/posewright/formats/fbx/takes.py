"""An FBX file's takes, baked into glTF animations with their layers, pivots and rotation orders applied."""

from collections.abc import Container, Iterator, Mapping

import numpy as np
import ufbx

from posewright.core.arrays import Floats
from posewright.core.limits import MAX_DECODED_BYTES, MAX_FPS
from posewright.formats.gltf.build import nonzero_unit
from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.sizes import within

Track = tuple[int, str, Floats, Floats]  # A node, a path, times (keys,) and values (keys, width)


def add_takes(
    document: Document, scene: ufbx.Scene, unmoved: Container[int], morphs: Mapping[int, list[ufbx.BlendChannel]]
) -> None:
    """Takes in which nothing moves come last, and those without keys are left out: exporters add both unasked.

    unmoved: the nodes that take no transform. morphs: by node, the channels of its mesh's morph targets.
    """
    rate = min(max(30.0, scene.settings.frames_per_second), MAX_FPS)
    moving, still = list[Json](), list[Json]()
    for stack in scene.anim_stacks:
        baked = ufbx.bake_anim(scene, stack.anim, resample_rate=rate, max_keyframe_segments=1024)
        span = stack.time_begin, stack.time_end
        span = span if span[1] > span[0] else (baked.key_time_min, baked.key_time_max)
        if tracks := [*_of_nodes(baked, unmoved, span), *_of_morphs(baked, morphs, span)]:
            moves = any(np.ptp(values, axis=0).max() > 1e-6 for *_, values in tracks)
            (moving if moves else still).append(_animation(document, stack.name, tracks, span[0]))
        within(len(document.binary), MAX_DECODED_BYTES, "bytes of decoded data", "export it with fewer takes")
    document.json["animations"] = moving + still


def _of_nodes(baked: ufbx.BakedAnim, unmoved: Container[int], span: tuple[float, float]) -> Iterator[Track]:
    for node in (node for node in baked.nodes if node.typed_id not in unmoved):
        for path in ("translation", "rotation", "scale"):
            if len(keys := getattr(node, f"{path}_keys")):
                times, values = _within(keys, span, getattr(node, f"constant_{path}"))
                yield node.typed_id, path, times, nonzero_unit(values) if path == "rotation" else values


def _of_morphs(
    baked: ufbx.BakedAnim, morphs: Mapping[int, list[ufbx.BlendChannel]], span: tuple[float, float]
) -> Iterator[Track]:
    percents = {
        element.element_id: _within(prop.keys, span, prop.constant_value)
        for element in baked.elements
        for prop in element.props
        if prop.name == "DeformPercent" and len(prop.keys)
    }
    for node, channels in morphs.items():
        if keyed := [percents[each.element_id][0] for each in channels if each.element_id in percents]:
            times = np.unique(np.concatenate(keyed))
            curves = (percents.get(each.element_id, (times[:1], np.array([[100 * each.weight]]))) for each in channels)
            yield node, "weights", times, np.array([np.interp(times, at, to[:, 0] / 100) for at, to in curves]).T


def _within(
    keys: ufbx.BakedVec3List | ufbx.BakedQuatList, span: tuple[float, float], constant: bool
) -> tuple[Floats, Floats]:
    """The times (keys,) and values (keys, 3 or 4) inside a span of seconds, with a key at each of its ends."""
    inside = [] if constant else [(time, key.value) for key in keys if span[0] < (time := key.time) < span[1]]
    value_at = ufbx.evaluate_baked_quat if isinstance(keys, ufbx.BakedQuatList) else ufbx.evaluate_baked_vec3
    first, last = ((time, value_at(keys, time)) for time in span)
    times, values = (np.array(each, float) for each in zip(first, *inside, last, strict=True))
    if not ((np.abs(values) < 1e18).all() and (np.abs(times) < 1e18).all()):
        raise damaged("a take's keys hold NaN or infinity")
    return times, values


def _animation(document: Document, name: str, tracks: list[Track], start: float) -> Json:
    inputs: dict[bytes, int] = {}
    samplers, channels = list[Json](), list[Json]()
    for node, path, times, values in tracks:
        singles, kept = np.unique((times - start).astype("<f4"), return_index=True)
        if singles.tobytes() not in inputs:
            inputs[singles.tobytes()] = document.add_accessor(singles, bounds=True)
        output = document.add_accessor(values[kept].ravel() if path == "weights" else values[kept])
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": inputs[singles.tobytes()], "output": output})
    return {"name": name, "samplers": samplers, "channels": channels}
