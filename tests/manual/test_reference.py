"""The manual names all that the product has, and points to nothing that it lacks."""

import inspect
import re

import pytest

import posewright as pw
from posewright.apps import cli
from tests.manual.pages import PAGES, ROOT, name_of, prose

COMMANDS_PAGE, PYTHON_PAGE = ROOT / "docs/commands.md", ROOT / "docs/python.md"


def options_by_command():
    """Such as {"scene run": [("--output", "-o"), ...]}."""
    app, found = cli.application(), {}
    for name in cli.COMMANDS:
        within = {f"{name} {each}": app[name][each] for each in app[name] if not each.startswith("-")}
        for words, command in (within or {name: app[name]}).items():
            shown = (argument for argument in command.assemble_argument_collection() if argument.show)
            found[words] = [argument.names for argument in shown if argument.name.startswith("--")]
    return found


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!\w+://)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_each_option_is_described_where_the_table_of_commands_says():
    table = COMMANDS_PAGE.read_text(encoding="utf-8")
    for command, options in options_by_command().items():
        row = re.search(rf"^\| [^|]*`{command}`.*\]\(([\w.]*).*\) \|$", table, re.MULTILINE)
        assert row, command
        page = (COMMANDS_PAGE.parent / row[1]).read_text(encoding="utf-8") if row[1] else table
        missing = [names for names in options if not any(re.search(rf"(?<![\w-]){n}(?![\w-])", page) for n in names)]
        assert not missing, command


def test_commands_in_the_prose_have_the_options_that_they_are_given():
    known = options_by_command()
    for page in PAGES:
        for quoted in re.findall(r"`(?:posewright )?([a-z][^`]*)`", prose(page)):
            if command := next((each for each in known if quoted.startswith(f"{each} ")), None):
                offered = {name for names in known[command] for name in names} | {"--help"}
                assert set(re.findall(r"(?<= )--?[a-z][\w-]*", quoted)) <= offered, (name_of(page), quoted)


def test_each_public_name_is_listed_with_its_true_parameters():
    listed = re.findall(r"`pw\.(\w+)", prose(PYTHON_PAGE))
    written = dict(re.findall(r"^\| `pw\.(\w+)\((.*?)\)`", prose(PYTHON_PAGE), re.MULTILINE))
    assert set(listed) == set(pw.__all__)
    for name in pw.__all__:
        if name in written or inspect.isfunction(getattr(pw, name)):
            assert re.findall(r"\w+", written[name]) == list(inspect.signature(getattr(pw, name)).parameters)
