"""An MJCF or URDF model, read through MuJoCo."""

import io
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import mujoco
import numpy as np
import trimesh

from posewright.core.arrays import Floats, Ints
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_HINGES
from posewright.core.printable import counted
from posewright.core.robot import Bodies, Mechanism
from posewright.formats.robot_geoms import geometry_of
from posewright.formats.robot_xml import first_of, meshes_in, read_xml
from posewright.formats.side_files import ModelBytes, ModelFiles

_JOINT, _EQUALITY = mujoco.mjtJoint, mujoco.mjtEq
# URDF's links often have no mass, or an inertia that was rounded until no solid could have it.
_FOR_URDF = {"discardvisual": "false", "fusestatic": "false", "balanceinertia": "true"}
_FOR_URDF |= {"boundmass": "1e-6", "boundinertia": "1e-10"}


def read_mechanism(path: Path, text: bytes | None = None) -> Mechanism:
    """text: the file's bytes, if it is not on a disk. It then has no meshes."""
    files, included = ModelFiles(path) if text is None else ModelBytes(path, text), list[str]()
    root = read_xml(files, included)
    model, meshes = _compiled(root, files)
    top = int(np.bincount(model.body_rootid[model.jnt_bodyid], minlength=2).argmax())  # A scene may hold other things.
    bodies = np.flatnonzero(model.body_rootid == top)
    joints = np.flatnonzero((model.body_rootid[model.jnt_bodyid] == top) & (model.jnt_type != _JOINT.mjJNT_FREE))
    _require_hinges(model, top, joints)
    data = mujoco.MjData(model)
    data.qpos[model.jnt_qposadr[joints]] = 0
    mujoco.mj_kinematics(model, data)
    parents, links = _tree(model, bodies, joints)
    frames = data.ximat[bodies].reshape(-1, 3, 3)
    names = tuple(model.joint(joint).name or f"joint_{joint}" for joint in joints)
    stated = _urdf_limits(root, names)
    slides = model.jnt_type[joints] == _JOINT.mjJNT_SLIDE
    files.notes += [f"its {counted(int(slides.sum()), 'sliding joint')} stay at zero"] * bool(slides.any())
    ranges = np.where(model.jnt_limited[joints, None], model.jnt_range[joints], [-np.pi, np.pi]) * ~slides[:, None]
    middles, most = ranges.mean(axis=1, keepdims=True), np.pi - 1e-3  # An angle is told from a rotation, so no more.
    torques = np.where(np.isnan(stated[:, 1]), _torques(model)[joints], stated[:, 1])
    return Mechanism(
        path.stem,
        names,
        parents,
        np.r_[data.xpos[top, None], data.xanchor[joints]],
        data.xaxis[joints],
        np.clip(ranges, middles - most, middles + most),
        stated[:, 0],
        np.where(slides, np.inf, torques),
        np.c_[model.dof_armature, model.dof_damping][model.jnt_dofadr[joints]],
        Bodies(
            tuple(model.body(body).name or f"body_{body}" for body in bodies),
            links[bodies],
            data.xpos[bodies],
            np.roll(data.xquat[bodies], -1, axis=1),
        ),
        model.body_mass[bodies],
        data.xipos[bodies],
        frames * model.body_inertia[bodies, None] @ frames.swapaxes(1, 2),
        *geometry_of(model, data, links),
        _coupled(model, links, joints),
        tuple(dict.fromkeys([path.absolute(), *filter(None, map(files.place_of, [*included, *meshes]))]))
        if text is None
        else (),
        tuple(files.notes),
    )


def _compiled(root: Element, files: ModelFiles) -> tuple[Any, list[str]]:
    """MuJoCo's model, and the names of its meshes' files."""
    assets: dict[str, bytes] = {}
    keys: dict[tuple[str, ...], tuple[str, str]] = {}  # By where it may be: where it is, and its name among the assets
    for mesh, attribute, choices in list(meshes_in(root)):
        if tuple(choices) not in keys:
            name, data = first_of(files, choices)
            suffix, data = _for_mujoco(name, data)
            keys[tuple(choices)] = name, f"mesh{len(assets)}{suffix}"
            assets[f"mesh{len(assets)}{suffix}"] = data
        if root.tag == "mujoco":
            mesh.set("name", mesh.get("name") or PurePosixPath(choices[0]).stem)
            mesh.attrib.pop("content_type", None)
        mesh.set(attribute, keys[tuple(choices)][1])
    if root.tag == "robot":
        root[:] = [each for each in root if each.tag in ("link", "joint", "material")]
        SubElement(SubElement(root, "mujoco"), "compiler", _FOR_URDF)
    for element in root.iter():
        for key in ("meshdir", "assetdir", "texturedir"):
            element.attrib.pop(key, None)
        if root.tag == "mujoco" and element.tag != "mesh" and any(key.startswith("file") for key in element.attrib):
            raise PosewrightError(
                f"its <{element.tag}> names a file, which is not read; save it as one plain MJCF model"
            )
    try:
        model = mujoco.MjModel.from_xml_string(tostring(root, "unicode"), assets)
    except (ValueError, mujoco.FatalError) as error:
        why = " ".join(str(error).removeprefix("Error: ").split()).partition(", line ")[0]
        raise PosewrightError(f"MuJoCo cannot read it: {why[:300]}") from error
    return model, [name for name, _ in keys.values()]


