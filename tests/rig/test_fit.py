"""Fitting the whole skeleton: rival evidence, confidences, uneven stances, leaning scans and scenery."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import posewright as pw
from posewright.core import humanoid, rotations
from posewright.core.errors import PosewrightError
from posewright.formats.gltf.build import add_part
from posewright.formats.gltf.document import Document
from posewright.formats.model import read_model
from posewright.rig.bare import rig_bare
from posewright.rig.landmarks.fit import hypotheses
from posewright.rig.landmarks.prior import LANDMARKS
from posewright.rig.landmarks.votes import PLACES, Evidence
from posewright.rig.mesh.regions import Region, Regions, parse_regions
from tests.rig import figures
from tests.rig.figures import Figure, bare_part, misses, tube
from training.rigging.bodies import figure as generated
from training.rigging.bodies import specimen
from training.rigging.split import DEVELOPMENT

SHOULDERS = [LANDMARKS.index(f"shoulder_{side}") for side in humanoid.SIDES]
doll = cache(figures.doll)


def exact_evidence():
    truth = np.array([generated(1001).joints[name] for name in LANDMARKS])
    shares = np.tile(np.eye(PLACES)[0], (len(truth), 1))
    return truth, Evidence(np.repeat(truth[:, None], PLACES, 1), np.full((len(truth), PLACES, 3), 0.008), shares)


def test_a_false_armpit_with_most_of_the_votes_loses_to_the_one_that_suits_the_skeleton():
    truth, evidence = exact_evidence()
    evidence.places[SHOULDERS, 0] = 0.3 * truth[SHOULDERS] + 0.7 * truth[np.add(SHOULDERS, 1)]
    evidence.shares[SHOULDERS, :2] = 0.6, 0.4
    best, *rivals = hypotheses(evidence)
    assert np.abs(best.places - truth).max() < 0.01
    assert np.linalg.norm(rivals[0].places - truth, axis=1)[SHOULDERS].min() > 0.03


def test_a_hidden_elbow_is_placed_by_the_other_arm_and_is_less_sure():
    truth, evidence = exact_evidence()
    elbow = LANDMARKS.index("elbow_left")
    evidence.places[elbow] += 0.4 * (truth[elbow + 1] - truth[elbow])
    evidence.spreads[elbow] = 0.04
    best = hypotheses(evidence)[0]
    assert np.linalg.norm(best.places[elbow] - truth[elbow]) < 0.015
    assert best.confidence("elbow_left") < 0.5 < 0.9 < best.confidence("elbow_right")


@pytest.mark.parametrize("trait", ["obese", "giant head", "padded coat", "stride stance", "leaning", "base", "specks"])
def test_a_generated_body_of_each_hard_kind_has_no_joint_far_off(trait):
    hiding = {"skirt", "long coat"}
    body = next(body for body in map(specimen, DEVELOPMENT) if trait in body.traits and not body.traits & hiding)
    assert misses(body, rig_bare(body.parts, trait)).max() < 5


def test_knees_under_a_robe_are_less_sure_than_bare_ones():
    figure = figures.sculpted()
    bare, robed = (
        {joint.name: joint.confidence for joint in rig_bare(each.parts, "body").findings.joints}
        for each in (figure, figure.wearing(figures.robe(figure, 0.01)))
    )
    assert robed["knee_left"] < bare["knee_left"] - 0.05
    assert min(bare["knee_left"], robed["wrist_left"]) > 0.85


@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 0, 1), (-0.6, 0, 0.8)])
def test_a_leaning_body_is_stood_on_its_soles(axis):
    lean = Rotation.from_rotvec(9 * np.array(axis), degrees=True)
    up = rig_bare(doll().moved(lean).parts, "leaning").similarity.rotation[1]
    assert np.degrees(np.arccos(min(up @ lean.apply([0, 1, 0]), 1))) < 1


def test_a_body_that_stoops_on_flat_soles_is_left_as_it_stands():
    parts = [replace(p, positions=p.positions + np.outer(p.positions[:, 1], [0, 0, 0.13])) for p in doll().parts]
    assert rig_bare(parts, "stooping").similarity.rotation[1] == pytest.approx([0, 1, 0])


SCENERY = {
    "disc": lambda: [tube("x", (0, -0.05, 0.05), (0, 0.004, 0.05), [0.4], 24, 2)],
    "pedestal in tiers": lambda: [tube("x", (0, y - 0.2, 0), (0, y, 0), [0.3 - y], 4, 2) for y in (0, -0.2)],
    "floor": lambda: [bare_part("x", [[-9, 0, -9], [-9, 0, 9], [9, 0, 9], [9, 0, -9]], [[0, 1, 2], [0, 2, 3]])],
    "speck": lambda: [tube("x", (0, -0.08, 0), (0, -0.06, 0), [0.01], 4, 2)],
}


@pytest.mark.parametrize("name", SCENERY)
def test_scenery_is_left_out_with_a_note_and_the_body_stands_on_its_soles(name):
    rigging = rig_bare(doll().wearing(*SCENERY[name]()).parts, name)
    parts = rigging.character.parts
    assert [part.name for part in parts] == [part.name for part in doll().parts]
    assert (min(p.positions[:, 1].min() for p in parts), max(p.positions[:, 1].max() for p in parts)) == pytest.approx(
        (0, 1.78)
    )
    assert "in x, was left out" in rigging.findings.left_out[0]


def test_a_base_of_one_piece_with_the_feet_is_cut_off():
    base = tube("", (0, -0.06, 0), (0, 0, 0), [0.4], 24, 2)
    figure = doll().wearing(base).merged()
    (mesh,) = figure.parts
    soles = [np.linalg.norm(mesh.positions - [x, 0, 0.06], axis=1).argmin() for x in (0.09, -0.09)]
    webs = [[sole, len(mesh.positions) - 1, len(mesh.positions) - 3] for sole in soles]
    rigging = rig_bare([replace(mesh, faces=np.r_[mesh.faces, webs])], "fused")
    assert np.abs(rigging.character.parts[0].positions[:, 2]).max() < 0.25
    assert misses(figure, rigging).max() < 5


def test_scenery_keeps_its_piece_number_and_a_rigid_region_keeps_it_in_the_body():
    parts = Figure([*SCENERY["speck"](), *doll().parts], {}, 0).merged().parts
    first = rig_bare(parts, "merged")
    assert min(min(region.pieces) for region in first.regions.regions) == 1
    assert min(min(region.pieces, default=0) for region in first.own_regions) == 0
    assert rig_bare(parts, "merged", parse_regions(first.regions_text())).regions == first.regions
    kept = rig_bare(parts, "merged", Regions((Region("mesh", ("pelvis",), (0,), True),)))
    assert len(kept.character.parts[0].positions) == len(parts[0].positions) and not kept.findings.left_out


@pytest.mark.parametrize("merged", [False, True])
def test_an_export_lacks_the_scenery_and_may_not_replace_the_file_that_has_it(tmp_path, validate_glb, merged):
    figure = doll().wearing(*SCENERY["disc"]())
    document = Document()
    for part in (figure.merged() if merged else figure).parts:
        add_part(document, part)
    (source := tmp_path / "figurine.glb").write_bytes(document.to_glb())
    rig = pw.rig_mesh(source)
    rig.save(tmp_path / "rigged.glb")
    assert validate_glb((tmp_path / "rigged.glb").read_bytes()) == []
    written = read_model(tmp_path / "rigged.glb").parts
    assert sum(len(part.faces) for part in written) == sum(len(part.faces) for part in doll().parts)
    rig.save_report(tmp_path / "rig.json")
    report = json.loads((tmp_path / "rig.json").read_text())
    assert "a base under the feet" in report["left_out"][0] and 0 < report["joints"][0]["confidence"] <= 1
    with pytest.raises(PosewrightError, match="figurine"):
        pw.animate("example:squat", source).save(source)


def test_each_bone_points_at_its_child():
    skeleton = rig_bare(doll().parts, "doll").character.skeleton
    places, facings = skeleton.world()
    for child in (
        "spine",
        "neck",
        "head",
        "shoulder_left",
        "elbow_left",
        "wrist_right",
        "knee_left",
        "ankle_right",
        "toe_left",
    ):
        bone = skeleton.parents[skeleton.names.index(child)]
        way = places[skeleton.names.index(child)] - places[bone]
        assert rotations.rotate(facings[bone], np.array([0.0, 1, 0])) == pytest.approx(
            way / np.linalg.norm(way), abs=1e-6
        )


def test_a_heel_that_is_raised_in_mid_step_is_put_down_in_the_stance():
    ball, raised = np.array([0, 0, 0.19]), Rotation.from_rotvec([20, 0, 0], degrees=True)
    parts = [
        replace(p, positions=ball + raised.apply(p.positions - ball)) if p.name == "Foot_left" else p
        for p in doll().parts
    ]
    character = rig_bare(parts, "stepping").character
    standing = character.skeleton.skinning_matrices(character.skeleton.offsets, character.stance)
    left, right = (part.posed(standing) for part in character.parts if part.name.startswith("Foot"))
    assert np.ptp(left[:, 1]) == pytest.approx(np.ptp(right[:, 1]), abs=0.02)
