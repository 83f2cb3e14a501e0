"""What a run's events say went wrong: a cube that blocked the character, or a target that no person could reach."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from posewright.core.report import Reading, Verdict
from posewright.scene.runtime.interacting import Event
from posewright.scene.targets import RATE

_ADVICE = "steer the route round it, or give it a primitive that takes the character over or under it"


def warnings_of(events: Sequence[Event], seconds: float) -> tuple[str, ...]:
    """In order of time. seconds: the run's length."""
    found = [(event.at, words) for event, _, words in _blocked_spans(events, seconds)]
    found += [
        (each.at, f'no person could reach "{each.name}" of "{each.instance}": {each.impossible}')
        for each in events
        if each.impossible
    ]
    return tuple(f"at {at:.1f} s, {words}" for at, words in sorted(found))


def blockage(events: Sequence[Event], seconds: float) -> Verdict:
    """A run fails if it ends blocked. If the character got away, that is a note."""
    readings = tuple(
        Reading(
            event.name,
            (seconds + 1 / RATE if end is None else end) - event.at,  # The last frame lasts too.
            round(event.at * RATE),
            None,
            f"at {event.at:.2f} s, {words}",
            _ADVICE,
            advisory=end is not None,
        )
        for event, end, words in _blocked_spans(events, seconds)
    )
    return Verdict("blocked", "Blocked by a cube", "s", 0.0, readings, "A cube that only turns the character aside.")


def _blocked_spans(events: Sequence[Event], seconds: float) -> Iterator[tuple[Event, float | None, str]]:
    """Each `blocked` event, when the character got away if it did, and the words for that."""
    starts = [event for event in events if event.event == "blocked"]
    ends = [event.at for event in events if event.event == "unblocked"]
    for event, end in zip_longest(starts, ends):
        outcome = f"the run ends at {seconds:.1f} s" if end is None else f"{end:.1f} s"
        yield event, end, f'the character is blocked by "{event.name}" until {outcome}'
