"""What passes between the reading process and its parent. It imports no NumPy."""

from typing import Literal

from msgspec import Struct

Role = Literal["colour", "opacity", "normal", "emission", "roughness", "metalness"]


class Request(Struct, frozen=True):
    kind: Literal["fbx", "obj"]
    data: bytes
    library: bytes = b""  # An OBJ's materials
    images_only: bool = False


class Image(Struct, frozen=True):
    name: str  # Its path, as the model writes it
    content: bytes = b""  # If it is embedded


class Material(Struct, frozen=True):
    """A material as any model file may state it. Colours are linear."""

    name: str
    colour: tuple[float, float, float] = (0.8, 0.8, 0.8)  # Where there is no image of it
    opacity: float = 1.0
    roughness: float = 0.65
    metalness: float = 0.0
    emission: tuple[float, float, float] = (0.0, 0.0, 0.0)
    images: dict[Role, Image] = {}
    clamped: tuple[bool, bool] = (False, False)  # Across, and down


class Reply(Struct):
    refusal: str = ""
    glb: bytes = b""  # Its materials are blank.
    images: list[Image] = []  # Each once, with its content. Materials have only the names.
    materials: list[Material] = []
    notes: list[str] = []
