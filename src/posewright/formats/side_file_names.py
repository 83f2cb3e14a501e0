"""The files that a model names, whether or not they are there or the model can be loaded."""

import re
import struct
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

import msgspec

from posewright.core.digests import file_digest
from posewright.core.errors import PosewrightError
from posewright.formats.side_files import ModelFiles, as_utf8

_KEYWORDS = {".obj": "mtllib", ".mtl": "map_Kd", ".ply": r"comment[ \t]+TextureFile"}  # Those that trimesh follows


class _Linked(msgspec.Struct):
    uri: str = "data:"


class _Gltf(msgspec.Struct):
    buffers: list[_Linked] = []
    images: list[_Linked] = []


def side_file_names(path: Path) -> tuple[str, ...]:
    """Those that one file names, as it writes them. An OBJ names an MTL, which names the textures.

    Each is from the model's folder, with forward slashes. A file that cannot be read names none.
    """
    return _names(path, file_digest(path))


@lru_cache(maxsize=256)
def _names(path: Path, _digest: str | None) -> tuple[str, ...]:
    try:
        data = ModelFiles(path).main()
        keyword = _KEYWORDS.get(path.suffix.lower())
        names = _after(keyword, data) if keyword else _uris(data)
    except (PosewrightError, ValueError, RecursionError, struct.error):
        return ()
    return tuple(dict.fromkeys(name.strip().replace("\\", "/") for name in names))


def _after(keyword: str, data: bytes) -> list[str]:
    lines = as_utf8(data.partition(b"end_header")[0]).decode().replace("\r", "\n")
    return re.findall(rf"(?im)^[^\S\n]*{keyword}[^\S\n]+(\S.*?)(?:[ \t]#.*)?$", lines)


def _uris(data: bytes) -> list[str]:
    text = data[20 : 20 + struct.unpack_from("<I", data, 12)[0]].rstrip(b"\0") if data.startswith(b"glTF") else data
    document = msgspec.json.decode(as_utf8(text), type=_Gltf)
    uris = (each.uri.strip() for each in (*document.buffers, *document.images))
    return [unquote(uri) for uri in uris if uri[:5].lower() != "data:"]
