"""Read what the server sends, as the page does."""

import json
import struct

import numpy as np


def unpacked(data):
    """Every packet in the bytes."""
    found = []
    while data:
        json_bytes, array_bytes = struct.unpack_from("<II", data)
        arrays = data[8 + json_bytes : 8 + json_bytes + array_bytes]

        def revive(item, arrays=arrays):
            return np.frombuffer(arrays, f"<{item['$array']}", item["count"], item["at"]) if "$array" in item else item

        found.append(json.loads(data[8 : 8 + json_bytes], object_hook=revive))
        data = data[8 + json_bytes + array_bytes :]
    return found


def answer(response):
    """A quick route's value, or a slow one's last packet."""
    assert response.status_code == 200, response.text
    return unpacked(response.content)[-1]
