"""Pictures to a GIF with one palette, written a frame at a time.

FFmpeg's palette filters could do this. On a 3-second movie they take over twice the processor time, come a little less
near to the true colours, and hold every frame in memory: `python -m benchmarks gif` measures both.
"""

import struct
from collections.abc import Iterable

import numpy as np
from PIL import GifImagePlugin, Image

from posewright.core.arrays import Bytes1, Bytes2, Ints, Pixels
from posewright.core.jit import kernel

_UNCHANGED = 0  # The transparent index: the pixel stays as it was in the frame before.
_KEEP_PREVIOUS = 1  # The GIF's disposal method
_REFINEMENTS = 10  # Pillow refines the palette until a pass moves fewer samples than this.
_MOST_COLOURS = 6_000  # Of those seen, the number that the palette is fitted to


class Palette:
    """255 colours for a whole movie, so that nothing flickers. They are close enough to need no dither."""

    def __init__(self, samples: Iterable[Pixels], reserved: Pixels) -> None:
        """reserved: (colours, 3), kept exactly. The others are fitted to what those leave out."""
        pixels = np.concatenate([sample.reshape(-1, 3)[::3] for sample in samples]).astype(np.int32)
        codes, counts = np.unique(pixels[:, 0] << 16 | pixels[:, 1] << 8 | pixels[:, 2], return_counts=True)
        seen = np.stack([codes >> 16, codes >> 8 & 255, codes & 255], axis=-1)
        channels = np.ascontiguousarray(seen.T, np.int16)
        for colour in reserved:
            counts[np.abs(channels - colour[:, None]).max(axis=0) <= 2] = 0
        shares = np.cumsum(counts**0.7)  # A flat area must not starve the shaded ones of colours.
        drawn = seen[np.searchsorted(shares, np.linspace(0, shares[-1], _MOST_COLOURS, endpoint=False))]
        free = 255 - len(reserved)
        cut = Image.fromarray(drawn.astype(np.uint8)[None]).quantize(
            free, Image.Quantize.MEDIANCUT, kmeans=_REFINEMENTS
        )
        fitted = np.array(cut.getpalette(), np.int64).reshape(-1, 3)[:free]
        self.colours: Ints = np.concatenate([reserved[:1], reserved, fitted])  # (entries, 3); the first is `_UNCHANGED`
        self._channels, self._known = np.ascontiguousarray(self.colours[1:].T, np.uint8), np.zeros(1 << 24, np.uint8)

    def indices(self, picture: Pixels) -> Pixels:
        """(height, width), the nearest entry to each pixel."""
        indices = np.empty(picture.shape[:2], np.uint8)
        _look_up(picture.reshape(-1, 3), self._channels, self._known, indices.reshape(-1))
        return indices


def write_gif(palette: Palette, frames: Iterable[tuple[Pixels, int]]) -> bytes:
    """frames: palette indices (height, width), and the centiseconds for which they are shown. It repeats for ever."""
    chunks: list[bytes] = []
    before = None
    for indices, delay in frames:
        left = top = 0
        patch = indices
        if before is None:
            chunks.append(_header(palette, indices.shape[1], indices.shape[0]))
        else:
            changed = indices != before
            rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
            top, bottom, left, right = (*rows[[0, -1]], *columns[[0, -1]]) if len(rows) else (0, 0, 0, 0)
            patch = (indices * changed)[top : bottom + 1, left : right + 1]
        options = {"duration": 10 * delay, "disposal": _KEEP_PREVIOUS, "transparency": _UNCHANGED}
        chunks += GifImagePlugin.getdata(Image.fromarray(patch), (int(left), int(top)), **options)
        before = indices
    return b"".join([*chunks, b";"])


def _header(palette: Palette, width: int, height: int) -> bytes:
    screen = struct.pack("<6sHHBBB", b"GIF89a", width, height, 0xF7, 0, 0)  # 0xF7: a global table of 256 colours
    repeat = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
    return screen + palette.colours.astype(np.uint8).tobytes().ljust(768, b"\0") + repeat


@kernel
def _look_up(pixels: Bytes2, channels: Bytes2, known: Bytes1, indices: Bytes1) -> None:
    """channels: (3, entries), from the second entry on.

    `known` remembers the answer for each 24-bit colour. Threads may share it: they would write the same value.
    """
    for pixel in range(len(pixels)):
        red, green, blue = np.int64(pixels[pixel, 0]), np.int64(pixels[pixel, 1]), np.int64(pixels[pixel, 2])
        code = red << 16 | green << 8 | blue
        if known[code] == 0:
            best = np.int32(1 << 30)  # A distance above an entry's byte, so that the search is one vectorised minimum
            for entry in range(channels.shape[1]):
                r, g, b = channels[0, entry] - red, channels[1, entry] - green, channels[2, entry] - blue
                best = min(best, np.int32((3 * r * r + 4 * g * g + 2 * b * b) << 8 | entry))
            known[code] = (best & 255) + 1
        indices[pixel] = known[code]
