"""The frame solver, on bodies that are nothing like a human's."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from posewright.core.props import Block, Prop, Terrain
from posewright.solve.body.articulated import ArticulatedBody
from posewright.solve.body.kinematic_tree import tree_of_hinges
from posewright.solve.body.skin import points_of
from posewright.solve.body.skin_samples import rigid_probes
from posewright.solve.environment import Environment
from posewright.solve.ik.residuals import CENTRE_OF_MASS
from posewright.solve.ik.solver import FrameSolver
from posewright.solve.ik.tasks import TASK

UP = (0, 1, 0)


def creature(limbs, length, seed=0, floating=True, limit=1.5):
    """A hub 3 m up with limbs in a star. Each link has from no hinge to four, about any axes."""
    random = np.random.default_rng(seed)
    parents, stance = [-1], [np.array([0.0, 3, 0])]
    for angle in np.arange(limbs) * 2 * np.pi / limbs:
        for link in range(length):
            parents.append(len(parents) - 1 if link else 0)
            stance.append(stance[parents[-1]] + 0.15 * np.array([np.cos(angle), random.uniform(-1, 1), np.sin(angle)]))
    axes = [random.normal(size=((3, 1, 0, 2, 4)[link % 5], 3)) for link in range(len(parents))]
    upper = np.r_[[np.inf if floating else 0] * 6, np.full(sum(map(len, axes)) - 3, limit)]
    masses = random.uniform(1, 2, len(parents))
    return ArticulatedBody(
        tree=tree_of_hinges(np.array(parents), np.array(stance), axes),
        lower=-upper,
        upper=upper,
        masses=masses / masses.sum(),
        mass_centres=random.uniform(-0.05, 0.05, (len(parents), 3)),
    )


def placed_by_scipy(body, pose):
    """Places (links, 3) and rotations (links, 3, 3), by none of the solver's code."""
    links, hinges = body.tree.links, body.tree.hinges
    own = Rotation.from_rotvec(hinges["axis"] * pose[hinges["channel"], None]).as_matrix()
    places, turns = [], []
    for parent, offset, first, end in links[["parent", "offset", "first", "end"]]:
        places.append(places[parent] + turns[parent] @ offset if places else pose[:3])
        turns.append(np.linalg.multi_dot([turns[parent] if turns else np.eye(3), np.eye(3), *own[first:end]]))
    return np.array(places), np.array(turns)


def centre_of_mass(body, pose):
    places, turns = placed_by_scipy(body, pose)
    return body.masses @ (places + np.einsum("lij,lj->li", turns, body.mass_centres))


def rest(body):
    return np.r_[body.tree.stance[0], np.zeros(len(body.lower) - 3)]


def tasks_at(links, targets, weight=100.0):
    tasks = np.zeros(len(links), TASK)
    tasks["link"], tasks["anchor"], tasks["target"], tasks["normal"] = links, -1, targets, UP
    tasks["along"] = tasks["across"] = weight
    return tasks


def solved(body, tasks, environment=None, reference=None):
    reference = rest(body) if reference is None else reference
    solver, margins = FrameSolver(body, environment or Environment()), np.zeros((2, len(body.tree.links)))
    return solver.key(reference, reference, np.full(len(reference), 0.1), tasks, margins)


@pytest.mark.parametrize(("limbs", "length", "floating"), [(1, 6, False), (4, 4, True), (8, 9, True), (1, 70, False)])
def test_the_tips_of_any_tree_reach_their_targets_within_the_ranges(limbs, length, floating):
    body = creature(limbs, length, floating=floating, limit=0.5)
    goal = rest(body) + np.random.default_rng(1).uniform(-0.3, 0.3, len(body.lower)) * (body.upper > 0)
    tips = length * np.arange(1, limbs + 1)
    targets = placed_by_scipy(body, goal)[0][tips]
    pose = solved(body, tasks_at(tips, targets))
    assert limbs * length < 70 or len(body.tree.hinges) > 128
    assert placed_by_scipy(body, pose)[0][tips] == pytest.approx(targets, abs=1e-3)
    assert (np.abs(pose - rest(body)) <= body.upper + 1e-9).all()


