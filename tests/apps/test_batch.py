import json
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import posewright as pw
from posewright.apps.batch import cluster
from posewright.apps.batch.job import Job, expand, labels, read_job
from posewright.apps.batch.parcels import pack_character
from posewright.apps.batch.running import Batch
from posewright.apps.batch.workers import LocalWorkers, Process
from posewright.sources.examples import example_text
from posewright.sources.names import SOURCE_SUFFIXES
from tests.apps.cluster import dask_cluster, kill
from tests.apps.command import COMMAND, run
from tests.posecode.documents import document
from tests.solve.grounds import height_field

JOB = """version = 1
sources = ["moves", "gait:walk"]
characters = ["mannequin", "bodies/*.glb"]
formats = ["glb", "bvh"]
output = "out"
clips = "moves"
fps = 12
"""
PATIENCE = 300  # Seconds. The first solve on a machine compiles the solver.


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A job's folder, after one run."""
    folder = tmp_path_factory.mktemp("batch")
    (folder / "moves" / "more").mkdir(parents=True)
    (folder / "bodies").mkdir()
    (folder / "job.toml").write_text(JOB)
    documents = {
        "squat": example_text("squat"),
        "more/squat": document("knees: flex 200"),
        "far #1": document("ground-lock: feet", "reach: hand_left ankle_left", heading='step "<b>" 1s flow:'),
        "played": document(top='clip "take"'),
        "bad": document("knees: bend 9"),
    }
    for name, text in documents.items():
        (folder / "moves" / f"{name}.posecode").write_text(text)
    motion = pw.animate("example:star-jump")
    motion.save(folder / "moves" / "take.bvh")
    motion.save(folder / "bodies" / "twin.glb")
    return folder, run(folder, "batch", "job.toml", "-j", "2")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def outcomes(folder):
    return json.loads((folder / "index.json").read_text())["pairs"]


def test_every_pair_is_made_and_a_bad_input_fails_alone(project):
    folder, result = project
    assert result.returncode == 1 and result.stderr.count('knees cannot "bend"') == 1
    pairs = outcomes(folder / "out")
    assert [pair["source"] for pair in pairs if pair["status"] == "error"] == ["moves/bad.posecode"] * 2
    made = {path.name for path in (folder / "out" / "twin").glob("*.glb")}
    assert made == {f"{name}.glb" for name in ("moves-squat", "more-squat", "far #1", "played", "take", "walk")}
    assert len({pair["frames"] for pair in pairs if pair["source"].endswith(("played.posecode", "take.bvh"))}) == 1


def test_the_files_are_those_that_animate_writes(project, tmp_path):
    folder, _ = project
    pw.animate(folder / "moves/squat.posecode", folder / "bodies/twin.glb", fps=12).save(tmp_path / "own.glb")
    assert (tmp_path / "own.glb").read_bytes() == (folder / "out/twin/moves-squat.glb").read_bytes()


def test_the_index_has_the_findings_and_keeps_users_text_as_text(project):
    folder, _ = project
    page = (folder / "out/index.html").read_text()
    assert "Line 6: hand_left ends" in page and "Line 5: knees flex 200" in page
    assert "&lt;b&gt;" in page and "<b>" not in page
    assert 'href="twin/far%20%231.glb"' in page and (folder / "out/previews/twin/far #1.jpg").is_file()


def test_a_rerun_makes_only_what_has_changed_or_gone(project, tmp_path):
    shutil.copytree(project[0], tmp_path, dirs_exist_ok=True)
    before = contents(tmp_path / "out")
    assert "Made 0 motions, and skipped 12" in run(tmp_path, "batch", "job.toml").stdout
    assert contents(tmp_path / "out") == before
    (tmp_path / "out/twin/walk.bvh").unlink()
    (tmp_path / "moves/more/squat.posecode").write_text(document("knees: flex 20"))
    assert "Made 3 motions, and skipped 9" in run(tmp_path, "batch", "job.toml", "-j", "1").stdout
    assert (tmp_path / "out/twin/walk.bvh").read_bytes() == before["twin/walk.bvh"]


