"""The side files that a model names, found without reading its meshes. It imports no NumPy."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from posewright.core.errors import PosewrightError
from posewright.formats.side_files import ModelFiles, OutsideError, SideFileError, as_utf8

_LIBRARY = re.compile(rb"mtllib[ \t]+([^\r\n]*)")
_PLY_TEXTURE = re.compile(rb"comment[ \t]+TextureFile[ \t]+([^\r\n]*)", re.IGNORECASE)
_COLOUR_MAP = re.compile(rb"\bmap_Kd[ \t]+([^\r\n]*)", re.IGNORECASE)
_ANY_MAP = re.compile(rb"\b(?:map_\w+|bump|disp|decal|norm|refl)[ \t]+([^\r\n]*)", re.IGNORECASE)
_MOST_WORDS = 20  # Of a texture's options and its name


def files_of_model(path: Path) -> list[Path]:
    """The model and every file that it names, read or not. What is wrong with it is left for its reader to say."""
    files, found = ModelFiles(path), [path]
    with suppress(PosewrightError):
        for choices in _named(files, _ANY_MAP):
            found += filter(None, map(files.place_of, choices))
    return found


def side_file_places(path: Path) -> dict[str, list[Path]]:
    """Each file that a model is read with, by its name, and the places in which it is looked for, in order."""
    files, found = ModelFiles(path), {}
    with suppress(PosewrightError):
        for choices in _named(files, _COLOUR_MAP):
            found[choices[0]] = list(dict.fromkeys(filter(None, map(files.place_of, choices))))
    return found


def portable_side_files(files: ModelFiles) -> dict[str, bytes]:
    """By names under which a copy of the model finds them in an empty folder of its own."""
    found: dict[str, bytes] = {}
    for choices in _named(files, _COLOUR_MAP):
        errors: list[SideFileError] = []
        for name in choices:
            try:
                path = PurePosixPath(name)
                found[path.name if ".." in path.parts or path.is_absolute() else name] = files.beside(name)
                break
            except SideFileError as error:
                errors.append(error)
        else:
            for refusal in (error for error in errors if isinstance(error, OutsideError)):
                raise refusal
    return found


def spellings(name: str, library: str = "") -> list[str]:
    """Where a mesh's side file may be, from the mesh's folder, likeliest first. library: the .mtl file that names it.

    Options may come before a texture's name, which may have spaces. Exporters often write a folder that is long gone.
    """
    words = name.replace("\\", "/").split(" ")
    names = [" ".join(words[first:]) for first in range(min(len(words), _MOST_WORDS) if name.startswith("-") else 1)]
    folder = PurePosixPath(library).parent
    ways = ((str(folder / each) if folder.parts else each, each, PurePosixPath(each).name) for each in names)
    return list(dict.fromkeys(spelling for way in ways for spelling in way))


def uri_name(uri: str) -> str | None:
    """The file that a glTF's URI names. None for one that holds its own data."""
    uri = re.sub(r"[\t\n\r]", "", uri).strip()
    return None if uri[:5].lower() == "data:" else unquote(uri)


def _named(files: ModelFiles, maps: re.Pattern[bytes]) -> Iterator[list[str]]:
    """For each side file, the names under which it may be."""
    data, suffix = ModelFiles(files.path).main(), files.path.suffix.lower()
    if data.startswith(b"glTF"):
        yield from ([name] for name in _gltf_names(data[20 : 20 + int.from_bytes(data[12:16], "little")]))
    elif suffix == ".ply":
        yield from map(spellings, _lines(_PLY_TEXTURE, as_utf8(data.partition(b"end_header")[0])))
    elif suffix == ".obj":
        for choices in map(spellings, _lines(_LIBRARY, as_utf8(data))):
            yield choices
            for library in choices:
                with suppress(SideFileError):
                    text = as_utf8(files.beside(library))
                    yield from (spellings(name, library) for name in _lines(maps, text))
                    break
    elif suffix != ".stl":
        yield from ([name] for name in _gltf_names(data))


def _lines(pattern: re.Pattern[bytes], text: bytes) -> list[str]:
    return list(dict.fromkeys(re.sub(r"\s#.*", "", rest.decode()).strip() for rest in pattern.findall(text)))


def _gltf_names(text: bytes) -> list[str]:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        if b'"uri"' in (text := as_utf8(text)):
            root = json.loads(text.rstrip(b"\0"))
            uris = (each.get("uri", "") for kind in ("buffers", "images") for each in root.get(kind, ()))
            return list(filter(None, map(uri_name, uris)))
    return []
