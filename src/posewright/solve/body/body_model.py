"""A humanoid body as the planners know it, measured once from its skeleton and skin."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.cache import digest, remembered, source_digest
from posewright.core.character import Character
from posewright.core.hands import GRIP_RADIUS
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.core.joint_limits import tightest
from posewright.core.jumps import STANDARD_HIP_HEIGHT
from posewright.core.ranges import kind_of
from posewright.core.robot_limits import limits_of_robot
from posewright.core.skin_landmarks import skin_landmarks
from posewright.solve.body.articulated import ArticulatedBody
from posewright.solve.body.capsules import fit_capsules
from posewright.solve.body.joints import LIMBS, UPPER, links_below, working_lower
from posewright.solve.body.kinematic_tree import KinematicTree, X, Y, Z, kinematic_tree_of
from posewright.solve.body.limits import bounds_of, replaced
from posewright.solve.body.skin import Surface, measure_surface, points_of
from posewright.solve.body.skin_samples import SPACING, choose_probes
from posewright.solve.kernels.kinematics import mass_centre
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import lowest_point

STANDARD_HEIGHT = 1.75  # Metres. Lengths in the solver's rules are for such a body, and scale with `BodyModel.scale`.
UP = np.array([0.0, 1.0, 0.0])
_SOURCES = source_digest("solve/body", "solve/kernels", "core")

# Assumptions: each link's share of the body's mass. Where it lies is measured.
_MASS_SHARES = {"pelvis": 0.13, "spine": 0.14, "chest": 0.22, "neck": 0.015, "head": 0.065}
_MASS_SHARES |= {"shoulder": 0.028, "elbow": 0.016, "wrist": 0.006, "hip": 0.105, "knee": 0.046, "ankle": 0.014}


@dataclass(frozen=True, eq=False)
class Effector:
    """A part that can bear on something."""

    name: str
    kind: str  # foot, hand, knee, elbow, pelvis, chest, head, or back, which is the whole trunk
    limb: str | None
    link: int
    site: Floats  # (3,), in the link's space: the ball of a foot, the middle of a palm, or else the joint
    region: int  # Its skin, among `BodyModel.starts`
    touching: Ints  # The links that come down to a surface with it
    root: int  # The link from which its limb reaches
    reach: float  # Metres from there


@dataclass(frozen=True, eq=False, kw_only=True)
class BodyModel(ArticulatedBody):
    height: float  # metres
    scale: float  # Of the legs, against the standard body's: strides, seats and tolerances go with it
    floor: float  # The soles' height in the stance
    starts: Ints  # Where each effector's region starts in `members`
    fine_skin: tuple[Records, Records]  # More probes and their patches, to find what the others let touch
    effectors: dict[str, Effector]
    grips: dict[str, Floats]  # By hand: (3,), where the axis of a held rod is, in the wrist's space
    knuckles: dict[str, Floats]  # By hand: (3,), the front of a fist, in the wrist's space
    rod_radius: float
    hand_length: float
    foot_front: float  # Metres from the ankle to the tip of the toes
    landmarks: dict[str, tuple[int, Floats, Floats]]  # On the skin: a link, and a point and a normal in its space

    def place(self, pose: Floats) -> Floats:
        """One pose's placements."""
        return np.asarray(self.tree.place(pose[None])[0])

    def points(self, placed: Floats, probes: Records = None) -> Floats:
        """(probes, 3), in the world. By default they are its own."""
        return points_of(self.probes if probes is None else probes, placed)

    @property
    def eyes(self) -> Floats:
        """(3,), between them, in the head's space."""
        return (2 * self.landmarks["nose"][1] + self.landmarks["forehead"][1]) / 3

    def lowest_of(self, effector: Effector, placed: Floats, up: Floats = UP) -> Floats:
        """The point (3,) of an effector's skin that is least far along `up`. For several frames, it is (frames, 3)."""
        frames = placed if placed.ndim == 3 else placed[None]
        points = np.empty((len(frames), 3))
        lowest_point(self.probes, self.patches, self._regions[effector.region], frames, up, points)
        return points if placed.ndim == 3 else points[0]

    @cached_property
    def _regions(self) -> list[Ints]:
        return np.split(self.members, self.starts[1:-1])

    def centre_of_mass(self, placed: Floats) -> Floats:
        return np.array(mass_centre(placed, self.masses, self.mass_centres))

    def centres_of_mass(self, poses: Floats) -> Floats:
        """(frames, 3), of poses (frames, CHANNELS)."""
        placed, moments = (
            self.tree.place(poses, FIRST_FINGER)[:, :FIRST_FINGER],
            self.masses[:, None] * self.mass_centres,
        )
        turned = np.einsum("flij,lj->fi", placed[..., 7:].reshape(len(poses), -1, 3, 3), moments)
        return np.asarray(self.masses @ placed[..., :3] + turned)


