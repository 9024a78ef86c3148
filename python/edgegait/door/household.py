"""What is stored of the household besides walks: who is home, a mute and a holiday. Light to import."""

from edgegait.door.presence import LONGEST_BLINK_S, Standing, who_is_home
from edgegait.gallery.notes import Mark
from edgegait.gallery.records import Records

LONGEST_MUTE_S = 30 * 86_400
LONGEST_HOLIDAY_DAYS = 365

_DAY_S = 86_400
_LOOK_BACK = 200, 1000, 5000  # visits; whoever has not been seen in so many is unknown
_CLOCK_SLACK_S = 2 * 3600  # a Pi with no network starts from the last hour that it saved


def presence(records: Records, now: float, is_watched: bool = True) -> dict[str, Standing]:
    """With `is_watched` false the service is not running, so the watch has a gap that it has yet to record."""
    names = [person.name for person in records.people.all()]
    marks = [mark for mark in records.notes.marks() if mark.time <= now + _CLOCK_SLACK_S]
    if not is_watched and _has_been_off(records, now):
        marks = sorted([*marks, _gap(records, now)], key=lambda mark: mark.time)
    for limit in _LOOK_BACK:
        events = [event for event in records.events.passages(limit) if event.time <= now + _CLOCK_SLACK_S]
        start = events[-1].time if len(events) == limit else -1
        people = who_is_home(names, reversed(events), [mark for mark in marks if mark.time >= start])
        if start < 0 or all(standing.since for standing in people.values()):
            break
    return people


def add_mark(records: Records, now: float, name: str | None, state: str) -> None:
    records.notes.add_mark(_after_every_visit(records, now), name, state)


def begin_watch(records: Records, now: float) -> None:
    if _has_been_off(records, now) and any(one.state != "unknown" for one in presence(records, now).values()):
        records.notes.add_mark(*_gap(records, now))
    records.notes.set_flag("stopped_at", None)


def end_watch(records: Records, now: float) -> None:
    records.notes.set_flag("stopped_at", now)


def correct_while_off(records: Records, now: float, name: str, state: str) -> None:
    """With nobody watching, it holds no longer than anything else does."""
    name = records.people.resolve(name)
    begin_watch(records, now)
    add_mark(records, now, name, state)
    end_watch(records, now)


def mute(records: Records, now: float, seconds: float) -> float | None:
    records.notes.set_flag("muted_until", now + seconds if seconds else None)
    return muted_until(records, now)


def muted_until(records: Records, now: float) -> float | None:
    until = records.notes.flag("muted_until")
    return until if until and now < until else None


def go_on_holiday(records: Records, now: float, days: float) -> float | None:
    """0 days ends a holiday now."""
    if days or away_until(records, now):
        records.notes.set_flag("away_until", now + days * _DAY_S)
    return away_until(records, now)


def away_until(records: Records, now: float) -> float | None:
    until = records.notes.flag("away_until")
    return until if until and now < until else None


def keeps_unanswered(records: Records, now: float, walks_days: float) -> bool:
    """Back from a holiday, the owner has the usual time to answer."""
    return away_until(records, now - walks_days * _DAY_S) is not None


def _has_been_off(records: Records, now: float) -> bool:
    """After a crash or a power cut there is no saying for how long."""
    stopped_at = records.notes.flag("stopped_at")
    return stopped_at is None or abs(now - stopped_at) > LONGEST_BLINK_S


def _gap(records: Records, now: float) -> Mark:
    return Mark(_after_every_visit(records, records.notes.flag("stopped_at") or now), None, "unknown")


def _after_every_visit(records: Records, now: float) -> float:
    """Even if the clock has been set back a little."""
    return max([now, *(event.time for event in records.events.latest(1) if event.time <= now + _CLOCK_SLACK_S)])
