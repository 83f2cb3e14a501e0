"""Buffer views that meshoptimizer compressed, turned into plain ones."""

from typing import Annotated, Literal

import msgspec

from posewright.core.limits import MAX_DECODED_BYTES
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.schema import Count, Entry, Index
from posewright.formats.gltf.sizes import within

EXTENSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_MOST_SWELLING = 2_000  # The codecs cannot pack tighter, so a view that claims more is refused before it takes memory.


class Packing(Entry, kw_only=True):
    buffer: Index
    byte_offset: Index = 0
    byte_length: Count
    byte_stride: Annotated[int, msgspec.Meta(ge=2, le=256)]
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


def point_at_packed_data(document: Document) -> dict[int, Packing]:
    """Point each compressed view at its compressed bytes. Its own buffer is a fallback, and often holds nothing."""
    packings = {}
    for index, view in enumerate(document.all("bufferViews")):
        for name in view.get("extensions", {}).keys() & EXTENSIONS:
            try:
                packing = packings[index] = msgspec.convert(view["extensions"].pop(name), Packing)
            except msgspec.ValidationError as error:
                raise damaged(f"the meshopt data of buffer view {index} are not valid: {error!s:.100}") from error
            if packing.buffer >= len(document.all("buffers")):
                raise damaged(f"the meshopt buffer of buffer view {index} is out of range")
            view.update(buffer=packing.buffer, byteOffset=packing.byte_offset, byteLength=packing.byte_length)
        if not view.get("extensions"):
            view.pop("extensions", None)
    for name in EXTENSIONS:
        document.drop_extension(name)
    within(sum(each.count * each.byte_stride for each in packings.values()), MAX_DECODED_BYTES, "bytes of decoded data")
    return packings


def decompress(document: Document, packings: dict[int, Packing]) -> None:
    for index, packing in packings.items():
        from meshopt import decode_gltf_buffer

        try:
            if packing.count * packing.byte_stride > _MOST_SWELLING * packing.byte_length:
                raise ValueError("too few bytes")
            rows = decode_gltf_buffer(
                document.view(index), packing.count, packing.byte_stride, packing.mode, packing.filter
            )
        except (ValueError, RuntimeError) as error:
            raise damaged(f"the meshopt data of buffer view {index} cannot be decoded") from error
        document.all("bufferViews")[index].update(byteOffset=document.add_bytes(rows.tobytes()), byteLength=rows.nbytes)
