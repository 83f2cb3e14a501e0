"""The XML of an MJCF or URDF model, and the files that it names. It imports no NumPy.

MuJoCo would open any path that a model names. So it is given one text that names only meshes which were read here.
"""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, XMLParser, fromstring

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_INCLUDES
from posewright.core.text import decoded
from posewright.formats.side_files import MissingError, ModelFiles

ROBOT_SUFFIXES = (".xml", ".mjcf", ".urdf")
_ROOTS = ("mujoco", "robot")
_DEEPEST = 3  # Folders between a ROS package and its model
_LOOKS_ONLY = ("texture", "layer", "hfield", "skin", "deformable", "keyframe", "sensor")  # Of MJCF; none is needed.


class MeshFile(NamedTuple):
    element: Element
    attribute: str
    choices: list[str]  # Where it may be, from the model's folder, likeliest first


def read_xml(files: ModelFiles, included: list[str] | None = None) -> Element:
    """With what it includes written in, and without its textures. included: is told those files' names."""
    root, included = _parsed(files.main(), "the file"), [] if included is None else included
    if root.tag not in _ROOTS:
        raise PosewrightError(
            f"it is XML of <{root.tag[:40]}>, and a robot's model is MJCF (<mujoco>) or URDF (<robot>)"
        )
    if root.tag == "robot":
        if any("xacro" in each.tag for each in root.iter()):
            raise PosewrightError('it has xacro macros; expand them first, with "xacro FILE > MODEL.urdf"')
        return root
    while found := next(((up, each) for up in root.iter() for each in up if each.tag == "include"), None):
        parent, include = found
        included.append(name := include.get("file", ""))
        if len(included) > MAX_INCLUDES:
            raise PosewrightError(f"it is over the limit of {MAX_INCLUDES} included files; does one include itself?")
        at = list(parent).index(include)
        parent[at : at + 1] = list(_parsed(files.beside(name), f"its side file {name[:80]!r}"))
    for parent in list(root.iter()):
        parent[:] = [each for each in parent if each.tag not in _LOOKS_ONLY and "hfield" not in each.attrib]
        parent.attrib.pop("texture", None)
    # A robot's own file may pair its feet with a floor that only the scene's file has.
    paired = {pair.get(key) for pair in root.iter("pair") for key in ("geom1", "geom2")}
    for name in sorted(filter(None, paired - {geom.get("name") for geom in root.iter("geom")})):
        SubElement(SubElement(root, "worldbody"), "geom", name=name, type="sphere", size="0.001")
    return root


def holds_a_robot(path: Path) -> bool:
    """False for the other XML of a robot's folder, such as a ROS package's."""
    return _parsed(ModelFiles(path).main(), "the file").tag in _ROOTS


def meshes_in(root: Element) -> Iterator[MeshFile]:
    settings = {key: value for each in root.iter("compiler") for key, value in each.items()}
    folder = settings.get("meshdir", settings.get("assetdir", ""))
    attribute = "filename" if root.tag == "robot" else "file"
    for mesh in root.iter("mesh"):
        if name := mesh.get(attribute, "").replace("\\", "/"):
            yield MeshFile(mesh, attribute, _places(name, folder))


def first_of(files: ModelFiles, choices: list[str]) -> tuple[str, bytes]:
    """The name and the bytes of the first that is there."""
    for name in choices:
        if (place := files.place_of(name)) is not None and place.exists():
            return name, files.beside(name)
    raise MissingError(f"its mesh {choices[0][:80]!r} does not exist; check its name and folder")


def side_files_of_robot(files: ModelFiles) -> Iterator[list[str]]:
    """For each, the names under which it may be."""
    included: list[str] = []
    try:
        root = read_xml(files, included)
    finally:
        yield from ([name] for name in included)
    yield from (mesh.choices for mesh in meshes_in(root))


def _parsed(data: bytes, called: str) -> Element:
    try:
        return fromstring(decoded(data).encode().strip(), XMLParser(encoding="utf-8"))
    except ParseError as error:
        raise PosewrightError(f"{called} is not well-formed XML: {error}") from error


def _places(name: str, folder: str) -> list[str]:
    """ROS names a mesh from its package, whose folder is somewhere above the model."""
    scheme, is_url, rest = name.partition("://")
    if is_url and scheme in ("package", "model"):
        parts = PurePosixPath(rest).parts
        tails = [str(PurePosixPath(*parts[start:])) for start in range(1, len(parts))] or [rest]
        found = [f"{'../' * up}{tail}" for up in range(_DEEPEST + 1) for tail in tails]
    else:
        name = rest if is_url and scheme == "file" else name
        found = [str(PurePosixPath(folder, name)) if "://" not in name else name, name]
    return list(dict.fromkeys([*found, str(PurePosixPath(folder, PurePosixPath(name).name))]))
