"""Who is home. It is worked out afresh from the stored visits, so a label or an undo corrects it. Light to import.

A doubt makes a state unknown, never wrong: an unsure arrival unsettles those who are away, an unsure departure those
who are home, and a gap in the watch everyone.
"""

from collections.abc import Iterable
from heapq import merge
from operator import attrgetter
from typing import Literal, NamedTuple

from edgegait.gallery.events import Passage
from edgegait.gallery.notes import Mark
from edgegait.types.event import Event

State = Literal["home", "away", "unknown"]

LONGEST_BLINK_S = 15.0  # a restart or a reconnection is shorter, and so is hardly any walk out of the house and away
_UNKNOWN: State = "unknown"
_STATES: dict[str, State] = {"home": "home", "away": "away"}
_AFTER: dict[str, State] = {"arriving": "home", "leaving": "away", "passing": "unknown"}


class Standing(NamedTuple):
    state: State
    since: float | None  # Unix time; None if nothing has ever been seen


def who_is_home(names: Iterable[str], events: Iterable[Event | Passage], marks: Iterable[Mark]) -> dict[str, Standing]:
    """`events` and `marks` come oldest first."""
    people = dict.fromkeys(names, Standing("unknown", None))

    entries: Iterable[Event | Passage | Mark] = merge(events, marks, key=attrgetter("time"))
    for entry in entries:
        changes = _after_mark(entry, people) if isinstance(entry, Mark) else _after_visit(entry, people)
        for name, state in changes.items():
            if name in people:
                people[name] = Standing(state, entry.time)
    return people


def _after_visit(event: Event | Passage, people: dict[str, Standing]) -> dict[str, State]:
    if event.dismissed and event.people == 1:
        return {}
    state, name = _AFTER.get(event.direction, "unknown"), None if event.dismissed else event.label or event.name
    suspects: list[str] = []
    if state != "unknown" and (event.people > 1 or (not name and event.outcome == "unsure")):
        suspects = [other for other, standing in people.items() if standing.state not in (state, "unknown")]
        if event.people == 1 and event.guess in suspects:
            suspects = [event.guess]
    return dict.fromkeys(suspects, _UNKNOWN) | ({name: state} if name else {})


def _after_mark(mark: Mark, people: dict[str, Standing]) -> dict[str, State]:
    if mark.name is None:
        return {name: "unknown" for name, standing in people.items() if standing.state != "unknown"}
    return {mark.name: _STATES.get(mark.state, _UNKNOWN)}


class Coverage:
    """Says when the watch has had a gap: once when it has lasted too long, and again as it ends."""

    def __init__(self) -> None:
        self._blind_since: float | None = None
        self._is_told = False

    def has_a_gap(self, is_blind: bool, now: float) -> bool:
        if not is_blind:
            was_told, self._blind_since, self._is_told = self._is_told, None, False
            return was_told
        self._blind_since = now if self._blind_since is None else self._blind_since
        if self._is_told or now - self._blind_since < LONGEST_BLINK_S:
            return False
        self._is_told = True
        return True
