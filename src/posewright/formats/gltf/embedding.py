"""A glTF's buffers and images, gathered into its one buffer.

Whatever is gathered goes out in every export. So a side file is taken only if it is a real image or a buffer in use.
"""

import base64
import io
import re
from pathlib import PurePosixPath
from urllib.parse import unquote, unquote_to_bytes

from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.references import damaged, referred_to, values
from posewright.formats.images import image_type
from posewright.formats.side_files import HiddenError, MissingError, ModelFiles, SideFileError
from posewright.formats.side_names import uri_name

_BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")  # As the specification lists them


class _NoImageError(SideFileError):
    pass


def embed_buffers(document: Document, packed: bytes | None, files: ModelFiles) -> None:
    """packed: a GLB's own binary chunk."""
    views, starts = document.all("bufferViews"), dict[int, int]()
    in_use = {views[view]["buffer"] for view in _views_in_use(document)}
    for index, view in enumerate(views):
        buffer = document.all("buffers")[view["buffer"]]
        if view["buffer"] not in starts:
            own = packed if view["buffer"] == 0 else None
            data = _buffer_data(buffer, view["buffer"] in in_use, files) if "uri" in buffer else own
            if data is None or len(data) < buffer["byteLength"]:
                raise damaged(f"buffer {view['buffer']} is missing or truncated")
            starts[view["buffer"]] = document.add_bytes(data[: buffer["byteLength"]])
        if view.get("byteOffset", 0) + view["byteLength"] > buffer["byteLength"]:
            raise damaged(f"buffer view {index} runs past the end of its buffer")
        view.update(byteOffset=starts[view["buffer"]] + view.get("byteOffset", 0), buffer=0)


def embed_images(document: Document, files: ModelFiles) -> None:
    """An unused image that cannot be taken becomes one blank pixel, for an extension may count on its index."""
    in_use = referred_to(document, "images")
    for index, image in enumerate(document.all("images")):
        if "uri" in image:
            try:
                data = _image_data(image.pop("uri"), files)
            except (HiddenError, MissingError, _NoImageError) as error:
                if index in in_use:
                    raise
                files.notes.append(f"an image that no texture uses is left out: {str(error).rpartition(';')[0]}")
                data = _blank_pixel()
            image["mimeType"] = image_type(data) or image.get("mimeType", "image/png")
            image["bufferView"] = document.add_view(data)


def _views_in_use(document: Document) -> set[int]:
    accessors = [document.all("accessors")[index] for index in referred_to(document, "accessors")]
    images = [document.all("images")[index] for index in referred_to(document, "images")]
    return {
        *values([*accessors, *images], "*.bufferView"),
        *values(accessors, "*.sparse.*.bufferView"),
        *values(document.primitives(), "*.extensions.KHR_draco_mesh_compression.bufferView"),
    }


def _buffer_data(buffer: Json, in_use: bool, files: ModelFiles) -> bytes:
    name = uri_name(buffer["uri"])
    if name is None:
        return _decoded(buffer["uri"])
    if not in_use:
        files.notes.append(f"the buffer {name[:80]!r} is left out, for no mesh, skin, texture or animation uses it")
        files.count(buffer["byteLength"])
        return bytes(buffer["byteLength"])
    data = files.beside(name)
    if b"\0" not in data and PurePosixPath(name).suffix.lower() not in _BUFFER_SUFFIXES:
        raise SideFileError(f"it names {name[:80]!r} as a buffer, but that is text; export or download the model again")
    return data


def _image_data(uri: str, files: ModelFiles) -> bytes:
    name = uri_name(uri)
    data = _decoded(uri) if name is None else files.beside(name)
    if name is not None and image_type(data) is None:
        raise _NoImageError(f"it names {name[:80]!r} as an image, and that is none; save the texture as PNG or JPEG")
    if not data:
        raise damaged("one of its images is empty")
    return data


def _decoded(uri: str) -> bytes:
    header, _, payload = re.sub(r"[\t\n\r]", "", uri).strip().partition(",")
    try:
        is_base64 = header.lower().endswith(";base64")
        return base64.b64decode(unquote(payload) + "==") if is_base64 else unquote_to_bytes(payload)
    except ValueError as error:
        raise damaged("a data URI is truncated or is not base64") from error


def _blank_pixel() -> bytes:
    from PIL import Image

    Image.new("RGB", (1, 1), "white").save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()
