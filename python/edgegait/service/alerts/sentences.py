"""The wording of alerts. Importing it does not load numpy."""

from edgegait.service.messages import EventRecord

NOT_ONE_OF_US = "Not one of us"
_DEEDS = {"arriving": "came to the door", "passing": "passed by", "leaving": "went out"}


def sentence(event: EventRecord) -> str:
    """What happened, with all that is known of it."""
    if event.test:
        return "This is a test alert from edgegait"
    height = f", about {event.height_m:.2f} m tall" if event.height_m and event.people == 1 else ""
    doubt = f"unsure: {event.reason}" if event.outcome == "unsure" and event.reason and not event.guess else None
    return _deed(event, _DEEDS[event.direction]) + height + _bracketed(event.entrance, doubt)


def log_entry(event: EventRecord) -> str:
    """What happened, in the few words of a household's log."""
    is_homecoming = event.name and event.direction == "arriving"
    return _deed(event, "came home" if is_homecoming else _DEEDS[event.direction]) + _bracketed(event.entrance)


def visitor(event: EventRecord) -> str:
    if name := event.label or event.name:
        return name
    if event.guess and not event.dismissed:
        return f"Probably {event.guess}"
    return "A stranger" if event.outcome == "stranger" else "Someone"


def fault_sentence(key: str, problem: str | None) -> str:
    return f"Working again: {key}" if problem is None else f"Needs attention: {problem}"


def _deed(event: EventRecord, verb: str) -> str:
    others = event.people - 1
    company = "" if others < 1 else " with someone" if others == 1 else f" with {others} others"
    if others > 0 and not event.name and not event.guess:
        return f"{'Two' if others == 1 else event.people} people {verb} together"
    if event.guess and not (event.label or event.name or event.dismissed):
        return f"Someone, probably {event.guess}, {verb}{company}"
    return f"{visitor(event)} {verb}{company}"


def _bracketed(*remarks: str | None) -> str:
    return f" ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
