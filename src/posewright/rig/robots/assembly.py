"""A mechanism as a Character: hung from its pelvis, whichever link is its file's root, with a bone for each hinge."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character
from posewright.core.errors import PosewrightError
from posewright.core.hinges import FROM_ROBOT_AXES, hinge_rotations
from posewright.core.humanoid import SIDES
from posewright.core.printable import counted
from posewright.core.robot import Bodies, Mechanism, Robot, Shape
from posewright.core.skeleton import Skeleton
from posewright.core.vectors import unit
from posewright.rig.mapping.bone_map import BoneMap
from posewright.rig.robots.limbs import ABOVE, LIMBS, Layout, Tree, layout_of, tip_of
from posewright.rig.robots.solids import cut, has_volume, hull_of, surface_of
from posewright.rig.robots.stance import stance_angles

# Assumptions.
USUAL_SPEED = 20.0  # Radians a second, where the model states none: that of the Unitree G1's slowest motors
_WRIST = 0.7  # A hand without a hinge begins this far from the elbow to its tip.
_NECK = 0.12  # A head without one begins this share of the trunk's length above the shoulders.
_ROD = 0.025  # Of the robot's size: the radius of a link that has no shape
_NO_SPEED = f"where its model states no speed for a hinge, as MJCF never does, {USUAL_SPEED:g} rad/s is assumed"
_UP = np.array([0, 1.0, 0])


def character_of_robot(mechanism: Mechanism, bone_map: BoneMap) -> Character:
    bare, mechanism = Tree(mechanism), _with_rods(mechanism)
    layout = layout_of(tree := Tree(mechanism), bone_map)
    pelvis = layout.links["pelvis"]
    paths = sorted(tree.path(pelvis, link) for link in range(len(mechanism.parents)))  # Parents come first.
    links, bone_of = np.array([path[-1] for path in paths]), np.argsort([path[-1] for path in paths])
    parents = [-1, *(int(bone_of[path[-2]]) for path in paths[1:])]
    hinges = np.array([max(path[-2:]) for path in paths[1:]]) - 1
    joints = {
        joint: tuple(bone_of[tree.path(layout.links[above], layout.links[joint])[1:]].tolist())
        for joint, above in ABOVE.items()
    }
    ends = {joint: int(bone_of[link]) for joint, link in layout.links.items()}
    shift = _shift(bare, layout)
    mechanism = _moved(mechanism, layout.frame, shift, bone_of)
    # A hinge that is passed against the file's direction turns its bone the other way.
    axes = mechanism.axes[hinges] * np.where(links[1:] == hinges + 1, 1, -1)[:, None]
    places = np.r_[np.zeros((1, 3)), mechanism.anchors[hinges + 1]]
    centred = _centred(places, axes, joints)
    bones = {"pelvis": 0} | {joint: _pivot(own, places, axes) for joint, own in joints.items() if own}
    places[[*bones.values()]] = centred[[*bones.values()]]
    hips = places[[bones[f"hip_{side}"] for side in SIDES]].mean(axis=0)
    places[0] = hips * (1, 1.1, 1)
    names = _bone_names(mechanism, hinges)
    shapes = _shapes(mechanism, [ends[f"ankle_{side}"] for side in SIDES])
    for joint in (each for each in ABOVE if not joints[each]):  # It gets a fixed bone, and the shapes beyond that.
        above = ends[ABOVE[joint]] if joint != "head" or joints["chest"] else bones["chest"]
        place, direction = _stand_in(joint, places, bones, [points for bone, points in shapes if bone == above])
        bones[joint], places = len(names), np.r_[places, [place]]
        shapes = cut(shapes, above, len(names), place, direction)
        names.append(joint + "_" * (joint in names))
        parents.append(above)
    for end in {own[-1] if own else bones[joint] for joint, own in joints.items()} - {bone for bone, _ in shapes}:
        shapes.append(Shape(end, places[end] + 0.02 * hips[1] * np.array(list(product((-1, 1), repeat=3)))))
    unturned = np.tile(rotations.IDENTITY, (len(names), 1))
    skeleton = Skeleton(tuple(names), np.array(parents), places - np.r_[places, [[0, 0, 0]]][parents], unturned)
    speeds, bodies = mechanism.speeds[hinges], mechanism.bodies
    robot = Robot(
        tuple(mechanism.hinges[hinge] for hinge in hinges),
        axes,
        mechanism.limits[hinges],
        np.where(np.isnan(speeds), USUAL_SPEED, speeds),
        mechanism.torques[hinges],
        mechanism.drives[hinges],
        np.argsort(hinges),
        joints,
        *_masses(mechanism, places[: len(links)]),
        tuple(shapes),
        bodies._replace(offsets=bodies.offsets - places[bodies.bones]),
        frozenset(bone for bone, _ in mechanism.colliders),
        files=mechanism.files,
        notes=mechanism.notes,
        assumptions=(_NO_SPEED,) * bool(np.isnan(speeds).any()),
    )
    angles = stance_angles(robot, {joint: places[bone] for joint, bone in bones.items()})
    bones |= {"spine": (*joints["chest"], bones["chest"])[0], "neck": (*joints["head"], bones["head"])[0]}
    stance = hinge_rotations(skeleton, robot, rotations.IDENTITY, angles)
    return Character(
        mechanism.name, skeleton, mechanism.parts, bones, stance, robot=robot, solids=(surface_of(shapes),)
    )


def _shift(tree: Tree, layout: Layout) -> Floats:
    """What stands it on the floor, about the origin, once it is turned."""
    feet = [layout.links[f"ankle_{side}"] for side in SIDES]
    in_feet = {link for foot in feet for link in tree.beyond(layout.links["pelvis"], foot)}
    mechanism = tree.mechanism
    for shapes in (mechanism.colliders, mechanism.covers):
        if soles := [points for link, points in shapes if link in in_feet]:
            x, _, z = layout.frame @ mechanism.anchors[[layout.links[f"hip_{side}"] for side in SIDES]].mean(axis=0)
            return -np.array([x, (np.concatenate(soles) @ layout.frame[1]).min(), z])
    raise PosewrightError("its feet have no shape to stand on; give each a collision shape or a mesh")


def _with_rods(mechanism: Mechanism) -> Mechanism:
    """A long link that has no shape gets a rod, from its hinge to the next ones or past its centre of mass."""
    anchors, shaped, rods = mechanism.anchors, {link for link, _ in mechanism.colliders + mechanism.covers}, []
    radius = _ROD * np.ptp(anchors, axis=0).max()
    for link in sorted(set(range(len(anchors))) - shaped):
        ends, centres = anchors[mechanism.parents == link], mechanism.mass_centres[mechanism.bodies.bones == link]
        ends = np.r_[anchors[link, None], ends if len(ends) else 2 * centres - anchors[link]]
        if np.ptp(ends, axis=0).max() > 3 * radius:
            rods.append(hull_of(link, (ends[:, None] + radius * np.r_[np.eye(3), -np.eye(3)]).reshape(-1, 3)))
    if not rods:
        return mechanism
    parts, note = (
        (replace(surface_of(rods), name="rods"),),
        f"rods stand for {counted(len(rods), 'link')} with no shape",
    )
    return replace(
        mechanism, covers=(*mechanism.covers, *rods), parts=mechanism.parts + parts, notes=(*mechanism.notes, note)
    )


def _moved(mechanism: Mechanism, frame: Floats, shift: Floats, bone_of: Ints) -> Mechanism:
    """In humanoid space, and on bones in place of links. A body's own axes are renamed as the world's are."""

    def moved(shapes: tuple[Shape, ...]) -> tuple[Shape, ...]:
        return tuple(Shape(int(bone_of[link]), points @ frame.T + shift) for link, points in shapes)

    bodies, renaming = mechanism.bodies, np.eye(3)[FROM_ROBOT_AXES]
    turns = Rotation.from_matrix(frame @ rotations.to_matrix(bodies.rotations) @ renaming.T).as_quat()
    parts = tuple(
        replace(
            part,
            positions=part.positions @ frame.T + shift,
            normals=part.normals @ frame.T,
            bones=bone_of[part.bones] * (part.weights > 0),
        )
        for part in mechanism.parts
    )
    return replace(
        mechanism,
        anchors=mechanism.anchors @ frame.T + shift,
        axes=mechanism.axes @ frame.T,
        bodies=Bodies(bodies.names, bone_of[bodies.bones], bodies.offsets @ frame.T + shift, turns),
        mass_centres=mechanism.mass_centres @ frame.T + shift,
        inertias=frame @ mechanism.inertias @ frame.T,
        colliders=moved(mechanism.colliders),
        covers=moved(mechanism.covers),
        parts=parts,
    )


def _centred(places: Floats, axes: Floats, joints: dict[str, tuple[int, ...]]) -> Floats:
    """Each bone's place, slid along its hinge to where a joint is. A file may have it anywhere on that line."""
    places = places.copy()

    def slide(bone: int, towards: Floats) -> None:
        places[bone] += axes[bone - 1] * ((towards - places[bone]) @ axes[bone - 1])

    for own in (np.array(each) for each in joints.values() if 1 < len(each) <= 3):
        across = np.eye(3) - 0.999 * axes[own - 1, None] * axes[own - 1, :, None]  # Parallel axes meet in the middle.
        meeting = np.linalg.solve(across.sum(axis=0), np.einsum("hij,hj->i", across, places[own]))
        for bone in own.tolist():
            slide(bone, meeting)
    for limb, side in product(LIMBS.values(), SIDES):
        top, middle, end = (joints[f"{joint}_{side}"] for joint in limb)
        slide(middle[-1], places[[_pivot(own, places, axes) for own in (top, end) if own]].mean(axis=0))
    return places


