"""What the server refuses, and that long work does not hold it up."""

import mimetypes
import os
import re
import socket

import anyio
import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from posewright.apps.studio.app import create_app
from posewright.apps.studio.folder import MAX_TEXT_BYTES, Folder
from posewright.apps.studio.studio import Own, Studio
from posewright.apps.studio.workers import Workers, unwatched
from posewright.core.errors import PosewrightError
from posewright.outputs.encoders import MOTION_FORMATS
from posewright.sources.examples import example_text
from tests.apps.command import run
from tests.apps.studio import jobs
from tests.apps.studio.packets import answer, unpacked

SQUAT = example_text("squat")


def write(api, path, data, over=None):
    return api.post("/files/write", params={"path": path} | ({"over": over} if over else {}), content=data)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer another-run"}, 401),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_page_with_the_token_is_answered(api, headers, status):
    assert api.post("/session", json={}, headers=headers).status_code == status


def test_the_page_needs_no_token_and_holds_none(studio):
    page = httpx.get(studio.origin, trust_env=False)
    assert page.status_code == 200
    assert studio.origin.startswith("http://127.0.0.1:")
    assert studio.token not in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_the_pages_files_have_their_types_whatever_the_system_says(monkeypatch, tmp_path):
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")  # As Windows' registry may have it

    async def types():
        transport = httpx.ASGITransport(create_app(Studio(Folder(tmp_path), Own()), "token"))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            assets = re.findall(r"/assets/[\w.-]+", (await client.get("/")).text)
            return {(await client.get(each)).headers["Content-Type"].partition(";")[0] for each in assets}

    assert anyio.run(types) == {"text/javascript", "text/css"}


def test_a_socket_without_the_token_is_refused(studio):
    with pytest.raises(InvalidStatus, match="403"):
        connect(studio.origin.replace("http", "ws") + "/api/anything", proxy=None)


def test_no_name_leads_outside_the_folder(api, studio, tmp_path):
    (tmp_path / "secret.posecode").write_text(SQUAT)
    (tmp_path / "secret.bvh").write_text("HIERARCHY")
    (studio.folder / "linked").symlink_to(tmp_path)
    for name in ("secret.posecode", "secret.bvh"):
        (studio.folder / name).symlink_to(tmp_path / name)
    outside = tmp_path / "secret.posecode"
    names = [str(outside), os.path.relpath(outside, studio.folder), "linked/secret.posecode", "secret.posecode"]
    for name in [*names, "linked/new.posecode", "..\\up.posecode", "secret.bvh"]:
        responses = [
            api.post("/files/read", json={"path": name.replace(".bvh", ".posecode")}),
            api.post("/files/revision", json={"path": name}),
            write(api, name, "overwritten"),
            api.post("/characters/load", json={"name": name}),
            api.post("/rigging/probe", json={"path": name}),
            api.post("/motions/play", json={"what": {"name": name}}),
        ]
        assert all(b"leads outside the studio's folder" in response.content for response in responses), name
    with_clip = SQUAT.replace("rig humanoid", 'rig humanoid\n  clip "secret"')
    assert "leads outside" in answer(api.post("/movement/solve", json={"what": {"text": with_clip}}))["refusal"]
    assert "line 1" in answer(api.post("/movement/solve", json={"what": {"text": str(outside)}}))["refusal"]
    assert answer(api.post("/files/list", json={})) == []
    assert outside.read_text() == SQUAT
    assert sorted(file.name for file in tmp_path.iterdir()) == ["secret.bvh", "secret.posecode"]


@pytest.mark.parametrize("name", [".git/config.toml", "run.sh", "", "a\0.posecode", "x" * 300 + ".posecode"])
def test_only_plain_documents_and_meshes_are_written(api, studio, name):
    assert write(api, name, "text").status_code == 422
    assert not list(studio.folder.iterdir())


def test_an_upload_past_the_limit_is_refused_with_or_without_its_length(api, studio):
    assert write(api, "big.posecode", bytes(MAX_TEXT_BYTES + 1)).status_code == 413
    assert write(api, "big.posecode", iter([bytes(MAX_TEXT_BYTES), b"!"])).status_code == 413
    assert not list(studio.folder.iterdir())


def test_a_write_replaces_only_the_revision_that_it_names(api, studio):
    first = answer(write(api, "a.posecode", "first"))
    assert write(api, "a.posecode", "blind").status_code == 409
    second = answer(write(api, "a.posecode", "second", first))
    assert write(api, "a.posecode", "late", first).json()["revision"] == second
    assert answer(api.post("/files/read", json={"path": "a.posecode"})) == {"text": "second", "revision": second}


def test_a_document_saved_by_windows_opens_as_plain_text(api, studio):
    (studio.folder / "a.posecode").write_bytes("plié\r\nrise\r\n".encode("utf-16"))
    assert answer(api.post("/files/read", json={"path": "a.posecode"}))["text"] == "plié\nrise\n"


@pytest.mark.parametrize("body", [b"", b"[]", b'{"what": 3}', b'{"what": {"text": "\xff"}}'])
def test_a_malformed_request_is_refused(api, body):
    assert "not understood" in api.post("/movement/solve", content=body).json()["error"]


def test_every_format_is_offered(api):
    assert answer(api.post("/session", json={}))["formats"] == list(MOTION_FORMATS)


def test_the_editor_is_answered_while_long_work_runs(api):
    film = {"what": {"text": SQUAT}, "suffix": ".gif", "loops": 200}
    with api.stream("POST", "/motions/export", json=film) as export:
        progress = export.iter_bytes()
        assert "progress" in unpacked(next(progress))[0]
        assert answer(api.post("/movement/solve", json={"what": {"text": SQUAT}}))["motion"]["clip"]["frames"] == 82
        assert "progress" in unpacked(next(progress))[-1]


def test_a_worker_reports_is_stopped_by_cancelling_and_is_replaced_when_it_dies():
    async def main():
        workers, told = Workers(), []
        with anyio.CancelScope() as scope:
            await workers.run(jobs.endless, lambda pid, _: (told.append(pid), scope.cancel()))
        with pytest.raises(ProcessLookupError):
            os.kill(told[0], 0)
        with pytest.raises(PosewrightError, match="the work stopped"):
            await workers.run(jobs.dying, unwatched)
        with pytest.raises(PosewrightError, match="no good"):
            await workers.run(jobs.refusing, unwatched, "no good")
        with anyio.CancelScope() as scope:  # One that is all but done keeps its process for the next.
            await workers.run(jobs.brief, lambda pid, _: (told.append(pid), scope.cancel()))
        assert await workers.run(jobs.brief, unwatched) == told[1]
        workers.close()

    anyio.run(main)


def test_the_command_explains_a_missing_folder_and_a_taken_port(tmp_path):
    assert "does not exist" in run(tmp_path, "studio", "nowhere", "--no-browser").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(tmp_path, "studio", "--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "choose another with --port" in done.stderr) == (1, True)
