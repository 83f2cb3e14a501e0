"""A handout as one offline page for a phone. Its text and its videos work where scripts do not, as in a preview."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from html import escape
from importlib.resources import files
from itertools import count

from posewright.core.character import Character
from posewright.core.look import Look
from posewright.handout.content import Entry, Handout
from posewright.handout.panels import jpeg
from posewright.handout.wording import filled
from posewright.render.camera import plan_shot
from posewright.render.fonts import reads_leftwards
from posewright.render.movie import encode_video
from posewright.render.stage import Stage

_UPRIGHT, _LYING = (560, 560), (672, 448)  # Pixels of a video

_PAGE = """<!doctype html>
<html lang="{language}" dir="{direction}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; media-src data:; \
style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Posewright">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body data-programme="{key}">
{body}
<script>{script}</script>
</body>
</html>
"""


def encode_page(handout: Handout, progress: Callable[[int, int], None] | None = None) -> bytes:
    script, style = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.js", "page.css"))
    return _PAGE.format(
        language=escape(handout.language),
        direction="rtl" if reads_leftwards(handout.title) else "ltr",
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        title=escape(handout.title),
        style=style,
        key=hashlib.sha256(handout.text.encode(errors="replace")).hexdigest()[:16],
        body="\n".join(filter(None, _body(handout, progress))),
        script=script,
    ).encode(errors="replace")


def _body(handout: Handout, progress: Callable[[int, int], None] | None) -> Iterator[str]:
    words, numbers = handout.words, count(1)
    patient = handout.patient and filled(words.patient, handout.patient)
    yield from ("<header>", _tag("h1", handout.title), _tag("p", patient, "patient"), _tag("p", handout.notes, "notes"))
    if handout.limits:
        yield from ("<aside>", _tag("strong", words.limits), *(_tag("p", line) for line in handout.limits), "</aside>")
    yield "</header><main>"
    for group in handout.groups:
        yield from ("<section>", _tag("h2", group.title), _tag("p", group.notes, "notes"))
        for entry, number in zip(group.entries, numbers, strict=False):
            yield from ("<article>", _tag("h3", f"{number}. {entry.name}"))
            yield from ('<p class="dose">', *(_tag("span", part) for part in entry.dose), "</p>")
            yield from (_video(handout.character, entry), _tag("p", entry.notes, "notes"), *_steps(entry))
            yield f'<label><input type="checkbox">{escape(words.done)}</label></article>'
            if progress:
                progress(number, len(handout.entries))
        yield "</section>"
    yield "</main>"


def _steps(entry: Entry) -> Iterator[str]:
    if told := [each for each in entry.instructions if each.end > each.start]:
        yield "<ol>"
        for each in told:
            times = f'data-start="{each.start:.3f}" data-end="{each.end:.3f}"'
            yield f"<li {times}>{_tag('strong', each.title)} {_tag('span', each.cue)}</li>"
        yield "</ol>"


def _video(character: Character, entry: Entry) -> str:
    shot = plan_shot(character, entry.clip, view=entry.view)
    width, height = size = _LYING if shot.aspect > 1.25 else _UPRIGHT
    key_pose = [each.frames[1] for each in entry.instructions if each.frames][:2][-1]
    poster = jpeg(Stage(character, entry.clip, size, shot.camera(size)).picture(key_pose))
    movie = encode_video(character, entry.clip, look=Look(entry.view, f"{width}x{height}", captions=False))
    return (
        f'<video width="{width}" height="{height}" aria-label="{escape(entry.name)}" controls loop muted playsinline '
        f'preload="none" poster="data:image/jpeg;base64,{base64.b64encode(poster).decode()}" '
        f'src="data:video/mp4;base64,{base64.b64encode(movie).decode()}"></video>'
    )


def _tag(name: str, text: str, kind: str = "") -> str:
    """Nothing, for no text."""
    attribute = f' class="{kind}"' * bool(kind)
    return f'<{name}{attribute} dir="auto">{escape(text.strip())}</{name}>' if text.strip() else ""
