"""Whether a file's bytes are really an image."""

import io
import re
import warnings

# Those that glTF and its extensions take, by their signatures, for Pillow cannot open all of them
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/ktx2": rb"\xabKTX 20\xbb",
    "image/vnd-ms.dds": rb"DDS \x7c\0\0\0",
}
_OTHERS = ("BMP", "GIF", "TGA", "TIFF", "PSD", "PPM")


def image_type(data: bytes) -> str | None:
    """Its media type, or None if it is no image."""
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return kind
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_OTHERS) as image:
            return image.get_format_mimetype()
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
