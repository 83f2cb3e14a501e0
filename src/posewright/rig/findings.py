"""What rigging measured, what it decided, and what it left unverified. Plain data, ready for any report."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Ints
from posewright.core.humanoid import SIDES
from posewright.core.printable import listed
from posewright.rig.landmarks.body import Body
from posewright.rig.landmarks.prior import LANDMARKS
from posewright.rig.landmarks.standing import Similarity
from posewright.rig.mesh.orientation import axis_name
from posewright.rig.mesh.pieces import Pieces
from posewright.rig.mesh.sizing import STANDARD_METRES, body_units
from posewright.rig.skinning.binding import Binding

FITTED = (*LANDMARKS, "neck")  # The other joints follow from these.
DOUBTFUL = 0.7


@dataclass(frozen=True)
class JointFinding:
    name: str
    place: tuple[float, float, float]  # At rest, in world metres
    radius: float  # Of its capsule, in metres
    source: str
    measured: bool  # If not, `source` is an assumption.
    confidence: float  # From 0 to 1: the chance that it lies within 3% of the body's height of the true joint


@dataclass(frozen=True)
class RegionFinding:
    name: str
    vertices: int
    allowed: tuple[str, ...]  # Empty where the region was left open
    held: bool
    reason: str
    before: dict[str, float]  # The percentage of vertices that each bone dominates, greatest first
    after: dict[str, float]


@dataclass(frozen=True)
class Findings:
    measured: tuple[str, ...]
    decided: tuple[str, ...]
    unverified: tuple[str, ...]
    joints: tuple[JointFinding, ...]
    regions: tuple[RegionFinding, ...]
    open_regions: tuple[str, ...]
    assumptions: tuple[str, ...]
    doubtful: tuple[str, ...]  # The joints that are worth checking by eye, least sure first
    left_out: tuple[str, ...]  # A note on the scenery, if there was any


def gather(
    body: Body,
    to_world: Similarity,
    height_given: bool,
    binding: Binding,
    pieces: Pieces,
    bones: list[str],
    scenery: list[str],
) -> Findings:
    """to_world: from body space. scenery: the parts of which some was left out."""
    orientation, facing, metres = body.orientation, body.facing, to_world.scale
    joints = []
    for name in bones:
        at = body.anatomy.joints[name]
        x, y, z = (to_world.apply(at.place).round(4) + 0.0).tolist()
        radius = round(float(at.radius * metres), 4)
        joints.append(JointFinding(name, (x, y, z), radius, at.source, bool(at.measured), round(at.confidence, 2)))
    regions = []
    for region in binding.regions:
        nodes = pieces.nodes_of(region)
        before, after = _percentages(binding.unrestricted[nodes], bones), _percentages(binding.bones[nodes, 0], bones)
        regions.append(RegionFinding(region.name, len(nodes), region.bones, region.held, region.reason, before, after))

    fingers = {side: sum(bone.endswith(f"1_{side}") for bone in bones) for side in SIDES}
    measured = (
        f"Up is {axis_name(orientation.up)}, and the body is {1 / body.from_file.scale:.4g} units tall.",
        f"{orientation.mirrored.mean():.0%} of the surface has a mirror image.",
        f"{sum(map(len, body.surface.part_nodes)):,} vertices weld into {body.surface.island_count:,} pieces.",
        f"The body fills {np.count_nonzero(body.volume.inside):,} cells of {100 * body.volume.cell * metres:.1f} cm.",
        f"The left hand has {fingers['left']} separate digits, and the right has {fingers['right']}.",
        f"{sum(joint.measured for joint in joints)} of {len(joints)} joints were measured or placed by hand.",
    )
    units = body_units(1 / body.from_file.scale)
    size = f"Its units are {units}" if units else "No common unit gives it a plausible size"
    size = "Its height was given" if height_given else size
    decided = (
        "Every joint and weight is computed from the shape; none is matched to a rig in the file.",
        f"It faces {axis_name(orientation.facing)}, from {facing.source} ({min(facing.confidence, 0.99):.0%} sure).",
        f"Its proportions are nearest to those of the {body.build} build.",
        f"{size}, so it is {metres:.2f} m tall.",
        *(f"{r.name} is rigid on {r.bones[0]}: {r.reason}." for r in binding.regions if len(r.joints) == 1),
    )
    fused = binding.held.copy()
    for region in (region for region in binding.regions if region.held):
        fused[pieces.nodes_of(region)] = False
    if fused.any():
        decided = (*decided, "A long thing of one piece with a hand is held, and rigid on that wrist.")
    fitted = sorted((joint for joint in joints if joint.name in FITTED), key=lambda joint: joint.confidence)
    doubtful = tuple(joint.name for joint in fitted if joint.confidence < DOUBTFUL)
    check = f"The fit is unsure of {listed(doubtful)}. Check by eye, and place by hand what is wrong."
    note = f"{'a base' if orientation.on_base else 'a stray piece'} under the feet, in {listed(scenery)}, was left out"
    left_out = (f"{note} of the body; to keep it, make it rigid on a joint in a regions file",) if scenery else ()
    unverified = (
        *([check] if doubtful else []),
        "No motion was played: a rest pose does not show how the skin bends. Gate the character through a movement.",
        "Joints lie inside the body, where a surface can only suggest them.",
        *(f"The {side} hand has no separate fingers, so it moves as one." for side in SIDES if not fingers[side]),
    )
    assumed: dict[str, list[str]] = {}
    for joint in (joint for joint in joints if not joint.measured):
        assumed.setdefault(joint.source, []).append(joint.name)
    assumptions = [f"{', '.join(names)}: {source}" for source, names in assumed.items()]
    assumptions += [] if units or height_given else [f"height: {STANDARD_METRES} m"]
    assumptions += [f"facing: {facing.source}"] if "assumption" in facing.source else []
    left_open = tuple(region.name for region in regions if not region.allowed)
    return Findings(
        measured, decided, unverified, tuple(joints), tuple(regions), left_open, tuple(assumptions), doubtful, left_out
    )


def _percentages(dominant: Ints, bones: list[str]) -> dict[str, float]:
    counts = np.bincount(dominant, minlength=len(bones))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return {bones[bone]: round(100 * float(counts[bone]) / len(dominant), 1) for bone in order}
