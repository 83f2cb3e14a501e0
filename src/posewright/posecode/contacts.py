"""Contact lines: ground-lock, reach, pin and grip."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NoReturn

from posewright.core.humanoid import SIDES
from posewright.core.ranges import kind_of
from posewright.posecode import expect
from posewright.posecode.findings import Edit, LineError
from posewright.posecode.ir import ContactLine, Hold
from posewright.posecode.spelling import either, meant, shown
from posewright.posecode.syntax import Statement
from posewright.posecode.vocabulary import (
    EFFECTORS,
    GRIPPABLE_PROPS,
    JOINTS,
    LANDMARKS,
    PROP_ANCHORS,
    PROP_OF_ANCHOR,
    SPOKEN_SUPPORTS,
)

_LISTINGS: dict[Hold, str] = {
    "ground-lock": "feet, hands, forearms, knees, pelvis, back, or one side: foot_left, elbow_left, knee_left",
    "reach": "feet, hands, fists, forearms, knees, or one side: foot_left, hand_left, fist_left, elbow_left, knee_left",
    "pin": "pelvis, or a foot, hand, fist, elbow or knee with its side, such as knee_left",
    "grip": "hands, hand_left or hand_right",
}
_GRIP_ANCHORS = tuple(anchor for prop in GRIPPABLE_PROPS for anchor in PROP_ANCHORS[prop])


@dataclass(slots=True)
class Contacts:
    """The contacts of one step, as its lines are read."""

    props: Collection[str]  # Declared anywhere in the document
    prop_line: int  # Where a missing declaration would go
    lines: list[ContactLine] = field(default_factory=list)
    ground_lock: list[str] = field(default_factory=list)
    root: Statement | None = None  # The first line that moves the whole body

    def read(self, statement: Statement, hold: Hold) -> None:
        expect.mark(statement, 1, ":")
        if hold == "ground-lock":
            names = _supports(statement)
            self.ground_lock += [name for name in names if name not in self.ground_lock]
            pairs = [(effector, "floor") for name in names for effector in EFFECTORS[hold][name]]
        else:
            if statement.word(2) not in EFFECTORS[hold]:
                _refuse_effector(statement, hold, 2)
            target = self._target(statement, hold)
            expect.end(statement, 4)
            effectors = EFFECTORS[hold][statement.words[2]]
            pairs = [(each, _sided(statement, each, target) if hold == "grip" else target) for each in effectors]
        if hold != "reach":
            self._claim_root(statement, hold)
        known = [(each.effector, each.target) for each in self.lines if each.hold == hold]
        self.lines += [ContactLine(hold, *pair, statement.line) for pair in dict.fromkeys(pairs) if pair not in known]

    def _target(self, statement: Statement, hold: Hold) -> str:
        effector, target = statement.words[2], statement.word(3)
        if hold == "grip":
            expect.one_of(
                statement, 3, "grip anchor", _GRIP_ANCHORS, "bar (with prop bar) or bars (with prop dip-bars)"
            )
        elif hold == "pin" and target in JOINTS:
            mendable = effector != "pelvis" and target in LANDMARKS
            repair = f'use "reach: {effector} {target}"' if mendable else "pin to the floor or to a prop's anchor"
            message = f"{target} moves with the body, so nothing can be pinned to it"
            statement.refuse(0, message, repair, f"reach: {effector} {target}" if mendable else None, last=3)
        elif hold == "reach" and target in JOINTS and target not in LANDMARKS:
            statement.refuse(
                3, f"{target} is a group, not one landmark", f"use {either(JOINTS[target])}, a line for each"
            )
        elif target != "floor":
            landmarks = LANDMARKS if hold == "reach" else ()
            declared = [anchor for prop in self.props for anchor in PROP_ANCHORS[prop]] or ["a declared prop's anchor"]
            listing = either(["floor", *declared, *["a landmark such as knee_left"] * bool(landmarks)])
            expect.one_of(statement, 3, "target", ("floor", *PROP_OF_ANCHOR, *landmarks), listing)
        prop = PROP_OF_ANCHOR.get(target)
        if prop and prop not in self.props:
            finding = statement.finding(
                3, f"{target} needs a prop that is not declared", f'add "prop {prop}" above the steps'
            )
            raise LineError(replace(finding, fix=Edit(self.prop_line, 1, 1, f"  prop {prop}\n")))
        return target

    def _claim_root(self, statement: Statement, hold: Hold) -> None:
        if self.root is None:
            self.root = statement
            return
        first, line = self.root.words[0], self.root.line
        if first == hold != "pin":
            return
        as_reach = hold != "ground-lock" and statement.words[2] in EFFECTORS["reach"]
        rest = f'write "reach: {" ".join(statement.words[2:])}"' if as_reach else "add the other contacts with reach"
        message = (
            f"a step has at most one pin, and line {line} is one"
            if first == hold
            else f"{hold} cannot share a step with the {first} on line {line}: both place the whole body"
        )
        statement.refuse(0, message, f"keep one primary support, and {rest}", "reach" if as_reach else None)


def _supports(statement: Statement) -> list[str]:
    """The names in `ground-lock: hands, left foot`."""
    names, index = [], 2
    while True:
        word = statement.word(index)
        if word in SIDES and statement.word(index + 1) in SPOKEN_SUPPORTS:
            index += 1
            word = f"{SPOKEN_SUPPORTS[statement.words[index]]}_{word}"
        elif word not in EFFECTORS["ground-lock"]:
            _refuse_effector(statement, "ground-lock", index)
        names.append(word)
        index += 1
        if statement.word(index) != "," or statement.word(index + 2) == ":" or not statement.word(index + 1):
            if statement.word(index) in EFFECTORS["ground-lock"]:
                before = statement.words[index - 1]
                statement.refuse(index - 1, "a comma is missing", "put commas between supports", f"{before},")
            expect.end(statement, index)
            return names
        index += 1


def _sided(statement: Statement, hand: str, anchor: str) -> str:
    """A hand's own place on a bar or a rail."""
    bare = kind_of(anchor)
    own = bare + hand.removeprefix("hand")
    if anchor not in (bare, own):
        written = statement.words[2]
        mended = bare if written == "hands" else own
        statement.refuse(
            3, f"{hand} cannot grip {anchor}", f'each hand takes its own side: "grip: {written} {mended}"', mended
        )
    return own


def _refuse_effector(statement: Statement, hold: Hold, index: int) -> NoReturn:
    word = statement.word(index)
    alone = len(statement.words) == 3
    if hold == "ground-lock" and word in EFFECTORS["reach"]:
        repair = f'use "reach: {word} floor" on the way down, then "pin: {word} floor" when it carries the body'
        message = f"{word} cannot be ground-locked"
        if alone:
            statement.refuse(0, message, repair, f"reach: {word} floor", last=index)
        statement.refuse(index, message, repair)
    if word == "pelvis" and hold == "reach":
        mended = f"pin: pelvis {statement.word(3) if statement.word(3) in PROP_OF_ANCHOR else 'floor'}"
        message = "the pelvis is not a limb, so it cannot reach"
        statement.refuse(0, message, f'use "{mended}"', mended, last=len(statement.words))
    repair = f"{hold} takes {_LISTINGS[hold]}"
    if not word:
        statement.refuse(index, f"{hold} names no part of the body", repair)
    last = index + (word in SIDES and bool(statement.word(index + 1)))
    written = " ".join(statement.words[index : last + 1])
    guess = meant(written, EFFECTORS[hold])
    statement.refuse(
        index, f"{hold} does not take {shown(written)}", f'use "{guess}"' if guess else repair, guess, last
    )
