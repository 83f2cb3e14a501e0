"""A rig's report: what was measured, decided and left unverified, as JSON, Markdown or a page."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict

from posewright.gates.writers import markdown, page
from posewright.gates.writers.wording import Section, shares_of
from posewright.rig.findings import Findings

VERSION = 1
_JOINT_HEADINGS = ("Joint", "Place (m)", "Radius (cm)", "Confidence", "Measured", "From")
_REGION_HEADINGS = ("Region", "Vertices", "Allowed", "Why", "Before the allow-list", "After")


def _sections(found: Findings) -> Iterator[Section]:
    yield Section("Measured", found.measured)
    yield Section("Decided", [*found.decided, *(f"{note[0].upper()}{note[1:]}." for note in found.left_out)])
    yield Section("Unverified", found.unverified)
    joints = [
        (
            j.name,
            "{:.3f}, {:.3f}, {:.3f}".format(*j.place),
            f"{100 * j.radius:.1f}",
            f"{j.confidence:.0%}",
            "yes" if j.measured else "no",
            j.source,
        )
        for j in found.joints
    ]
    yield Section("Joints", headings=_JOINT_HEADINGS, rows=joints)
    regions = [
        (
            r.name,
            f"{r.vertices:,}",
            (", ".join(r.allowed) or "any") + " (held)" * r.held,
            r.reason,
            shares_of(r.before),
            shares_of(r.after),
        )
        for r in found.regions
    ]
    yield Section("Dominant bones of each region", headings=_REGION_HEADINGS, rows=regions)
    yield Section("Regions left open", found.open_regions or ["None."])
    yield Section("Assumptions", found.assumptions or ["None."])


def _json(name: str, found: Findings) -> str:
    return json.dumps({"version": VERSION, "character": name, **asdict(found)}, indent=2) + "\n"


def _markdown(name: str, found: Findings) -> str:
    blocks = [f"# The rig of {markdown.literal(name)}"]
    blocks += [block for section in _sections(found) for block in markdown.section_blocks(section)]
    return "\n\n".join(blocks) + "\n"


def _page(name: str, found: Findings) -> str:
    title = f"The rig of {page.literal(name)}"
    lines = [page.page_head(title, "li { font-size: 1rem; opacity: 1; }"), f"<h1>{title}</h1>"]
    lines += [line for section in _sections(found) for line in page.section_lines(section)]
    return "\n".join([*lines, "</html>\n"])


RIG_REPORT_FORMATS: dict[str, Callable[[str, Findings], str]] = {".json": _json, ".md": _markdown, ".html": _page}
