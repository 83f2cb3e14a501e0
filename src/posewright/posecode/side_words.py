"""Where the English words "left" and "right" name a side. They also mean "remaining", "correct" and "directly".

Only the words round one are heeded, and never which of the two it is. So exchanging them twice gives the text back.
"""

import re

_PAIRS = {"left": "right", "Left": "Right", "LEFT": "RIGHT"}
_OTHER = _PAIRS | {right: left for left, right in _PAIRS.items()}
_WORD = re.compile(rf"(?<![^\W_])({'|'.join(_OTHER)})(?![^\W_])")
_CLAUSE_END = re.compile(r"[,;:.!?()\[\]\"“”#/\u2013\u2014]|\s-\s")

_PARTS = """(ankle|arm|armpit|biceps|buttock|cheek|clavicle|ear|elbow|eye|finger|fingertip|fist|forearm|glute|hamstring
    |hand|heel|hip|index|knee|kneecap|knuckle|lace|lat|leg|limb|oblique|palm|pec|pinky|quad|rib|shin|shoe|shoulder|sole
    |thigh|thumb|toe|triceps|wrist)s?|foot|feet|calf|flank"""
_MOVES = """(bend|chass[eé]|circle|cross|curl|cut|dodge|drift|face|glance|glide|go|hook|hop|jab|jump|kick|lead|lean|leap
    |look|lunge|move|pivot|point|punch|raise|reach|roll|rotate|run|shift|shuffle|sidestep|slide|slip|spin|step|stretch
    |strike|sway|sweep|swing|tap|tilt|touch|transfer|travel|turn|twist|uppercut|walk|wave)(e?s|ing)?"""
_ADJECTIVES = "back|bent|big|front|inner|little|lower|open|outer|rear|straight|upper"
# After "right" these make it mean "directly", and after "left" they make it a verb.
_ADVERBS = """above|across|after|against|ahead|alone|along|around|at|away|back|before|behind|below|beneath|beside
    |between|by|down|forward|from|here|in|inside|into|near|next|now|off|on|onto|out|outside|over|overhead|past|round
    |there|through|to|toward|towards|under|underneath|until|up|when|where"""
_OBJECTS = "a|an|her|his|it|its|my|our|the|their|them|your"
# With "the right" before them, these speak of what is correct.
_QUALITIES = """(alignment|amount|angle|answer|balance|choice|cue|depth|distance|effort|form|grip|height|idea|length
    |level|load|moment|muscle|number|one|order|pace|path|place|position|posture|pressure|range|rhythm|shape|size|speed
    |spot|stance|technique|tempo|tension|thing|time|timing|track|way|weight|width)s?"""
# Before "left" these make it mean "remaining", and before "right" they make it mean "correct".
_STATES = r"""\d+|(breath|count|lap|minute|rep|repetition|round|second|set)s?|one|two|three|four|five|six|seven|eight
    |nine|ten|few|more|none|nothing|anything|energy|room|time|all|just|not|quite|it|this|that|is|are|be|feels?
    |ha(s|ve|d)|you|\w+['\u2019](s|re|ve)"""


def exchanged(text: str, is_name: bool = False) -> str:
    """The text with its sides exchanged. is_name: it names a movement or a step, as "Side plank left" does."""

    def other(found: re.Match[str]) -> str:
        near = text[max(found.start() - 80, 0) : found.start()], text[found.end() : found.end() + 80]
        return _OTHER[found[1]] if _names_a_side(*near, is_name) else found[1]

    return _WORD.sub(other, text)


def _names_a_side(head: str, tail: str, is_name: bool) -> bool:
    """head, tail: the text before the word, and after it."""
    if head.endswith("_") or tail.startswith("_") or head.endswith("twist-"):  # A word of Posecode
        return True
    # Both sides read as one word here, for the answer must not change once a neighbour has been exchanged.
    head, tail = (_WORD.sub("§", each).lower() for each in (head, tail))
    before = " ".join(re.findall(r"[\w§'\u2019]+", _CLAUSE_END.split(head)[-1]))
    after = " ".join(re.findall(r"[\w§'\u2019]+", _CLAUSE_END.split(tail)[0]))

    def preceded(words: str) -> bool:
        return re.search(rf"(^|\ )({words})$", before, re.VERBOSE) is not None

    def followed(words: str) -> bool:
        return re.match(rf"({words})(\ |$)", after, re.VERBOSE) is not None

    if followed(rf"(({_ADJECTIVES})\ )?({_PARTS}|sides?)"):
        return True
    if followed(r"((and|or|over|then|to)\ )?§") or preceded(r"§(\ (and|or|over|then|to))?"):
        return True
    if followed(_QUALITIES) and not preceded(_MOVES):
        return False
    if preceded("the|your|my|his|her|their|its|our|stage"):
        return True
    if preceded(r"(ha(s|ve|d)|no|any|\d+|one|two|three|four|five|few)(\ more)?\ \w+") and not is_name:
        return False
    if preceded(rf"{_STATES}|looks") and not (is_name and preceded(r"\d+|one|two|three")):
        return False
    if followed(r"to\ the\ side") or (is_name and followed(rf"({_ADVERBS})$")):
        return True
    if followed(f"{_ADVERBS}|{_OBJECTS}"):
        return False
    leads = rf"({_MOVES})(\ \w+)?|{_PARTS}|body|chest|chin|gaze|head|nose|pelvis|torso|trunk|weight"
    return is_name or not before or followed(_MOVES) or preceded(f"{leads}|again|far|now|on|slightly|then|to|towards?")
