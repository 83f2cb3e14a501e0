"""The shape of the glTF fields that are read. A document is checked against it once, and then used as plain JSON."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Index = Annotated[int, Meta(ge=0, lt=2**40)]
Count = Annotated[int, Meta(ge=1, lt=2**40)]
Number = Annotated[float, Meta(ge=-1e30, le=1e30)]
Vector3 = tuple[Number, Number, Number]
Vector4 = tuple[Number, Number, Number, Number]


class Entry(Struct, rename="camel", kw_only=True):
    name: str | None = None


class Buffer(Entry):
    byte_length: Index
    uri: str = ""


class View(Entry):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0
    extensions: dict[str, Any] = {}


class SparseValues(Entry):
    buffer_view: Index
    byte_offset: Index = 0


class SparseIndices(Entry):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Index = 0


class Sparse(Entry):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(Entry):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Count
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index = 0
    byte_offset: Index = 0
    sparse: Sparse | None = None


class Draco(Entry):
    buffer_view: Index
    attributes: dict[str, Index]


class PrimitiveExtensions(Struct):
    KHR_draco_mesh_compression: Draco | None = None


class Primitive(Entry):
    attributes: dict[str, Index]
    indices: Index = 0
    material: Index = 0
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: list[dict[str, Index]] = []
    extensions: PrimitiveExtensions | None = None


class Mesh(Entry):
    primitives: list[Primitive]
    weights: list[Number] = []


class Node(Entry):
    children: list[Index] = []
    mesh: Index = 0
    skin: Index = 0
    weights: list[Number] = []
    translation: Vector3 = (0, 0, 0)
    rotation: Vector4 = (0, 0, 0, 1)
    scale: Vector3 = (1, 1, 1)
    matrix: Annotated[list[Number], Meta(min_length=16, max_length=16)] = []
    extensions: dict[str, Any] = {}


class Scene(Entry):
    nodes: list[Index] = []


class Skin(Entry):
    joints: Annotated[list[Index], Meta(min_length=1)]
    inverse_bind_matrices: Index = 0


class Target(Entry):
    path: str
    node: Index = 0


class Channel(Entry):
    sampler: Index
    target: Target


class Curve(Entry):
    input: Index
    output: Index
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Animation(Entry):
    channels: list[Channel]
    samplers: list[Curve]


class Image(Entry):
    uri: str = ""
    buffer_view: Index = 0


class Texture(Entry):
    source: Index = 0
    sampler: Index = 0
    extensions: dict[str, dict[str, Any]] = {}


class Asset(Entry):
    version: str
    generator: str = ""


class Root(Entry):
    asset: Asset
    scene: Index = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    animations: list[Animation] = []
    accessors: list[Accessor] = []
    buffer_views: list[View] = []
    buffers: list[Buffer] = []
    materials: list[Entry] = []
    textures: list[Texture] = []
    samplers: list[Entry] = []
    images: list[Image] = []
    extensions: dict[str, Any] = {}
    extensions_used: list[str] = []
    extensions_required: list[str] = []
