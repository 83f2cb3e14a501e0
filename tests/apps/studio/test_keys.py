"""A result's key changes with the content of each file that it is made from, and with nothing else."""

import json
import os

import pytest

from posewright.scene.documents import document_data, encode_document, new_primitive, new_scene
from posewright.scene.documents.primitive_edits import add_component
from posewright.sources.examples import example_text
from tests.apps.studio.packets import answer

WITH_CLIP = example_text("squat").replace("rig humanoid", 'rig humanoid\n  clip "take"')
PRIMITIVE = add_component(new_primitive(), 1, "target_pose", clip="take.bvh")
INSTANCE = {"id": 2, "name": "Leap", "reference": "kit/leap.smart_primitive.json"}
FILES = {
    "kit/hero.obj": "mtllib hero.mtl\r\nv 0 0 0\r\n",
    "kit/hero.mtl": "newmtl skin\n  map_Kd maps\\my skin.png\n",
    "kit/maps/my skin.png": "pixels",
    "kit/hero.regions.toml": 'version = 1\nup = "+Y"',
    "kit/scan.gltf": json.dumps({"buffers": [{"uri": "scan%20data.bin"}], "images": [{"uri": "maps/my skin.png"}]}),
    "kit/scan data.bin": "bytes",
    "kit/take.bvh": "HIERARCHY",
    "kit/drill.posecode": WITH_CLIP,
    "kit/leap.smart_primitive.json": encode_document(PRIMITIVE).decode(),
}


@pytest.mark.parametrize(
    ("inputs", "read"),
    [
        ({"mesh": "kit/hero.obj"}, {"hero.obj", "hero.mtl", "my skin.png"}),
        ({"who": {"name": "kit/hero.obj"}}, {"hero.obj", "hero.mtl", "my skin.png", "hero.regions.toml"}),
        ({"what": {"name": "kit/scan.gltf#Run"}}, {"scan.gltf", "scan data.bin", "my skin.png"}),
        ({"what": {"name": "kit/drill.posecode"}}, {"drill.posecode", "take.bvh"}),
        ({"what": {"name": "kit/new.posecode", "text": WITH_CLIP}}, {"take.bvh"}),
        ({"primitive": {"data": document_data(PRIMITIVE), "home": "kit"}}, {"take.bvh"}),
        (
            {"scene": {"data": document_data(new_scene()) | {"smart_primitives": [INSTANCE]}}},
            {"leap.smart_primitive.json", "take.bvh"},
        ),
    ],
)
def test_a_key_follows_the_content_of_exactly_the_files_that_are_read(api, studio, inputs, read):
    (studio.folder / "kit/maps").mkdir(parents=True)
    for name, text in FILES.items():
        (studio.folder / name).write_bytes(text.encode())
    first, noticed = answer(api.post("/key", json=inputs)), set()
    for name, text in FILES.items():
        file = studio.folder / name
        before = file.stat()
        file.write_bytes(text.replace("Y", "Z").encode() if "Y" in text else text[:-1].encode() + b"#")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # As `cp -p` leaves it, at the same size
        if answer(api.post("/key", json=inputs)) != first:
            noticed.add(file.name)
        file.write_bytes(text.encode())
    assert noticed == read
    assert answer(api.post("/key", json=inputs)) == first
