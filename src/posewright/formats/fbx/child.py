"""The reading process: a request on standard input, and its reply on standard output."""

import gc
import os
import sys
import warnings
from contextlib import suppress

import msgspec
import ufbx

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_NODES, MAX_READING_BYTES
from posewright.formats.fbx.materials import images_of
from posewright.formats.fbx.references import kept_alive
from posewright.formats.ufbx_messages import Reply, Request
from posewright.formats.ufbx_process import EXPORT_AGAIN

_BASE_MEMORY, _MEMORY_A_BYTE = 1_000_000_000, 100  # What a file may take: zipped arrays and baked keys swell.


def main() -> None:
    gc.disable()
    warnings.simplefilter("ignore")
    request = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Request)
    _limit_memory(min(_BASE_MEMORY + _MEMORY_A_BYTE * len(request.data), MAX_READING_BYTES))
    try:
        reply = _reply(request)
    except PosewrightError as error:
        reply = Reply(str(error))
    except (MemoryError, ufbx.OutOfMemoryError):
        reply = Reply(f"it needs more memory than the limit for a file of its size; {EXPORT_AGAIN}")
    except ufbx.UfbxError as error:
        reply = Reply(f"{_cause(error, request)}; the file is damaged, so export or download it again")
    sys.stdout.buffer.write(msgspec.msgpack.encode(reply))
    sys.stdout.flush()
    os._exit(0)


def _limit_memory(most: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # A lower limit is in force, or the system has none.
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _reply(request: Request) -> Reply:
    is_obj = request.kind == "obj"
    scene = ufbx.load_memory(
        request.data,
        file_format=ufbx.FileFormat.OBJ if is_obj else ufbx.FileFormat.FBX,
        obj_mtl_data=request.library,
        obj_merge_groups=True,
        ignore_geometry=request.images_only,
        ignore_animation=request.images_only,
        skip_skin_vertices=True,
        use_blender_pbr_material=True,
        index_error_handling=ufbx.IndexErrorHandling.NO_INDEX,
        inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
        scale_helper_name="scale",
        node_depth_limit=MAX_NODES,
        target_axes=ufbx.axes_right_handed_y_up,
        target_unit_meters=0.0 if is_obj else 1.0,
        handedness_conversion_axis=ufbx.MirrorAxis.X,
    )
    kept_alive(scene)
    for element in scene.elements:
        kept_alive(element)
    if request.images_only:
        return Reply(images=[image for image in images_of(scene, is_obj) if not image.content])
    from posewright.formats.fbx.scene import converted

    return converted(scene, is_obj)


def _cause(error: Exception, request: Request) -> str:
    if isinstance(error, ufbx.TruncatedFileError):
        return "it is truncated"
    if isinstance(error, ufbx.BadIndexError):
        return "a vertex index is out of range"
    return f"it is truncated, or cannot be read as {request.kind.upper()}"


if __name__ == "__main__":
    main()
