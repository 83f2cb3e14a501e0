"""Small scenes, and what is measured on the frames that they give."""

import numpy as np

import posewright as pw
from posewright.scene.documents import Cube, Scene, Transform, read_document
from posewright.scene.documents.scene import CharacterStart, Dimensions
from posewright.sources.documents import document_file

AHEAD, BACK, LEFT = (0, -1), (0, 1), (1, 0)  # For an unturned SOMA character
GYM = document_file("example:gym", Scene)


def scene_of(*cubes, instances=(), start=(0.0, 0.0, 0.0)):
    return Scene(
        rig="soma", character_start=CharacterStart(1, Transform(start)), smart_primitives=instances, solid_cubes=cubes
    )


def cube(place, sizes, key=2):
    return Cube(key, "Cube", transform=Transform(place), dimensions=Dimensions(*sizes))


def gym_item(name, before, **options):
    """A runtime with one of the gym's instances and its cubes, and the character some metres short of it."""
    gym = read_document(GYM, Scene)
    instance = next(each for each in gym.smart_primitives if each.name == name)
    cubes = [each for each in gym.solid_cubes if each.parent_id == instance.id]
    x, y, _ = instance.transform.translation
    return pw.Runtime(scene_of(*cubes, instances=(instance,), start=(x, y + before, 0.0)), folder=GYM.parent, **options)


def drive(runtime, seconds, move=(0, 0), **pressed):
    return [runtime.step(move, **pressed) for _ in range(round(30 * seconds))]


def path_of(frames):
    """(frames,): the root's x + iy in the scene."""
    return np.array([complex(*frame.position[:2]) for frame in frames])


def told(frames, kind=None):
    return [(event.event, event.name) for frame in frames for event in frame.events if kind in (None, event.event)]


def worst(motion, gate):
    verdict = next(each for each in motion.report.verdicts if each.gate == gate)
    return max((reading.amount for reading in verdict.readings), default=0.0)
