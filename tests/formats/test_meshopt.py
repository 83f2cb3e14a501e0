import json
import subprocess

import numpy as np
import pytest
from scipy.spatial import KDTree

from posewright.core.errors import PosewrightError
from posewright.formats.glb import encode_glb
from posewright.formats.model import read_model
from tests.formats.samples import character_of, save, unpack

DECODE = """
import { readFileSync } from "node:fs";
import { MeshoptDecoder } from "./web/node_modules/three/examples/jsm/libs/meshopt_decoder.module.js";
await MeshoptDecoder.ready;
const decoded = JSON.parse(readFileSync(0, "utf8")).map(({ count, byteStride, mode, filter, data }) => {
  const rows = new Uint8Array(count * byteStride);
  MeshoptDecoder.decodeGltfBuffer(rows, count, byteStride, Buffer.from(data, "hex"), mode, filter);
  return Buffer.from(rows).toString("hex");
});
console.log(JSON.stringify(decoded));
"""


@pytest.fixture
def packed(shared):
    return shared / "cases/characters/kenney-meshopt.glb"


def packings(document):
    views = enumerate(document.all("bufferViews"))
    return {index: view["extensions"]["EXT_meshopt_compression"] for index, view in views if "extensions" in view}


def test_each_view_decodes_as_meshoptimizers_own_decoder_has_it(packed, node_with_three, pytestconfig):
    document = unpack(packed.read_bytes())
    asked = [
        each | {"data": document.binary[each.get("byteOffset", 0) :][: each["byteLength"]].hex()}
        for each in packings(document).values()
    ]
    command = [node_with_three, "--input-type=module", "-e", DECODE]
    done = subprocess.run(command, input=json.dumps(asked).encode(), capture_output=True, cwd=pytestconfig.rootpath)
    ours = read_model(packed).source
    assert asked
    for (index, packing), theirs in zip(packings(document).items(), json.loads(done.stdout), strict=True):
        one, other = (np.frombuffer(each, np.int8) for each in (ours.view(index), bytes.fromhex(theirs)))
        assert np.abs(one - other).max() <= ("filter" in packing)  # The specification lets a filter round either way.


def test_it_is_written_back_plain_with_its_twins_shape(packed, shared, validate_glb, played):
    written = encode_glb(character_of(read_model(packed), own_rig=True))
    assert validate_glb(written) == [] and b"meshopt" not in written
    twin = np.concatenate([part.positions for part in read_model(shared / "characters/rigged/kenney.glb").parts])
    assert KDTree(twin).query(played(written))[0].max() < 1e-3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"byteLength": 40}, "cannot be decoded"),
        ({"count": 10**9}, "bytes of decoded data"),
        ({"mode": "ZIP"}, "not valid"),
        ({"buffer": 9}, "out of range"),
    ],
)
def test_a_damaged_view_is_refused(packed, tmp_path, fault, cause):
    document = unpack(packed.read_bytes())
    next(iter(packings(document).values())).update(fault)
    buffers, data = (
        document.json["buffers"],
        document.to_glb(),
    )  # It is written with one buffer, so the rest go back in.
    document.json = unpack(data).json | {"buffers": [buffers[0] | {"uri": "a.bin"}, *buffers[1:]]}
    save(tmp_path, document.binary, "a.bin")
    with pytest.raises(PosewrightError, match=cause):
        read_model(save(tmp_path, json.dumps(document.json).encode(), "a.gltf"))