def test_limbs_that_hold_each_other_and_the_centre_of_mass_find_the_optimum_that_scipy_finds():
    body = creature(3, 3, limit=0.4)
    target = centre_of_mass(body, rest(body)) + np.array([0.1, -0.05, 0.1])
    tasks = tasks_at([3, 9, CENTRE_OF_MASS, 6], [(0, 0, 0), body.tree.stance[9], target, (0.2, 0, 0)], weight=1.0)
    tasks["anchor"][[0, 3]] = 6, 8

    def errors(pose):
        places, turns = placed_by_scipy(body, pose)
        held = places[3] - places[6], places[9] - body.tree.stance[9], places[6] - places[8] - turns[8] @ [0.2, 0, 0]
        return np.r_[*held, centre_of_mass(body, pose) - target, np.sqrt(0.1) * (pose - rest(body))]

    best, pose = least_squares(errors, rest(body), bounds=(body.lower, body.upper)), solved(body, tasks)
    assert best.active_mask.any()
    assert errors(pose) @ errors(pose) / 2 == pytest.approx(best.cost, rel=1e-3)


def test_the_centre_of_mass_moves_over_a_place_while_the_feet_stay():
    body, feet = creature(8, 9), 9 * np.arange(1, 9)
    target = centre_of_mass(body, rest(body)) + np.array([0.03, 5, -0.02])
    tasks = tasks_at([*feet, CENTRE_OF_MASS], [*body.tree.stance[feet], target])
    tasks["across"][-1] = 0
    pose = solved(body, tasks)
    assert centre_of_mass(body, pose)[::2] == pytest.approx(target[::2], abs=1e-3)
    assert placed_by_scipy(body, pose)[0][feet] == pytest.approx(body.tree.stance[feet], abs=1e-3)


def test_each_hinge_keeps_to_its_own_speed_when_a_target_jumps():
    body = creature(1, 8, floating=False)
    body, frames = replace(body, speeds=np.linspace(0.3, 1.0, len(body.lower))), 60
    target = placed_by_scipy(body, rest(body) + 0.4 * (body.upper > 0))[0][8]
    references, history = np.tile(rest(body), (frames, 1)), np.outer([1, 0, 0], rest(body))
    tasks, margins = np.tile(tasks_at([8], [target]), (frames, 1)), np.zeros((2, frames, 9))
    poses = FrameSolver(body).frames(references, np.full(len(body.lower), 0.1), tasks, margins, history, 0.0, fps=30)
    shares = 30 * np.abs(np.diff(poses, axis=0, prepend=references[:1])) / body.speeds
    assert shares.max() == pytest.approx(1, abs=1e-9)
    assert placed_by_scipy(body, poses[-1])[0][8] == pytest.approx(target, abs=1e-3)


def test_a_task_pulls_no_harder_than_its_force():
    body, tasks = creature(1, 1), tasks_at([0], [(10, 3, 0)])
    tasks["force"] = 0.05
    assert solved(body, tasks)[0] == pytest.approx(0.05 / 0.1, abs=1e-3)


@pytest.mark.parametrize("shape", ["box", "mesh"])
def test_a_snake_that_is_asked_into_a_ramp_lies_on_it(shape):
    body, turn = creature(1, 12), Rotation.from_euler("zy", [20, 30], degrees=True)
    corners = 0.03 * np.r_[np.eye(3), -np.eye(3)]
    probes, patches = rigid_probes(np.tile(corners, (13, 1)), np.arange(13).repeat(6))
    body, normal = replace(body, probes=probes, patches=patches), turn.apply(UP)
    level = (points_of(probes, body.tree.place(rest(body)[None])[0]) @ normal).min() + (0.3 if shape == "box" else 0.04)
    top = turn.apply([(-9, level, -9), (-9, level, 9), (9, level, 9), (9, level, -9)])
    box = Prop("ramp", (Block((-9, -9, -9), (9, level, 9)),), turn=tuple(turn.as_quat()))
    ramp = box if shape == "box" else Prop("ramp", terrain=Terrain(top, np.array([(0, 1, 2), (0, 2, 3)])))
    places, turns = placed_by_scipy(body, solved(body, np.zeros(0, TASK), Environment([ramp])))
    heights = (places[:, None] + corners @ turns.swapaxes(1, 2)) @ normal
    assert heights.min() == pytest.approx(level, abs=1e-3)


def test_a_tree_whose_child_comes_before_its_parent_is_refused():
    with pytest.raises(ValueError, match="after its parent"):
        tree_of_hinges(np.array([-1, 2, 0]), np.zeros((3, 3)), [np.eye(3)] * 3)
