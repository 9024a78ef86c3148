"""The visits that want an answer, with like ones on one card."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from edgegait.door.learning.comparing import Comparer
from edgegait.door.learning.labels import MOST_AT_ONCE
from edgegait.errors import EdgegaitError
from edgegait.gallery import Gallery
from edgegait.types.event import Event
from edgegait.types.match import Match


class Card(NamedTuple):
    events: list[Event]  # newest first
    guess: str | None


class _Visit(NamedTuple):
    event: Event
    guess: str | None
    known: bool  # by now, for the door may have learnt the outfit since


# The page asks every minute, and all but a few times a day nothing has changed.
_latest: WeakKeyDictionary[Gallery, tuple[object, list[Card]]] = WeakKeyDictionary()


def cards(gallery: Gallery) -> list[Card]:
    """In the order of what an answer would teach: likely residents first, and last those whom the door knows by now."""
    version = gallery.matching.version()
    events = {event.id: event for event in gallery.events(MOST_AT_ONCE, review=True)}
    latest = _latest.get(gallery)
    if latest is None or latest[0] != (version, events):
        latest = _latest[gallery] = (version, events), _cards(gallery, events)
    return latest[1]


def _cards(gallery: Gallery, events: dict[int, Event]) -> list[Card]:
    first_walks = {walk.event: walk for walk in reversed(gallery.records.walks.of_visits(events))}
    comparer, cameras = Comparer(gallery), defaultdict(list)
    for walk, descriptor in comparer.stored(list(first_walks.values())).items():
        cameras[walk.view.camera].append((events[walk.event or 0], descriptor))
    groups, enrolled = [], gallery.records.walks.enrolled()
    for camera, seen in cameras.items():
        people = comparer.people(enrolled, camera)
        roster = comparer.recogniser.roster({name: list(theirs.values()) for name, theirs in people.items()})
        visits = [_seen_again(gallery, event, roster.match(descriptor)) for event, descriptor in seen]
        for members in comparer.groups([descriptor for _, descriptor in seen]):
            groups += _one_tap_each(sorted((visits[member] for member in members), key=lambda visit: -visit.event.id))
    return [Card([visit.event for visit in group], _guess(group)) for group in sorted(groups, key=_rank)]


def _one_tap_each(alike: list[_Visit]) -> list[list[_Visit]]:
    """One tap must not answer for guesses that disagree, or lend a known walk's name to one that has no guess."""
    if len({visit.guess for visit in alike} - {None}) > 1:
        return [[visit] for visit in alike]
    if any(visit.known for visit in alike) and (nameless := [visit for visit in alike if not visit.guess]):
        return [[visit for visit in alike if visit.guess], nameless]
    return [alike]


def _seen_again(gallery: Gallery, event: Event, match: Match) -> _Visit:
    guess = match.name or match.guess or event.guess
    with suppress(EdgegaitError):  # it may have expired this moment
        if guess and not any(gallery.rules_out(guess, walk) for walk in gallery.event_walks(event.id)):
            return _Visit(event, guess, guess == match.name)
    return _Visit(event, None, False)


def _guess(group: list[_Visit]) -> str | None:
    return next((visit.guess for visit in group if visit.guess), None)


def _rank(group: list[_Visit]) -> tuple[bool, bool, int, int]:
    return all(visit.known for visit in group), not _guess(group), -len(group), -group[0].event.id
