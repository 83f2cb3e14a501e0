"""Uses every name that the user docs of 7f97c48 show. It runs on that release, in a copy of this folder."""

import json
from pathlib import Path

import posewright as pw
from posewright.gates.joint_loops import joint_loops
from posewright.gates.subject import Subject


def has(value, *names):
    missing = [name for name in names if not hasattr(value, name)]
    assert not missing, f"{value!r} lacks {missing}"


checked = pw.check("nod.posecode")
has(checked, "errors", "warnings", "hints", "document", "name", "text")
assert checked.ir["name"] == "Nod" and "neck: flex 30" in pw.format_document(checked.text, mirror=True)
wrong = pw.check(checked.text.replace("flex", "bend"))
has(wrong.errors[0], "line", "column", "end_column", "message", "repair", "fix")
assert wrong.ir is None and wrong.excerpts("error", "warning", "hint")
try:
    pw.animate(wrong)
except pw.PosewrightError:
    pass
else:
    raise AssertionError("a wrong document was played")

rig = pw.rig_mesh("bare.glb", regions="bare.regions.toml", replace=False, bone_names="mixamo")
has(rig, "rigging", "report")
for name in ("rig.glb", "rig.toml"):
    rig.save(name)
rig.save_report("rig.json")
assert pw.probe("rig.glb")["joints"]["pelvis"] == "mixamorig:Hips"

hero = pw.load_character("nod.glb", bone_map="nod.map.toml", bone_names=None)
motion = pw.animate(
    Path("nod.posecode"), hero, name="Yes", fps=20, loops=2, true_scale=True, start=0, end=None, in_place=False,
    clips=None, speed=None, scale=1, radius=None, csv_fps=None, progress=lambda done, total: None,
)  # fmt: skip
has(motion, "character", "source", "repeat", "subject", "notes")
has(motion.clip, "skeleton", "fps", "markers")
assert motion.frame_count == 25 and motion.clip.offsets.shape[::2] == (25, 3) and motion.clip.rotations.shape[2] == 4
assert not motion.contacts.faults and motion.report.verdicts and isinstance(motion.report.passed, bool)
for name in ("contacts", "sliding", "floor", "props", "body", "bending", "balance"):
    has(motion.report[name], "faults", "readings")
has(motion.report["contacts"].readings[0], "line", "message")
motion.save("yes.bvh", progress=None)
motion.save_report("yes.json")
walk = pw.animate("gait:walk", hero, loops=3, speed=1.2)
pw.save_motions([motion, walk], "both.glb", progress=None)
walk.save("walk.bvh")
pw.save_g1_csv(pw.animate("gait:walk", "unitree_g1"), "walk.csv", form="unitree", fps=30)

report = pw.gate(hero, walk, allow=[("Head", "arm_*", "why")], phases=[0, 0.5], expect=None, bone_map=None)
gates = json.loads(Path("gate-report.json").read_text(encoding="utf-8"))["gates"]
assert isinstance(report.passed, bool) and all(report[name] in report.verdicts for name in gates)
report.save("gate.md")
assert joint_loops(Subject.playing(hero)).readings and joint_loops(motion.subject).readings

transcript = pw.transcribe("yes.bvh", start=0, end=None, steps=2, csv_fps=None, progress=None)
has(transcript, "steps", "seconds", "degrees", "gaps", "heading", "notes")
transcript.save("yes.posecode")
assert not pw.check(transcript.text).errors

gait = pw.fit_gait("walk.bvh", name="Mine", harmonics=3, start=0, end=None)
has(gait, "seconds", "stance", "direction", "stride", "notes", "save_plot")
assert len(gait.residuals["knee_left flex"]) == 2
gait.save("mine.gait.json")

between = pw.inbetween("gait:walk", "gait:idle", "soma", frames=30, poses=4, ahead=0.8, left=0, turn=20, weights=None)
assert between.impossible is None and isinstance(between, pw.Motion)

scene = pw.check_document("wall.scene.json")
assert not scene.errors and not scene.warnings and scene.document is not None
assert Path("copy.scene.json") in map(Path, pw.export_document("wall.scene.json", "copy.scene.json"))
run = pw.run_scene("wall.scene.json", "wall.route.json", "soma", behaviors=["leaning.py"])
run.save_events("events.json")
assert isinstance(run, pw.SceneRun) and {"Lean", "Leave"} <= {event.name for event in run.events}
has(run.events[0], "at", "event", "name", "instance", "miss_cm", "pin_cm", "impossible")
runtime = pw.Runtime("wall.scene.json", "soma", behaviors=["leaning.py"], auto_interact=True)
frame = runtime.step(move=(0, -1), run=True, mode="forward", interact=False, speed=None)
has(frame, "seconds", "offsets", "rotations", "position", "state", "bearing", "events")
assert isinstance(frame, pw.Frame) and isinstance(run.events[0], pw.Event)
has(pw.Behavior, "on_enter", "on_press", "on_done")
has(pw.Interaction, "play", "play_clip", "hold", "finish")