def _pivot(bones: tuple[int, ...], places: Floats, axes: Floats) -> int:
    """Of a joint's hinges, the one whose place is nearest to all their axes. Of several alike, the last."""
    own = np.array(bones)
    apart = np.linalg.norm(np.cross(places[own, None] - places[own], axes[own - 1]), axis=2) ** 2
    return int(own[::-1][apart.sum(axis=1).round(6)[::-1].argmin()])


def _bone_names(mechanism: Mechanism, hinges: Ints) -> list[str]:
    """Each is named for its first body or, if it has none, for its hinge."""
    bodies, names = mechanism.bodies, list[str]()
    for bone in range(1 + len(hinges)):
        own = [name for name, at in zip(bodies.names, bodies.bones, strict=True) if at == bone]
        name = own[0] if own else mechanism.hinges[hinges[bone - 1]]
        names.append(name + "_" * (name in names or (not own and name in bodies.names)))
    return names


def _shapes(mechanism: Mechanism, feet: list[int]) -> list[Shape]:
    """A foot is one hull. If it has colliders, it stands on those alone, as it will in a simulator."""
    shapes = [each for each in (*mechanism.colliders, *mechanism.covers) if each.bone not in feet]
    for foot in feet:
        own = [[points for bone, points in each if bone == foot] for each in (mechanism.colliders, mechanism.covers)]
        shapes += [Shape(foot, np.concatenate(each)) for each in own if each][:1]
    return [hull_of(*shape) for shape in shapes if has_volume(shape.points)]


