"""Small characters to open in the studio, and what a user does in its Character workspace."""

import io
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import posewright as pw
from posewright.core import rotations
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.build import add_part
from posewright.formats.gltf.document import Document
from tests.apps.studio.using import button, choose, exported, go_to
from tests.formats.samples import unpack
from tests.posecode.documents import document
from tests.rig.figures import doll

NOD = document("neck: flex 20", "ground-lock: feet", heading='step "Nod" 0.2s settle:')


def bare_glb(scale=1.0):
    built = Document()
    for part in doll().parts:
        add_part(built, replace(part, positions=scale * part.positions))
    return built.to_glb()


@cache
def rigged_glb():
    """With Mixamo's names. In its Skate the feet slide and an arm goes through the trunk; its Run is on the spot."""
    with TemporaryDirectory() as folder:
        (mesh := Path(folder, "bare.glb")).write_bytes(bare_glb())
        body = pw.load_character(mesh, bone_names="mixamo")
    nod, run = pw.animate(NOD, body).clip, pw.animate("gait:run", body, in_place=True, name="Run").clip
    offsets, turns = nod.offsets.copy(), nod.rotations.copy()
    turns[:, body.bones["shoulder_left"]] = rotations.about((0, 0, 1), -2.2)
    offsets[:, 0, 0] += 0.08 * np.sin(np.linspace(0, np.pi, nod.frame_count))
    return encode_glb(body, [replace(nod, name="Skate", offsets=offsets, rotations=turns, markers=()), run])


def obj_files(colour="red"):
    """An OBJ, its MTL, and the texture that the MTL looks for in a folder."""
    lines, count = ["mtllib doll.mtl", "vt 0.5 0.5", "usemtl skin"], 1
    for part in doll().parts:
        lines += [f"o {part.name}", *("v {:.4f} {:.4f} {:.4f}".format(*point) for point in part.positions)]
        lines += ["f {}/1 {}/1 {}/1".format(*face + count) for face in part.faces]
        count += len(part.positions)
    Image.new("RGB", (2, 2), colour).save(texture := io.BytesIO(), "PNG")
    material = b"newmtl skin\nmap_Kd maps/skin.png\n"
    return {"doll.obj": "\n".join(lines).encode(), "doll.mtl": material, "maps/skin.png": texture.getvalue()}


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return [folder / name for name in files]


def bones_of(glb):
    written = unpack(glb).json
    return [written["nodes"][node]["name"] for node in written["skins"][0]["joints"]]


def open_mesh(page, name):
    go_to(page, "Character")
    choose(page, "File", "Open a mesh…")
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def settled(page):
    """Wait until the rig and its motion are shown."""
    expect(button(page, "Animate it")).to_be_enabled()
    expect(page.locator(".viewport .banner.busy")).to_be_hidden()


def exported_rig(page):
    choose(page, "Export", "Export the rig…")
    return exported(page, "Rigged character")[1]


def exported_motion(page, title="glTF"):
    choose(page, "Export", "Export the motion…")
    return exported(page, title)[1]
