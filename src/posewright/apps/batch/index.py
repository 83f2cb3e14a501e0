"""A batch's index: a page to browse, which loads only the batch's own files, and the same for programs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

import msgspec

from posewright.apps.batch.results import PREVIEW, PREVIEW_SIZE, Finding, Outcome, Pair
from posewright.core.printable import counted, printable
from posewright.gates.writers.page import literal, page_head

VERSION = 1
STATUSES = {
    "error": "could not be made",
    "fail": "failed a measure",
    "note": "with notes",
    "pass": "passed",
    "waiting": "not made yet",
}
_MOST_FINDINGS = 12  # Of one pair, on the page
_STYLE = """
body { max-width: 90rem; }
.error { --tone: light-dark(#8e24aa, #e0a0ff); } .warning { --tone: light-dark(#8a5a00, #f0c060); }
.waiting { --tone: var(--faint); }
nav { display: flex; flex-wrap: wrap; gap: .5rem 1.2rem; align-items: center; margin: 1.2rem 0; }
nav label { color: var(--tone); font-weight: 600; white-space: nowrap; cursor: pointer; }
nav input { accent-color: var(--tone); font: inherit; }
#find { flex: 0 1 16rem; padding: .35rem .6rem; border: 1px solid var(--line); border-radius: .4rem; }
section { content-visibility: auto; contain-intrinsic-size: auto 14rem; }
section h2 { margin: 1.6rem 0 .5rem; overflow-wrap: anywhere; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); }
.cards { gap: .8rem; align-items: start; }
.cards article { grid-template-columns: 7.5rem 1fr; margin: 0; border-left: 3px solid var(--tone); }
.cards article > div { padding: .6rem .8rem; min-width: 0; }
.cards h3 { margin: 0; overflow-wrap: anywhere; } .cards p { margin: .25rem 0; }
.cards details, .cards pre { grid-column: span 2; margin: 0; padding: .4rem .8rem; border-top: 1px solid var(--line); }
.cards pre { overflow-x: auto; white-space: pre-wrap; overflow-wrap: anywhere; font-size: .78rem; }
.cards summary { font-size: .85rem; cursor: pointer; } .cards ul { padding: 0; list-style: none; }
.cards li { font-size: .85rem; margin: .5rem 0; }
@media (max-width: 46rem) { .cards article { display: grid; } }
[hidden] { display: none !important; }
"""
_SCRIPT = """
const nav = document.querySelector("nav");
nav.oninput = () => {
  const words = document.querySelector("#find").value.toLowerCase().split(/\\s+/);
  const shown = [...nav.querySelectorAll(":checked")].map(box => box.value);
  for (const section of document.querySelectorAll("section")) {
    const cards = [...section.querySelectorAll("article")];
    for (const card of cards) {
      const text = (section.firstElementChild.textContent + " " + card.textContent).toLowerCase();
      card.hidden = !shown.includes(card.className) || !words.every(word => text.includes(word));
    }
    section.hidden = cards.every(card => card.hidden);
  }
  document.querySelector("#none").hidden = !!document.querySelector("section:not([hidden])");
};
"""


def index_data(outcomes: Mapping[Pair, Outcome]) -> bytes:
    pairs = [
        {
            "source": printable(pair.source),
            "character": printable(pair.character),
            "files": [pair.path(suffix) for suffix in outcome.suffixes],
            **{key: value for key, value in msgspec.structs.asdict(outcome).items() if key != "suffixes"},
        }
        for pair, outcome in outcomes.items()
    ]
    return msgspec.json.format(msgspec.json.encode({"version": VERSION, "pairs": pairs})) + b"\n"


def index_page(outcomes: Mapping[Pair, Outcome]) -> bytes:
    by_source: dict[str, dict[Pair, Outcome]] = {}
    for pair, outcome in outcomes.items():
        by_source.setdefault(pair.source_label, {})[pair] = outcome
    characters = {pair.character_label for pair in outcomes}
    title = f"{counted(len(by_source), 'source')} on {counted(len(characters), 'character')}"
    counts = Counter(outcome.status for outcome in outcomes.values())
    filters = (
        f'<label class="{status}"><input type="checkbox" value="{status}" checked> {counts[status]:,} {words}</label>'
        for status, words in STATUSES.items()
        if counts[status]
    )
    lines = [
        page_head(f"{title}: Posewright batch", _STYLE),
        f"<header><p>Posewright batch</p><h1>{title}</h1></header>",
        '<nav><input id="find" type="search" aria-label="Find" placeholder="Find a name or a finding">',
        *filters,
        "</nav>",
        *(line for row in by_source.values() for line in _section(row)),
        f'<p id="none" hidden>Nothing matches.</p>\n<script>{_SCRIPT}</script>\n</html>\n',
    ]
    return "\n".join(lines).encode()


def _section(row: Mapping[Pair, Outcome]) -> Iterator[str]:
    source = next(iter(row)).source
    title = next((outcome.title for outcome in row.values() if outcome.title), next(iter(row)).source_label)
    yield f'<section><h2>{literal(title)} <span class="aside">{literal(source)}</span></h2><div class="cards">'
    yield from (_card(pair, outcome) for pair, outcome in row.items())
    yield "</div></section>"


def _card(pair: Pair, outcome: Outcome) -> str:
    heading = f'<h3>{literal(pair.character_label)}</h3> <p><span class="badge">{outcome.status}</span>'
    if not outcome.frames:
        why = "\n".join(literal(line) for each in outcome.findings for line in each.message.split("\n")[:30])
        return f'<article class="{outcome.status}"><div style="grid-column: span 2">{heading}</p></div>' + (
            f"<pre>{why}</pre></article>" if why else "</article>"
        )
    width, height = PREVIEW_SIZE
    picture = f'<img alt="" loading="lazy" width="{width}" height="{height}" src="{quote(pair.path(PREVIEW))}">'
    links = " ".join(f'<a href="{quote(pair.path(suffix))}">{suffix[1:]}</a>' for suffix in outcome.suffixes)
    facts = f'{heading} <span class="aside">{outcome.seconds:.1f} s</span></p><p>{links}</p>'
    return f'<article class="{outcome.status}">{picture}<div>{facts}</div>{_findings(outcome.findings)}</article>'


def _findings(findings: Sequence[Finding]) -> str:
    items = [
        f'<li class="{each.severity}"><span class="badge">{each.severity}</span> '
        f"{f'Line {each.line}: ' * bool(each.line)}{literal(each.message)}"
        f'<br><span class="aside">{literal(each.advice)}</span></li>'
        for each in sorted(findings, key=lambda each: each.severity not in ("error", "fail"))[:_MOST_FINDINGS]
    ]
    items += ['<li><a href="index.json">index.json</a> has the rest.</li>'] * (len(findings) > _MOST_FINDINGS)
    summary = counted(len(findings), "finding")
    return f"<details><summary>{summary}</summary><ul>{''.join(items)}</ul></details>" if findings else ""
