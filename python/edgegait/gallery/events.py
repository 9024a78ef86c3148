"""The door's events, one for each visit, and their pictures."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from edgegait.errors import EdgegaitError
from edgegait.gallery.clock import Odometer
from edgegait.gallery.database import Database, as_id
from edgegait.gallery.people import People
from edgegait.gallery.walks import WalkRow, Walks
from edgegait.types.event import Event

MAX_PICTURE_BYTES = 4 << 20

# A visit wants an answer if one would teach the door something. Passers-by count only at a door that knows people from
# the side, or knows nobody yet from the front.
WANTS_ANSWER = """(events.label IS NULL AND NOT events.dismissed
    AND coalesce(events.asks, events.outcome != 'known' AND events.people = 1 AND (
        events.direction = 'arriving' OR events.direction = 'passing' AND (
            EXISTS (SELECT 1 FROM walks WHERE person IS NOT NULL AND direction = 'passing')
            OR NOT EXISTS (SELECT 1 FROM walks WHERE person IS NOT NULL AND direction = 'arriving'))))
    AND EXISTS (SELECT 1 FROM walks AS seen WHERE seen.event = events.id AND NOT EXISTS (
        SELECT 1 FROM walks AS twin WHERE twin.digest = seen.digest AND +twin.person IS NOT NULL)))"""
_WITH_NAMES = """events LEFT JOIN people AS named ON named.id = person
    LEFT JOIN people AS labelled ON labelled.id = label LEFT JOIN people AS guessed ON guessed.id = guess"""


class Passage(NamedTuple):
    """As much of an event as bears on who is home. Thousands are read at a time."""

    time: float
    outcome: str
    direction: str
    name: str | None
    label: str | None
    guess: str | None
    people: int
    dismissed: bool


class Events:
    def __init__(self, database: Database, odometer: Odometer, people: People, walks: Walks) -> None:
        self._db = database
        self._odometer = odometer
        self._people = people
        self._walks = walks

    def add(
        self, event: Event, nearest: str | None, walks: Iterable[WalkRow], picture: bytes | None, asks: bool | None
    ) -> Event:
        """The event as it is stored, with its id."""
        with self._db.transaction(write=True) as sql:
            who = [self._people.find(name) if name else None for name in (event.name, nearest, event.guess)]
            if any(name and not person for name, person in zip((event.name, nearest, event.guess), who, strict=True)):
                walks, picture = (), None  # they were forgotten a moment ago
            what = event.outcome, event.direction, event.score, event.reason, json.dumps(event.details), event.people
            cursor = sql.execute(
                """INSERT INTO events (time, trusted_time, odometer, outcome, direction, score, reason, details, people,
                    person, nearest, guess, asks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (event.time, *self._odometer.stamp(), *what, *who, asks),
            )
            added = cursor.lastrowid or 0
            for row in walks:
                self._walks.insert(row, event=added)
            if picture and len(picture) <= MAX_PICTURE_BYTES:
                sql.execute("INSERT INTO pictures VALUES (?, ?)", (added, picture))
            return self.get(added)

    def latest(
        self,
        limit: int | None = 50,
        *,
        after: int | None = None,
        before: int | None = None,
        since: float | None = None,
        name: str | None = None,
        outcome: str | None = None,
        review: bool = False,
    ) -> list[Event]:
        """Newest first. `after` and `before` are ids, `since` is a Unix time, and `review` is for the unanswered."""
        tests = {
            "events.id > ?": None if after is None else as_id(after),
            "events.id < ?": None if before is None else as_id(before),
            "time >= ?": since,
            "coalesce(label, person) = ?": None if name is None else self._people.id_of(name),
            "outcome = ?": outcome,
            f"events.id IN (SELECT event FROM walks WHERE person IS NULL) AND {WANTS_ANSWER} = ?": review or None,
        }
        return self._select({test: value for test, value in tests.items() if value is not None}, limit)

    def passages(self, limit: int) -> list[Passage]:
        """Newest first."""
        rows = self._db.rows(
            f"""SELECT time, outcome, direction, named.name, labelled.name, guessed.name, events.people, dismissed
            FROM {_WITH_NAMES} ORDER BY events.id DESC LIMIT ?""",
            limit,
        )
        return list(map(Passage._make, rows))

    def get(self, event_id: int) -> Event:
        found = self._select({"events.id = ?": as_id(event_id)}, 1)
        if not found:
            raise EdgegaitError(f"there is no event {event_id}")
        return found[0]

    def unnamed(self, limit: int) -> list[int]:
        """The ids of the latest visits that have no name and still have a walk."""
        return self._with_walks("coalesce(label, person) IS NULL", limit)

    def refused(self, limit: int) -> list[int]:
        """The ids of the latest visits that still have a walk, and that were asked about or dismissed."""
        return self._with_walks("label IS NULL AND (asks OR dismissed)", limit)

    def picture(self, event_id: int) -> bytes | None:
        """The visit's JPEG, if one is held."""
        return self._db.value("SELECT CAST(jpeg AS BLOB) FROM pictures WHERE event = ?", self.get(event_id).id)

    def _with_walks(self, test: str, limit: int) -> list[int]:
        rows = self._db.rows(
            f"""SELECT id FROM events WHERE id IN (SELECT event FROM walks WHERE person IS NULL) AND {test}
            ORDER BY id DESC LIMIT ?""",
            limit,
        )
        return [event for (event,) in rows]

    def _select(self, tests: Mapping[str, object], limit: int | None) -> list[Event]:
        rows = self._db.rows(
            f"""SELECT events.id, time, outcome, named.name, direction, score, reason, labelled.name,
                (SELECT count(*) FROM walks WHERE event = events.id), details, guessed.name, events.people,
                events.id IN (SELECT event FROM pictures),
                CASE WHEN label IS NULL THEN NULL WHEN confirmed THEN 'confirmed' ELSE 'owner' END,
                dismissed, {WANTS_ANSWER}
            FROM {_WITH_NAMES} WHERE {" AND ".join(tests) or "true"} ORDER BY events.id DESC LIMIT ?""",
            *tests.values(),
            -1 if limit is None else as_id(limit),
        )
        try:
            return list(map(_event_in, rows))
        except (ValueError, TypeError):
            raise self._db.damaged("an event is unreadable") from None


def _event_in(row: Sequence[Any]) -> Event:
    *plain, details, guess, people, picture, label_source, dismissed, wants_answer = row
    plain += json.loads(details), guess, people, bool(picture), label_source, bool(dismissed), bool(wants_answer)
    return Event(*plain)