@lru_cache(maxsize=16)
def body_model_of(character: Character) -> BodyModel:
    """Measuring takes as long as solving twenty documents, so the result is kept between runs."""
    key = digest(_SOURCES, character.digest, repr(character.robot and character.robot.joints))
    body = remembered("body-models", key, lambda: _measure(character))
    if not (limits := limits_of_robot(character) + character.limits):
        return body
    lower, upper = replaced((body.lower, body.upper), bounds := bounds_of(tightest(limits)))
    return replace(body, lower=lower, upper=upper, limits=bounds)


def _measure(character: Character) -> BodyModel:
    tree = kinematic_tree_of(character)
    surface = measure_surface(character, tree)
    height = float(np.ptp(surface.positions[:, Y]))
    feet = _skin_of(surface, tree, "ankle_left", "ankle_right")
    floor = float(feet[:, Y].min())
    (probes, patches), fine_skin = choose_probes(surface.vertices, tree, height, (SPACING, SPACING / 3))
    arms = LIMBS["arm_left"], LIMBS["arm_right"]
    in_hand = surface.carried[np.isin(surface.carried["link"], arms)]
    ((held_probes, held_patches),) = choose_probes(in_hand, tree, height)
    hands = {f"hand_{side}": _hand(character, surface, tree, side) for side in SIDES}
    hand_length = float(np.linalg.norm(_skin_of(surface, tree, "wrist_left") - _at(tree, "wrist_left"), axis=1).max())
    rod_radius = GRIP_RADIUS * min(height / STANDARD_HEIGHT, 5.5 * hand_length + 0.3)
    sites = {name: palm for name, (palm, _) in hands.items()}
    sites |= {f"foot_{side}": _ball(surface, tree, side) for side in SIDES}
    effectors, regions = _effectors(tree, patches, sites)
    masses = np.array([_MASS_SHARES.get(kind_of(joint), 0) for joint in JOINTS[:FIRST_FINGER]])
    capsules, pairs = fit_capsules(surface, tree, height)
    return BodyModel(
        tree=tree,
        height=height,
        scale=(_at(tree, "hip_left")[Y] - floor) / STANDARD_HIP_HEIGHT,
        floor=floor,
        lower=working_lower(tree),
        upper=UPPER,
        arms=arms,
        probes=probes,
        patches=patches,
        fine_skin=fine_skin,
        held_probes=held_probes,
        held_patches=held_patches,
        members=np.concatenate(regions),
        starts=np.cumsum([0, *map(len, regions)]),
        capsules=capsules,
        pairs=pairs,
        effectors=effectors,
        grips={
            name: np.array([*(0.85 * knuckle[:Z]), palm[Z] + rod_radius]) for name, (palm, knuckle) in hands.items()
        },
        knuckles={name: knuckle for name, (_, knuckle) in hands.items()},
        rod_radius=rod_radius,
        hand_length=hand_length,
        foot_front=float(feet[:, Z].max() - _at(tree, "ankle_left")[Z]),
        landmarks=_landmarks(surface, tree),
        masses=masses / masses.sum(),
        mass_centres=np.array([_middle(surface, tree, link) for link in range(FIRST_FINGER)]),
    )


def _landmarks(surface: Surface, tree: KinematicTree) -> dict[str, tuple[int, Floats, Floats]]:
    points, links = np.r_[surface.samples, surface.positions], np.r_[surface.sample_links, surface.vertices["link"]]
    trunk = np.isin(links, [INDEX[joint] for joint in ("pelvis", "spine", "chest")])
    found = skin_landmarks(
        points, links == INDEX["head"], trunk, _at(tree, "hip_left")[Y], _at(tree, "shoulder_left")[Y]
    )
    return {name: (int(links[at]), points[at] - tree.stance[links[at]], out) for name, (at, out) in found.items()}


def _at(tree: KinematicTree, joint: str) -> Floats:
    return np.asarray(tree.stance[INDEX[joint]])


def _skin_of(surface: Surface, tree: KinematicTree, *joints: str) -> Floats:
    """The vertices at and below some joints or, if the skin has none there, those nearest to the first."""
    points = surface.positions_of(np.concatenate([links_below(joint) for joint in joints]))
    if len(points):
        return points
    return surface.positions[np.argsort(np.linalg.norm(surface.positions - _at(tree, joints[0]), axis=1))[:8]]