def _stand_in(joint: str, places: Floats, bones: dict[str, int], above: list[Floats]) -> tuple[Floats, Floats]:
    """Where a joint that has no hinge is, and which way its part lies. above: the shapes of the link that it is on."""
    if joint == "chest":
        return places[0] * (1, 1.02, 1), _UP
    if joint == "head":
        shoulders = places[[bones[f"shoulder_{side}"] for side in SIDES]].mean(axis=0)
        return shoulders + _NECK * (shoulders - places[0])[1] * _UP, _UP
    middle = places[bones[ABOVE[joint]]]
    beyond = 2 * middle - places[bones[ABOVE[ABOVE[joint]]]]
    reach = (tip_of(np.concatenate(above), middle) if above else beyond) - middle
    return middle + (_WRIST if joint.startswith("wrist") else 0.9) * reach, unit(reach)


def _masses(mechanism: Mechanism, places: Floats) -> tuple[Floats, Floats, Floats]:
    """A Robot's masses, their centres and their inertias: those of each bone's bodies together."""
    own = mechanism.bodies.bones == np.arange(len(places))[:, None]
    masses = own @ mechanism.masses
    centres = (own * mechanism.masses) @ mechanism.mass_centres / np.maximum(masses, 1e-12)[:, None]
    off = mechanism.mass_centres - centres[mechanism.bodies.bones]
    moved = (off**2).sum(axis=1)[:, None, None] * np.eye(3) - off[:, None] * off[..., None]
    inertias = np.tensordot(own, mechanism.inertias + mechanism.masses[:, None, None] * moved, 1)
    return masses, (centres - places) * (masses > 0)[:, None], inertias
