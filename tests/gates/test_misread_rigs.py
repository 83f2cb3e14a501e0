"""The ways in which a file's rig could be misread, planted in a sound one. The gates must name each."""

from dataclasses import replace

import numpy as np
import pytest

import posewright as pw
from posewright.rig.skeleton.bone_tree import below
from tests.formats.samples import under
from tests.gates.test_cases import failure
from tests.rig.skeletons import bent


@pytest.fixture(scope="module")
def sound(shared):
    return pw.load_character(shared / "characters/rigged/kenney.glb")


def rebound(body, which, joint):
    moved = np.where(which, body.bones[joint], np.arange(len(which)))
    return replace(body, parts=tuple(replace(part, bones=moved[part.bones]) for part in body.parts))


def outfit_left_behind(body):
    still = rebound(body, below(body.skeleton, body.bones["clavicle_left"]), "spine")
    return replace(body, parts=(*body.parts, *(replace(part, name="outfit") for part in still.parts)))


def upper_arm_on_the_clavicle(body):
    return rebound(body, np.arange(len(body.stance)) == body.bones["shoulder_left"], "clavicle_left")


def finger_for_a_wrist(body):
    return replace(body, bones={**body.bones, "wrist_left": body.bones["index3_left"]})


def chest_for_a_spine(body):
    return replace(body, bones={**body.bones, "spine": body.bones["chest"]})


def foot_mid_stride(body):
    posed = bent(replace(body.skeleton, rotations=body.stance), body.bones["ankle_left"], (1.1, 0, 0))
    return replace(body, stance=posed.rotations)


def stretched_armature(body):
    model = replace(body.origin.model, source=under(body.origin.model.source.copy(), scale=[1.25, 1, 0.8]))
    return replace(body, origin=replace(body.origin, model=model))


@pytest.mark.parametrize(
    ("plant", "gate", "words"),
    [
        (outfit_left_behind, "skin", "round forearm_left follows trunk"),
        (upper_arm_on_the_clavicle, "skin", "nothing bends at shoulder_left"),
        (finger_for_a_wrist, "skeleton", "forearm is ...% of the upper arm"),
        (chest_for_a_spine, "skeleton", "nothing bends at the waist"),
        (foot_mid_stride, "skeleton", "two feet lie differently"),
        (stretched_armature, "skeleton", "holder is scaled 5.% more along one axis"),
    ],
)
def test_a_misread_rig_fails(sound, plant, gate, words):
    failure(pw.animate("gait:walk", plant(sound), fps=10).report, gate, words)