def _middle(surface: Surface, tree: KinematicTree, link: int) -> Floats:
    points = surface.samples_of([link])
    return points.mean(0) - tree.stance[link] if len(points) else np.zeros(3)


def _ball(surface: Surface, tree: KinematicTree, side: str) -> Floats:
    """The point that the foot pivots on, in the toes' space: in the middle of the sole, where the toes begin."""
    toe = _at(tree, f"toe_{side}")
    foot = _skin_of(surface, tree, f"ankle_{side}") - toe
    bottom, length = foot[:, Y].min(), np.ptp(foot[:, Z])
    toes, rest = (surface.positions_of([INDEX[f"{joint}_{side}"]]) - toe for joint in ("toe", "ankle"))
    toes, rest = (points[points[:, Y] < bottom + 0.02 * length] for points in (toes, rest))
    if not (len(toes) and len(rest)):
        return np.array([0, bottom, 0])
    edge = np.concatenate([toes[np.argsort(toes[:, Z])[:4]], rest[np.argsort(-rest[:, Z])[:4]]])
    forward = np.clip((toes[:, Z].min() + rest[:, Z].max()) / 2, 0.01 * length, 0.1 * length)
    return np.array([(edge[:, X].min() + edge[:, X].max()) / 2, bottom, forward])


def _hand(character: Character, surface: Surface, tree: KinematicTree, side: str) -> tuple[Floats, Floats]:
    """The middle of the palm's skin and the middle knuckle, in the wrist's space."""
    wrist = _at(tree, f"wrist_{side}")
    hand = _skin_of(surface, tree, f"wrist_{side}") - wrist
    if f"middle1_{side}" in character.bones:
        knuckle = _at(tree, f"middle1_{side}") - wrist
    else:
        knuckle = np.array([np.median(hand[:, X]), 0.55 * hand[:, Y].min(), np.median(hand[:, Z])])
    skin = np.concatenate([surface.samples_of([INDEX[f"wrist_{side}"]]) - wrist, hand])
    apart = np.linalg.norm(skin[:, :Z] - 0.75 * knuckle[:Z], axis=1)
    near = skin[apart <= max(0.2 * abs(knuckle[Y]), np.sort(apart)[:6].max())]
    return np.array([*(0.6 * knuckle[:Z]), near[:, Z].max()]), knuckle


def _effectors(
    tree: KinematicTree, patches: Records, sites: dict[str, Floats]
) -> tuple[dict[str, Effector], list[Ints]]:
    points = tree.stance[patches["link"]] + patches["centre"]
    effectors: dict[str, Effector] = {}
    regions: list[Ints] = []

    def add(name: str, joint: str, top: str, skin: list[str], within: float = np.inf) -> None:
        apart = np.linalg.norm(points - _at(tree, joint), axis=1)
        own = np.flatnonzero(np.isin(patches["link"], [INDEX[each] for each in skin]) & (apart < within))
        regions.append(own if len(own) else np.argsort(apart)[:2])
        kind, site = kind_of(name), sites.get(name, np.zeros(3))
        limb = {"hip": "leg", "shoulder": "arm"}.get(kind_of(top))
        reach = float(np.linalg.norm(_at(tree, joint) + site - _at(tree, top)))
        touching = np.array([INDEX[each] for each in skin])
        limb = limb and limb + name.removeprefix(kind)
        effectors[name] = Effector(name, kind, limb, INDEX[joint], site, len(regions) - 1, touching, INDEX[top], reach)

    def length(top: str, end: str) -> float:
        return float(np.linalg.norm(_at(tree, top) - _at(tree, end)))

    for side in SIDES:
        hip, knee, ankle, toe = (f"{joint}_{side}" for joint in ("hip", "knee", "ankle", "toe"))
        shoulder, elbow, wrist = (f"{joint}_{side}" for joint in ("shoulder", "elbow", "wrist"))
        add(f"foot_{side}", toe, hip, [ankle, toe])
        add(knee, knee, hip, [hip, knee], 0.4 * length(hip, knee))
        add(f"hand_{side}", wrist, shoulder, [JOINTS[link] for link in links_below(wrist)])
        add(elbow, elbow, shoulder, [shoulder, elbow], 0.6 * length(elbow, wrist))
    thigh = length("hip_left", "knee_left")
    add("pelvis", "pelvis", "pelvis", ["pelvis", "hip_left", "hip_right"], length("pelvis", "hip_left") + 0.3 * thigh)
    add("chest", "chest", "pelvis", ["chest", "clavicle_left", "clavicle_right"])
    add("back", "spine", "pelvis", ["pelvis", "spine", "chest", "neck", "clavicle_left", "clavicle_right"])
    add("head", "head", "neck", ["head"])
    return effectors, regions
