"""JSON with arrays beside it, as the studio's page and the exported player read it.

A packet is two little-endian 32-bit lengths, the JSON, and the arrays' bytes. In the JSON an array is
{"$array": "f4" | "i4" | "u1", "at": byte offset, "count": n}, flattened. Packets can follow one another in a stream.
"""

import struct

import msgspec
import numpy as np


def pack(value: object) -> bytes:
    """value: anything that JSON holds, dataclasses, and NumPy arrays and numbers."""
    data = bytearray()

    def set_aside(item: object) -> object:
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray):
            raise NotImplementedError(f"a packet cannot hold a {type(item).__name__}")
        kind = "f4" if item.dtype.kind == "f" else "u1" if item.dtype.itemsize == 1 else "i4"
        at = len(data)
        data.extend(_padded(item.astype(f"<{kind}").tobytes(), b"\0"))
        return {"$array": kind, "at": at, "count": item.size}

    header = _padded(msgspec.json.encode(value, enc_hook=set_aside), b" ")
    return struct.pack("<II", len(header), len(data)) + header + data


def _padded(data: bytes, filler: bytes) -> bytes:
    """A browser views an array in place only if it starts on a multiple of its items' size."""
    return data + filler * (-len(data) % 4)
