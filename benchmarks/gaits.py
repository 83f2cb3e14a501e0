"""Every gait on every character, measured from the exported file. Run: python -m benchmarks.gaits"""

import sys
import tempfile
from pathlib import Path

import posewright as pw
from posewright.motion.gait.library import builtin_names

SHARED = Path(__file__).resolve().parents[2] / "shared"


def rows() -> list[tuple[str, str]]:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED / "tools"))
    from measure_motion import measure

    files = [file for kind in ("bare", "rigged") for file in sorted((SHARED / "characters" / kind).glob("*.glb"))]
    figures: dict[str, dict[str, float]] = {"slide_cm": {}, "sink_cm": {}, "seam_cm": {}}
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "gait.glb"
        for file in ("mannequin", *files):
            character = pw.load_character(file)
            for gait in builtin_names():
                for in_place, names in ((False, ("slide_cm", "sink_cm")), (True, ("seam_cm",))):
                    pw.animate(f"gait:{gait}", character, in_place=in_place).save(saved)
                    measured = measure(str(saved))
                    for name in names:
                        figures[name][f"{gait} on {'/'.join(Path(file).parts[-2:])}"] = measured[name]
    found = []
    for name, cases in figures.items():
        worst = max(cases, key=cases.__getitem__)
        figure = f"mean {sum(cases.values()) / len(cases):.2f}, worst {cases[worst]:.2f} ({worst})"
        found.append((f"{len(builtin_names())} gaits on {len(files) + 1} characters: {name}", figure))
    return found


if __name__ == "__main__":
    for label, figure in rows():
        print(f"{label}: {figure}")
