"""Edits of every kind, chosen at random and made with the editors' own controls. Each one changes the document.

Events are sent straight to the controls, which costs a tenth of a real click.
"""

import json

# Each change of a draft passes through the browser's storage. Without a draft, the document is the saved one.
_WATCH = """() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (key, json) {
        if (key.includes(":unsent:")) window.lastDraft = JSON.parse(json).keep;
        setItem.call(this, key, json);
    };
}"""
_DRAFT = """(noun) => {
    const opened = sessionStorage[Object.keys(sessionStorage).find((key) => key.endsWith(`open:${noun}`))];
    return JSON.stringify({ value: window.lastDraft?.value ?? JSON.parse(opened).disk.saved });
}"""
_TYPE = """(input, value) => {
    input.value = value;
    input.dispatchEvent(new Event("change", { bubbles: true }));
}"""
_THROUGH_ALL = f"""async ([noun, label]) => {{
    const [button, draft, drafts] = [document.querySelector(`[aria-label=${{label}}]`), {_DRAFT}, []];
    while (!button.disabled) {{
        const was = draft(noun);
        button.click();
        do await scheduler.yield(); while (draft(noun) === was);
        drafts.push(draft(noun));
    }}
    return drafts;
}}"""
_COMPONENTS = {"target_pose": "Target Pose", "interaction_box": "Interaction Box", "pivot": "Pivot"}


class Draft:
    """The open document, as the page keeps it for recovery."""

    def __init__(self, page, noun):
        self._page, self._noun = page, noun
        page.evaluate(_WATCH)
        self._text = page.evaluate(_DRAFT, noun)

    @property
    def document(self):
        return json.loads(self._text)["value"]["data"]

    def changed(self):
        differs = f"([noun, was]) => ({_DRAFT})(noun) !== was && ({_DRAFT})(noun)"
        self._text = self._page.wait_for_function(differs, arg=[self._noun, self._text], polling=20).json_value()
        return self.document

    def through_all(self, label):
        """The document after each press of Undo or Redo, for as long as it can be pressed."""
        return [json.loads(text)["value"]["data"] for text in self._page.evaluate(_THROUGH_ALL, [self._noun, label])]


def _labelled(page, label):
    return page.locator(f'[aria-label="{label}"]').last


def _click(label):
    return lambda page: _labelled(page, label).dispatch_event("click")


def _type(label, value, within="Properties"):
    return lambda page: _labelled(page.locator(f'section[aria-label="{within}"]'), label).evaluate(_TYPE, str(value))


def _menu(opener, item):
    def act(page):
        page.locator(opener).dispatch_event("click")
        page.locator(f'.menu.context button:has(:text-is("{item}"))').dispatch_event("click")

    return act


def _key(keys):
    return lambda page: page.keyboard.press(keys)


def _select(page, name):
    page.locator(f'[role=treeitem][aria-label="{name}"]').dispatch_event("click")


def _walk(node):
    return [node, *(each for child in node["children"] for each in _walk(child))]


def _placings(random):
    axis, amount = random.choice("XYZ"), round(random.uniform(0.1, 9), 6)
    return [_type(f"Translation {axis}", amount), _type(f"Rotation {axis}", 9 * amount)]


def edit_primitive(page, document, random):
    nodes = _walk(document["root"])
    node, fresh = random.choice(nodes), f"N{random.getrandbits(32)}"
    held = {component["type"]: component for component in node["components"]}
    edits = [*_placings(random), _type("Name", fresh), _click(f"Show {node['name']}"), _click("Add a child node")]
    for kind, title in _COMPONENTS.items():
        adder = _menu('[aria-label="Properties"] > header button', title)
        edits.append(_click(f"Remove the {title}") if kind in held else adder)
    if "interaction_box" in held:
        edits.append(_type("Width", random.uniform(0.1, 5)))
    if "pivot" in held:
        edits.append(_type("Motion Direction X", random.uniform(0.1, 1)))
    if target := held.get("target_pose"):
        edits.append(_type("Transition early by", (target["transition_early_by_frames"] + 7) % 21))
        edits.append(_type("Clip", "" if target["clip"] else "gait:walk"))
    if node is not nodes[0]:
        edits += [_key("Delete"), _key("ControlOrMeta+D")] if len(_walk(node)) < 3 else []
        parents = [each for each in nodes if each not in _walk(node) and node not in each["children"]]
        edits += [_type("Parent", random.choice(parents)["id"])] if parents else []
    _select(page, node["name"])
    random.choice(edits + _sequence_edits(document, nodes, random, fresh))(page)


def _sequence_edits(document, nodes, random, fresh):
    def having(kind):
        return [node for node in nodes if any(each["type"] == kind for each in node["components"])]

    def add(page):
        _click("Add a sequence")(page)
        _labelled(page, "New name").press("Escape")

    if not document["sequences"]:
        return [add]
    sequence = random.choice(document["sequences"])
    card = f'.sequence[aria-label="{sequence["name"]}"]'

    def rename(page):
        page.locator(f"{card} h3").dispatch_event("dblclick")
        _labelled(page, "New name").fill(fresh)
        page.keyboard.press("Enter")

    edits = [add if len(document["sequences"]) < 3 else lambda page: page.locator(f"{card} h3 button").press("Delete")]
    edits += [rename]
    if targets := having("target_pose"):
        edits += 2 * [_menu(f"{card} .add", random.choice(targets)["name"])]
    if pivots := [node["id"] for node in having("pivot") if node["id"] != sequence["pivot_node_id"]]:
        edits += [_type("Pivot", random.choice(pivots), sequence["name"])]
    if steps := sequence["node_ids"]:
        keys = "Alt+ArrowDown" if len(set(steps[:2])) == 2 and random.random() < 0.7 else "Delete"
        edits += [lambda page: page.locator(f"{card} .step .grow").first.press(keys)]
    return edits


def edit_scene(page, document, random):
    edits = [_menu('[aria-label="Add an item"]', "Solid cube"), *_placings(random)]
    cubes = document["solid_cubes"]
    cube = random.choice([*cubes, None])
    if cube:
        tops = [each["id"] for each in cubes if each["parent_id"] is None and each is not cube]
        edits += [_type("Name", f"N{random.getrandbits(32)}"), _type("Height", random.uniform(0.1, 3))]
        edits += [_key("Delete"), _key("ControlOrMeta+D")]
        if cube["parent_id"] or tops:
            edits += [_type("Parent", "" if cube["parent_id"] else random.choice(tops))]
    _select(page, cube["name"] if cube else "Character start")
    random.choice(edits)(page)
