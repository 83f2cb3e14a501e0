"""A short programme to print and to play."""

import pypdfium2

RAISE = """posecode exercise "Arm raise"
  rig humanoid
  pose start = standing

  step "Lift" 0.3s settle:
    shoulder_left: abduct 100
    ground-lock: feet
    cue "Raise the arm <b>high</b> {nb}"

  step "Pause" 0.2s linear:
    ground-lock: feet
    cue "Keep breathing"

  step "Lower" 0.3s settle:
    shoulder_left: abduct 0
    ground-lock: feet

  repeat 12
"""
PLAN = """version = 1
title = "Shoulder <plan>"
patient = "Zoë Ж."
notes = "Stop if it hurts."

[limits.shoulder_left]
abduct = 80

[[sections]]
title = "Standing"

[[sections.exercises]]
source = "moves/raise.posecode"
sets = 3
hold = 2
rest = 120
each_side = true

[[sections.exercises]]
source = "moves\\\\raise.posecode"
name = "Quick raise"
repeat = 5
view = "back"
"""


def write_plan(folder, text=PLAN):
    (folder / "moves").mkdir(exist_ok=True)
    (folder / "moves/raise.posecode").write_text(RAISE, encoding="utf-8")
    (folder / "plan.toml").write_text(text, encoding="utf-8")
    return folder / "plan.toml"


def texts(path):
    """Of each page, on one line."""
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(path)]