def started(folder, output, *arguments, **environment):
    """The project's job in a process group of its own, once two pairs are made."""
    command = [*COMMAND, "batch", "job.toml", "-o", output, *arguments]
    options = {"env": os.environ | environment, "start_new_session": True, "stderr": subprocess.PIPE, "text": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    process, deadline = subprocess.Popen(command, cwd=folder, **options), time.monotonic() + PATIENCE
    while len(list((folder / output).glob("*/*.glb"))) < 2:
        assert process.poll() is None and time.monotonic() < deadline, process.stderr.read()
        time.sleep(0.002)
    return process


def have_ended(processes):
    deadline = time.monotonic() + PATIENCE
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return processes and not any(map(is_alive, processes))


def test_a_killed_batch_leaves_only_whole_files_and_no_workers_and_resumes(project, tmp_path):
    folder, _ = project
    whole, output = contents(folder / "out"), folder / "killed"
    process = started(folder, "killed", "-j", "1", TMPDIR=str(tmp_path))
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate()
    left = contents(output)
    assert 0 < len(left) < len(whole) and left.items() <= whole.items()
    assert have_ended(workers) and not list(tmp_path.iterdir())
    assert "skipped 0" not in run(folder, "batch", "job.toml", "-o", "killed", "-j", "1").stdout
    assert contents(output) == whole


def test_ctrl_c_ends_a_batch_and_its_workers_and_the_index_says_what_is_left(project):
    folder, _ = project
    process = started(folder, "stopped", "-j", "2")
    workers = psutil.Process(process.pid).children()
    os.killpg(process.pid, signal.SIGINT)  # As a terminal does
    errors = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 130 and "Traceback" not in errors and have_ended(workers)
    assert "waiting" in {pair["status"] for pair in outcomes(folder / "stopped")}


def test_a_worker_that_is_killed_while_it_sends_its_result_is_not_waited_for():
    process = Process()
    process._pipe.send((bytes, (50_000_000,)))  # Far more than a pipe holds
    assert process._pipe.poll(PATIENCE)
    process.kill()
    with pytest.raises((EOFError, OSError)):
        process._pipe.recv()


def test_a_file_that_the_user_made_or_changed_is_kept_unless_forced(tmp_path):
    (tmp_path / "out/soma").mkdir(parents=True)
    (tmp_path / "out/soma/walk.glb").write_text("mine")
    command = ("batch", "gait:walk", "--character", "soma", "--format", "glb,bvh", "-o", "out", "-j", "1")
    first = run(tmp_path, *command)
    assert first.returncode == 1 and "soma/walk.glb was not written by this batch" in first.stderr
    assert outcomes(tmp_path / "out")[0]["files"] == ["soma/walk.bvh"]
    (tmp_path / "out/soma/walk.bvh").write_text("edited")
    assert "soma/walk.bvh was not written by this batch, or has been changed" in run(tmp_path, *command).stderr
    assert contents(tmp_path / "out/soma") == {"walk.glb": b"mine", "walk.bvh": b"edited"}
    assert run(tmp_path, *command, "--force").returncode == 0
    assert (tmp_path / "out/soma/walk.bvh").read_text().startswith("HIERARCHY")


def test_a_job_is_made_again_when_its_terrain_changes_and_matches_the_command(tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "job/job.toml").write_text(
        'version = 1\nsources = ["gait:walk"]\noutput = "out"\nground = "land.glb"\n'
    )
    for grade in (0.1, 0.2):
        height_field(lambda x, z, grade=grade: grade * z, spacing=1).export(tmp_path / "job/land.glb")
        assert "Made 1 motion" in run(tmp_path, "batch", "job/job.toml", "-j", "1").stdout
    assert run(tmp_path, "animate", "gait:walk", "--ground", "job/land.glb", "-o", "own.glb").returncode == 0
    assert (tmp_path / "own.glb").read_bytes() == (tmp_path / "job/out/mannequin/walk.glb").read_bytes()


def test_a_batch_replaces_its_own_file_from_any_earlier_settings(tmp_path):
    command = ("batch", "gait:walk", "--character", "soma", "-o", "out", "-j", "1")
    for formats, fps in (("glb,bvh", 10), ("glb", 12), ("bvh", 20)):
        assert run(tmp_path, *command, "--format", formats, "--fps", fps).returncode == 0
    assert pw.probe(tmp_path / "out/soma/walk.bvh")["fps"] == pytest.approx(20, abs=0.6)


def test_the_users_clip_among_the_outputs_stays_a_source(tmp_path):
    (tmp_path / "soma").mkdir()
    pw.animate("gait:walk", "soma").save(tmp_path / "soma/slow-walk.bvh")
    for made in (1, 0):
        assert f"Made {made} " in run(tmp_path, "batch", ".", "--character", "soma", "-o", ".", "-j", "1").stdout
        assert [pair["source"] for pair in outcomes(tmp_path)] == ["soma/slow-walk.bvh"]


def test_the_output_folder_holds_no_path_of_this_machine(project, tmp_path):
    moves = project[0] / "moves"
    sources = (moves / name for name in ("bad.posecode", "squat.posecode", "played.posecode", "absent.bvh"))
    run(tmp_path, "batch", *sources, "--character", project[0] / "bodies/twin.glb", "--clips", tmp_path, "-o", "out")
    assert [pair["source"] for pair in outcomes(tmp_path / "out")][:2] == ["bad.posecode", "squat.posecode"]
    assert not [name for name, data in contents(tmp_path / "out").items() if bytes(tmp_path.parent) in data]


def test_a_job_that_was_written_on_windows_names_the_same_files(tmp_path):
    lines = ("version = 1", r"sources = ['moves\*.posecode']", r"characters = ['cast\a é.glb']", r"output = 'a\b'")
    (tmp_path / "job.toml").write_text("\r\n".join(lines), encoding="utf-16")
    job, _ = read_job(tmp_path / "job.toml")
    assert (job.sources, job.characters, Path(job.output)) == (
        ("moves/*.posecode",),
        ("cast/a é.glb",),
        tmp_path / "a/b",
    )


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def run_killing_a_worker(output, hire, a_worker):
    """Run the project's job, and kill a worker as soon as the first pair is made."""
    sources, characters = ("moves", "gait:walk"), ("mannequin", "bodies/*.glb")
    job = Job(sources=sources, characters=characters, formats=("glb,bvh",), output=output, clips="moves", fps=12.0)
    batch, killed = Batch(job, Path()), []

    def told(*_):
        if batch.made == 1 and not killed:
            killed.append(a_worker())
            os.kill(killed[0], signal.SIGKILL)

    batch.run(hire, False, told)
    assert killed


def test_a_local_worker_that_dies_is_replaced_and_each_character_is_loaded_once(project, monkeypatch):
    folder, loaded = project[0], []
    monkeypatch.chdir(folder)
    others = set(multiprocessing.active_children())

    class Counting(LocalWorkers):
        def load(self, character, settings):
            loaded.append(character.name)
            return super().load(character, settings)

    run_killing_a_worker(
        "local", lambda: Counting(1), lambda: (set(multiprocessing.active_children()) - others).pop().pid
    )
    assert contents(folder / "local") == contents(folder / "out")
    assert loaded == ["mannequin", "bodies/twin.glb"]


def test_a_cluster_of_real_processes_gives_the_same_bytes_though_a_worker_is_killed(project, tmp_path):
    folder, _ = project
    with dask_cluster(tmp_path, 2) as (address, workers):
        process = started(folder, "cluster", "--scheduler", address)
        assert len(list(folder.glob("cluster/*/*.glb"))) < 12
        kill(workers[0])
        errors = process.communicate(timeout=PATIENCE)[1]
    assert errors.count("error: ") == project[1].stderr.count("error: ") and "Traceback" not in errors
    assert contents(folder / "cluster") == contents(folder / "out")


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(pw.PosewrightError, match=f"no Dask scheduler answers at {address}"):
            cluster.ClusterWorkers(address)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["example:squat"], "name the folder"),
        (["example:squat", "-o", "out", "--format", "glbb"], 'did you mean "glb"'),
        (["example:squat", "-o", "site"], "an index that no batch wrote"),
        (["mannequin/a.bvh", "-o", ".", "--format", "bvh"], "would be written over"),
        (["example:squat", "-o", "out", "--height", "0"], "height"),
        (["gait:idle", "-o", "out", "--format", "gif", "--loops", "900", "-j", "1"], "movie"),
        (["job.toml"], "unknown field `source`"),
        (["*.bvh", "-o", "out"], "*.bvh: the file does not exist"),
        (["example:squat", "-o", "out", "--character", "no.glb"], "no.glb: the file does not exist"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(tmp_path, arguments, said):
    mine = {"site/index.html": "mine", "mannequin/a.bvh": "mine", "job.toml": 'version = 1\nsource = ["a"]'}
    for name, text in mine.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    result = run(tmp_path, "batch", *arguments)
    assert result.returncode == 1 and said in result.stderr
    assert {name: (tmp_path / name).read_text() for name in mine} == mine


def test_a_pattern_does_not_match_the_batchs_own_output(project):
    folder, _ = project
    wrote = Batch(Job(sources=("example:squat",), output=str(folder / "out")), folder).store.wrote
    assert expand(["out/**/*.bvh", "moves/*.bvh"], folder, SOURCE_SUFFIXES, wrote)[1:] == [f"{folder}/moves/take.bvh"]
    assert expand(["example:p[lu][is]*"], folder, (), wrote) == ["example:plie-and-rise", "example:push-up"]


def test_labels_are_distinct_and_safe_on_any_system():
    names = ["a/Run.bvh", "b/run.bvh.gz", "a/x.bvh", "a/x.posecode", "m.glb#../up", "gait:walk", "previews.glb"]
    assert labels(names, ["previews"]) == ["a-Run", "b-run", "x-bvh", "x-posecode", "m-.._up", "walk", "previews_2"]


def test_a_character_travels_with_its_side_files_and_no_others(tmp_path):
    (tmp_path / "in" / "maps").mkdir(parents=True)
    files = {"hero.obj": "mtllib my hero.mtl", "my hero.mtl": "map_Kd -s 1 1 maps\\skin.png\nmap_Ks ../secret.png"}
    for name, text in (files | {"maps/skin.png": "png", "other.png": "png", "../secret.png": "png"}).items():
        (tmp_path / "in" / name).write_text(text)
    parcel = pack_character(str(tmp_path / "in" / "hero.obj"))
    (tmp_path / "worker").mkdir()
    name = parcel.unpacked(tmp_path / "worker")
    assert set(contents(Path(name).parent)) == {"hero.obj", "my hero.mtl", "maps/skin.png"}
    (tmp_path / "in/maps/skin.png").write_text("repainted")
    assert pack_character(parcel.name).digest() != parcel.digest()


def test_a_format_that_one_character_lacks_costs_only_that_file(tmp_path):
    (tmp_path / "mannequin").mkdir()  # A built-in name is no folder's.
    result = run(tmp_path, "batch", "example:squat", "-o", ".", "--format", "csv,bvh", "--character", "mannequin")
    (pair,) = outcomes(tmp_path)
    assert (result.returncode, pair["status"], pair["files"]) == (1, "error", ["mannequin/squat.bvh"])
    assert [path.name for path in (tmp_path / "mannequin").iterdir()] == ["squat.bvh"]
    assert run(tmp_path, "batch", "example:squat", "-o", ".", "--format", "bvh").returncode == 0


@pytest.mark.parametrize("form", ["motionbricks", "unitree"])
def test_a_robots_csv_has_the_form_and_the_rate_that_animate_gives_it(tmp_path, form):
    common = ("gait:jog", "--character", "unitree_g1", "--csv-form", form)
    assert run(tmp_path, "batch", *common, "--format", "csv", "-o", "out", "-j", "1").returncode == 0
    run(tmp_path, "animate", *common, "-o", "own.csv")
    assert (tmp_path / "out/unitree_g1/jog.csv").read_bytes() == (tmp_path / "own.csv").read_bytes()
