"""Each kind of defect, at three sizes. A viewer would not notice the smallest, and would notice the others.

Those labels are model-labelled: shapes from the pictures that `python -m benchmarks.defects FILE.png` draws, and
defects of timing, which no still shows, from their size.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.planted import edits as e
from benchmarks.planted.edits import AHEAD, LEFT, UP
from posewright.core.character import Character
from posewright.core.hinges import hinge_angles
from posewright.core.humanoid import SIDES
from posewright.core.props import Block, Prop, Rod
from posewright.gates.geometry.mesh import mesh_of
from posewright.gates.subject import Subject


def _document(*steps: str, start: str = "standing") -> str:
    lines = ['posecode exercise "Planted"', "  rig humanoid", f"  pose start = {start}"]
    for number, step in enumerate(steps):
        lines += [f'  step "Step {number + 1}" 1s settle:', *(f"    {line}" for line in step.split("; "))]
    return "\n".join(lines) + "\n"


_FEET = "ground-lock: feet"
_OUT = "shoulders: abduct 20"
SQUAT = _document(f"hips: flex 45; knees: flex 60; pelvis: hinge 20; shoulders: flex 70; {_OUT}; {_FEET}", _FEET, _FEET)
RAISE = _document(f"shoulders: flex 80; {_OUT}; elbows: flex 10; spine: flex 5; {_FEET}", _FEET, _FEET)
CURL = _document(f"{_OUT}; shoulders: flex 30; elbows: flex 100; neck: flex 40; {_FEET}", _FEET, _FEET)
REACH = _document(*[f"{_OUT}; reach: hand_left hip_left; {_FEET}"] * 3)
PLANK = _document(*["neck: extend 10; ground-lock: hands, feet"] * 3, start="plank")
WALK, RUN, IDLE = "gait:walk", "gait:run", "gait:idle"


@dataclass(frozen=True)
class Kind:
    name: str
    gates: str  # Those that may find it, with spaces between
    sizes: tuple[float, float, float]
    sources: tuple[str, ...]
    in_motion: Callable[[Subject, float], Subject] | None = None
    in_body: Callable[[Character, float], Character] | None = None  # The source is then solved on the spoilt body.


def _leap(subject: Subject, seconds: float) -> Subject:
    """20 cm high, which takes a free body 0.4 s."""
    times = (np.arange(subject.clip.frame_count) / subject.clip.fps - 2) / (seconds / 2)
    return e.shifted(subject, UP, 20 * (1 - times**2).clip(0))


def _overstriding(subject: Subject, percent: float) -> Subject:
    gone = subject.joints.at("pelvis")[-1, 2] - subject.joints.at("pelvis")[0, 2]
    return e.shifted(subject, AHEAD, percent / 100 * gone * subject.mesh.to_cm * e.ramp(subject))


def _on_a_box(subject: Subject, cm: float) -> Subject:
    box = Prop("box", (Block((-1, 0, -1), (1, 30 / subject.mesh.to_cm, 1)),))
    return e.shifted(e.shifted(e.among(subject, box), UP, 30), LEFT, cm * e.ramp(subject))


def _kerb(subject: Subject, cm: float) -> Subject:
    return e.among(subject, Prop("kerb", (Block((-1, 0, 0.6), (1, cm / subject.mesh.to_cm, 0.9)),)))


def _in_the_back(subject: Subject, cm: float) -> tuple[float, float]:
    """The height of the chest, and a place that far in from the skin behind it."""
    height = subject.joints.at("chest")[0, 1]
    skin = np.concatenate([subject.mesh.posed(pose) for _, pose in subject.poses()])
    return height, skin[np.abs(skin[:, 1] - height) < 4 / subject.mesh.to_cm, 2].min() + cm / subject.mesh.to_cm


def _plank_through(subject: Subject, cm: float) -> Subject:
    (y, z), thin = _in_the_back(subject, cm), 1 / subject.mesh.to_cm
    return e.among(subject, Prop("plank", (Block((-1, y - thin, z - 2 * thin), (1, y + thin, z)),)))


def _rod_through(subject: Subject, cm: float) -> Subject:
    (y, z), radius = _in_the_back(subject, cm), 1.5 / subject.mesh.to_cm
    return e.among(subject, Prop("bar", rods=(Rod((-1, y, z - radius), (1, y, z - radius), radius),)))


def _foot_up(subject: Subject, degrees: float) -> Subject:
    bend = degrees * e.swell(subject, 0.375, 0.12)
    return e.turned(
        e.turned(e.turned(subject, "hip_left", LEFT, -bend), "knee_left", LEFT, 2 * bend), "ankle_left", LEFT, -bend
    )


def _foot_steps(subject: Subject, degrees: float) -> Subject:
    """Out to the side in the second step, through the air, with the body lowered so that both feet end down."""
    share = np.clip((e.ramp(subject) - 0.27) / 0.2, 0, 1) - np.clip((e.ramp(subject) - 0.77) / 0.2, 0, 1)
    half = degrees / 2 * share * share * (3 - 2 * share)
    for side, sign in zip(SIDES, (1, -1), strict=True):
        subject = e.turned(e.turned(subject, f"hip_{side}", AHEAD, sign * half), f"ankle_{side}", AHEAD, -sign * half)
    rise = subject.joints.at("ankle_left")[:, 1] - subject.joints.at("ankle_left")[0, 1]
    hop = 4 * np.sin(np.pi * share).clip(0) ** 0.5 * (degrees > 3)
    return e.shifted(subject, UP, hop - rise * subject.mesh.to_cm)


def _moonwalk(subject: Subject, percent: float) -> Subject:
    return _overstriding(subject, -percent)


def _both(joint: str, move: Callable[[Character, str], np.ndarray]) -> Callable[[Character, float], Character]:
    return lambda body, cm: e.with_joints_moved(body, {f"{joint}_{side}": cm * move(body, side) for side in SIDES})


def _along(joint: str, other: str) -> Callable[[Character, str], np.ndarray]:
    return lambda body, side: e.toward(body, f"{joint}_{side}", f"{other}_{side}")


def _button(body: Character, percent: float) -> Character:
    mesh = mesh_of(body)
    near = mesh.points[np.linalg.norm(mesh.points - mesh.joint_at("chest") - AHEAD, axis=1).argmin()]
    return e.with_button(body, near, ("chest", "wrist_left"), percent)


def _speck(body: Character, cm: float) -> Character:
    under = mesh_of(body).joint_at("ankle_left") * (1, 0, 1) + UP * (2 - cm) / mesh_of(body).to_cm
    return e.with_button(body, under, ("knee_left", "ankle_left"), 0 if cm > 1 else 100)


def _turning(
    joint: str, axis: np.ndarray, curve: Callable[[Subject], np.ndarray]
) -> Callable[[Subject, float], Subject]:
    return lambda subject, degrees: e.turned(subject, joint, axis, degrees * curve(subject))


def _shifting(way: np.ndarray, curve: Callable[[Subject], np.ndarray]) -> Callable[[Subject, float], Subject]:
    return lambda subject, cm: e.shifted(subject, way, cm * curve(subject))


def _rebinding(joint: str, *limbs: str) -> Callable[[Character, float], Character]:
    return lambda body, percent: e.rebound(body, limbs, joint, percent)


def _always(subject: Subject) -> np.ndarray:
    return np.ones(subject.clip.frame_count)


def _from_the_middle(subject: Subject) -> np.ndarray:
    return (e.ramp(subject) > 0.4) * np.clip((0.95 - e.ramp(subject)) / 0.4, 0, 1)


def _shaking(subject: Subject) -> np.ndarray:
    return (-1.0) ** np.arange(subject.clip.frame_count) * e.swell(subject)


def _mid_hold(subject: Subject) -> np.ndarray:
    return e.swell(subject, 0.375, 0.12)


def _too_fast(subject: Subject, percent: float) -> Subject:
    """A robot's motion, played so that its fastest hinge has that share of its motor's speed."""
    robot, clip = subject.character.robot, subject.clip
    steps = np.abs(np.diff(hinge_angles(clip.skeleton, robot, clip.rotations), axis=0))
    return replace(
        Subject.playing(subject.character, replace(clip, fps=percent / 100 / (steps / robot.speeds).max())),
        unseen_support=True,
    )


_OVERLAP = "body jams bending"
KINDS = (
    Kind("feet dragged", "sliding", (0.3, 3, 10), (SQUAT, RAISE), _shifting(LEFT, e.swell)),
    Kind("travel past the stride", "sliding", (0.3, 8, 30), (WALK, RUN), _overstriding),
    Kind("travel against the stride", "sliding gait", (0.3, 100, 200), (WALK, RUN), _moonwalk),
    Kind("feet dragged on a box", "sliding", (0.4, 4, 12), (SQUAT, IDLE), _on_a_box),
    Kind("sunk in the floor", "floor", (0.2, 2, 6), (SQUAT, WALK), _shifting(-UP, _always)),
    Kind("sunk for one frame", "floor", (0.2, 3, 8), (SQUAT, WALK), _shifting(-UP, e.one_frame)),
    Kind("wading through a kerb", "props", (0.3, 5, 12), (WALK,), _kerb),
    Kind("a plank in the back", "props", (0.3, 4, 9), (IDLE, RAISE), _plank_through),
    Kind("a rod in the back", "props", (0.3, 4, 9), (IDLE, RAISE), _rod_through),
    Kind("hovering", "floating", (0.4, 4, 15), (WALK, IDLE), _shifting(UP, _always)),
    Kind("a floor that drifts", "floating", (0.8, 10, 30), (WALK, IDLE), _shifting(UP, e.ramp)),
    Kind("a leap that hangs", "floating", (0.4, 1.1, 2), (IDLE,), _leap),
    Kind("leaning on nothing", "balance", (1, 25, 45), (IDLE,), e.toppled),
    Kind("an elbow's glitch", "pops", (3, 25, 70), (WALK, RAISE), _turning("elbow_left", LEFT, e.one_frame)),
    Kind("a knee's glitch", "pops", (1, 25, 60), (WALK, RUN), _turning("knee_left", LEFT, e.one_frame)),
    Kind("a wrist that snaps", "pops", (5, 35, 80), (WALK, SQUAT), _turning("wrist_right", AHEAD, _from_the_middle)),
    Kind("a head that snaps", "pops", (4, 30, 70), (IDLE, RAISE), _turning("head", UP, _from_the_middle)),
    Kind("a shaking arm", "pops", (0.5, 8, 20), (WALK, RAISE), _turning("shoulder_right", LEFT, _shaking)),
    Kind("a body that jumps", "pops", (0.4, 8, 25), (RUN, SQUAT), _shifting(UP, e.one_frame)),
    Kind("a cycle that does not close", "wrap", (0.02, 8, 25), (WALK, IDLE), _turning("shoulder_left", AHEAD, e.ramp)),
    Kind("a knee bent backward", "gait", (2, 45, 70), (IDLE, RAISE), _turning("knee_left", -LEFT, _always)),
    Kind("another elbow than written", "bending", (6, 40, 80), (RAISE,), _turning("elbow_left", -LEFT, e.swell)),
    Kind("another back than written", "bending", (5, 35, 60), (RAISE,), _turning("spine", LEFT, e.swell)),
    Kind(
        "an arm that stops short", "jams bending", (4, 25, 50), (RAISE, SQUAT), _turning("shoulder_left", LEFT, e.swell)
    ),
    Kind("an arm in the trunk", _OVERLAP, (1, 25, 40), (IDLE, WALK), _turning("shoulder_left", -AHEAD, _always)),
    Kind("a leg in the other", "body", (0.4, 18, 23), (IDLE, RAISE), _turning("hip_left", -AHEAD, _always)),
    Kind("a locked foot lifts", "locks", (3, 22, 40), (RAISE, CURL), _foot_up),
    Kind("locked feet step", "locks", (0.4, 16, 35), (RAISE, CURL), _foot_steps),
    Kind(
        "a locked hand lifts",
        "locks",
        (0.4, 10, 25),
        (PLANK,),
        _turning("shoulder_left", AHEAD, lambda s: 2 * _mid_hold(s)),
    ),
    Kind("a touch that misses", "contacts", (0.4, 15, 30), (REACH,), _turning("shoulder_left", AHEAD, _always)),
    Kind("a touch that lets go", "contacts", (0.4, 15, 30), (REACH,), _turning("shoulder_left", AHEAD, _mid_hold)),
    Kind("a shin on the other thigh", "skin", (1, 40, 100), (WALK, RUN), in_body=_rebinding("hip_right", "shin_left")),
    Kind("a hand on the pelvis", "skin", (1, 30, 100), (RAISE, RUN), in_body=_rebinding("pelvis", "hand_left")),
    Kind(
        "a stiff elbow",
        "skin",
        (3, 60, 100),
        (CURL, RUN),
        in_body=_rebinding("shoulder_left", "forearm_left", "hand_left"),
    ),
    Kind("a stiff knee", "skin", (2, 60, 100), (SQUAT, RUN), in_body=_rebinding("hip_left", "shin_left", "foot_left")),
    Kind("a stiff neck", "skin", (5, 80, 100), (CURL,), in_body=_rebinding("chest", "head")),
    Kind(
        "a stray vertex",
        "skin",
        (1, 40, 100),
        (RAISE, RUN),
        in_body=lambda b, p: e.with_stray_vertex(b, "knee_left", "wrist_left", p),
    ),
    Kind("a button on the wrong bone", "skin", (1, 60, 100), (RAISE, RUN), in_body=_button),
    Kind(
        "elbows too near the wrists",
        "skeleton",
        (1.5, 10, 14),
        (CURL,),
        in_body=_both("elbow", _along("elbow", "wrist")),
    ),
    Kind("knees too near the hips", "skeleton", (2, 14, 20), (SQUAT,), in_body=_both("knee", _along("knee", "hip"))),
    Kind("knees outside the legs", "skeleton", (1, 12, 18), (SQUAT,), in_body=_both("knee", lambda *_: AHEAD)),
    Kind(
        "one knee lower",
        "skeleton",
        (1, 7, 12),
        (SQUAT,),
        in_body=lambda b, cm: e.with_joints_moved(b, {"knee_left": -cm * UP}),
    ),
    Kind(
        "shoulders down the arms",
        "skeleton",
        (1, 12, 17),
        (RAISE,),
        in_body=_both("shoulder", _along("shoulder", "elbow")),
    ),
    Kind("hips down the thighs", "skeleton", (2, 17, 24), (SQUAT,), in_body=_both("hip", _along("hip", "knee"))),
    Kind("ankles in the toes", "skeleton", (1, 9, 13), (WALK,), in_body=_both("ankle", lambda *_: AHEAD)),
    Kind("a speck under a sole", "skeleton", (0.2, 5, 20), (SQUAT,), in_body=_speck),
)
ROBOT_KINDS = (Kind("a motor past its speed", "pops", (90, 130, 300), (WALK, RUN), _too_fast),)
