"""What a file hides, such as a spare outfit or a collider. That is no part of the body, and stays hidden."""

from posewright.formats.gltf.document import Document, Json
from posewright.formats.gltf.geometry import primitives_of
from posewright.formats.gltf.nodes import Tree
from posewright.formats.gltf.references import values

EXTENSION = "KHR_node_visibility"
_COLOURS = ("pbrMetallicRoughness.baseColorFactor", "extensions.KHR_materials_pbrSpecularGlossiness.diffuseFactor")


class Visibility:
    def __init__(self, document: Document, tree: Tree) -> None:
        self._nodes = tree.with_descendants(
            index for index, node in enumerate(tree.nodes) if False in values(node, f"extensions.{EXTENSION}.visible")
        )
        self._materials = {index for index, material in enumerate(document.all("materials")) if _is_clear(material)}
        if not any(self.shows(node, each) for node in tree.mesh_nodes for each in primitives_of(document, node)):
            self._nodes, self._materials = set(), set()  # Some converters give every material an alpha of 0.

    def shows(self, node: int, primitive: Json) -> bool:
        """At rest."""
        return node not in self._nodes and primitive.get("material") not in self._materials


def _is_clear(material: Json) -> bool:
    """Whether none of it is drawn. A texture's or a vertex's alpha only multiplies the factor's."""
    colours = (values(material, f"{path}.*") for path in reversed(_COLOURS))
    alpha, cutoff = next((colour[3] for colour in colours if len(colour) == 4), 1), material.get("alphaCutoff", 0.5)
    if material.get("alphaMode") == "MASK":
        return isinstance(alpha, int | float) and isinstance(cutoff, int | float) and alpha < cutoff
    return material.get("alphaMode") == "BLEND" and alpha == 0