def _for_mujoco(name: str, data: bytes) -> tuple[str, bytes]:
    """A mesh's suffix and bytes in a format that MuJoCo reads: OBJ, its own, or binary STL."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (".obj", ".msh") or (
        suffix == ".stl" and len(data) == 84 + 50 * int.from_bytes(data[80:84], "little")
    ):
        return suffix, data
    try:
        mesh: Any = trimesh.load_mesh(io.BytesIO(data), suffix[1:])
        if mesh.units:  # COLLADA states them.
            mesh.convert_units("meters")
        return ".obj", trimesh.Trimesh(mesh.vertices, mesh.faces).export(file_type="obj").encode()  # type: ignore[union-attr]
    except Exception as error:  # Each of trimesh's readers has errors of its own.
        raise PosewrightError(f"its mesh {name[:80]!r} cannot be read; convert it to STL or OBJ") from error


def _require_hinges(model: Any, top: int, joints: Ints) -> None:
    if not top or not len(joints):
        raise PosewrightError("it has no jointed body; name a humanoid's model")
    if len(joints) > MAX_HINGES:
        raise PosewrightError(f"its {len(joints):,} joints are over the limit of {MAX_HINGES}")
    for joint in joints:
        if model.jnt_type[joint] == _JOINT.mjJNT_BALL:
            raise PosewrightError(f'"{model.joint(joint).name}" is a ball joint; write it as three hinges')
        if model.jnt_bodyid[joint] == top:
            raise PosewrightError(f'"{model.joint(joint).name}" ties its root to the world; give the root a free joint')


def _tree(model: Any, bodies: Ints, joints: Ints) -> tuple[Ints, Ints]:
    """Each link's parent, and each body's link, or -1 if it is not the robot's. A body may have several hinges."""
    parents, links = [-1], np.full(model.nbody, -1)
    for body in bodies:
        link = max(int(links[model.body_parentid[body]]), 0)
        for _ in np.flatnonzero(model.jnt_bodyid[joints] == body):
            parents.append(link)
            link = len(parents) - 1
        links[body] = link
    return np.array(parents), links


def _torques(model: Any) -> Floats:
    """(joints,): the lesser of each joint's own limit and that of its motors together."""
    driven = np.zeros(model.njnt)
    for motor in np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_JOINT):
        most = np.abs(model.actuator_forcerange[motor]).max() if model.actuator_forcelimited[motor] else np.inf
        joint = model.actuator_trnid[motor, 0]
        # Some models state a joint's torque, and leave its motor's control at a nominal range.
        if model.actuator_ctrllimited[motor] and not (model.actuator_biastype[motor] or model.jnt_actfrclimited[joint]):
            most = min(most, np.abs(model.actuator_ctrlrange[motor]).max() * model.actuator_gainprm[motor, 0])
        driven[joint] += most * abs(model.actuator_gear[motor, 0])
    own = np.where(model.jnt_actfrclimited, np.abs(model.jnt_actfrcrange).min(axis=1), np.inf)
    return np.asarray(np.minimum(np.where(own > 0, own, np.inf), np.where(driven > 0, driven, np.inf)))


def _urdf_limits(root: Element, names: tuple[str, ...]) -> Floats:
    """(hinges, 2): each one's speed and torque, or NaN. Exporters write zero for a figure that they were not told."""
    limits = {joint.get("name"): limit for joint in root.findall("joint") for limit in joint.findall("limit")}
    texts = [[limits[name].get(key) if name in limits else None for key in ("velocity", "effort")] for name in names]
    try:
        stated = np.array([[float(text or 0) for text in each] for each in texts])
    except ValueError as error:
        raise PosewrightError(f"a joint's velocity or effort is no number: {error}") from error
    return np.where((stated > 0) & np.isfinite(stated), stated, np.nan)


def _coupled(model: Any, links: Ints, joints: Ints) -> tuple[int, ...]:
    """The hinges that an equality constraint ties to another hinge, or whose links it ties to another body."""
    found: list[int] = []
    for index in np.flatnonzero(model.eq_active0):
        pair = np.array([model.eq_obj1id[index], model.eq_obj2id[index]])
        if model.eq_type[index] == _EQUALITY.mjEQ_JOINT:
            found += np.flatnonzero(np.isin(joints, pair)).tolist()
        elif model.eq_type[index] in (_EQUALITY.mjEQ_CONNECT, _EQUALITY.mjEQ_WELD):
            pair = model.site_bodyid[pair] if model.eq_objtype[index] == mujoco.mjtObj.mjOBJ_SITE else pair
            found += [link - 1 for link in links[pair].tolist() if link > 0]
    return tuple(found)
