"""Requests that show a visit to the owner, and take their answer."""

from typing import Annotated

from msgspec import Meta, Struct

from edgegait.door.learning import labels, review
from edgegait.service.daemon import Service
from edgegait.service.messages import EventRecord, event_record
from edgegait.service.requests.request import Id, Limit, Request
from edgegait.service.server import Caller
from edgegait.types.match import Outcome


class Events(Request):
    limit: Limit = 50
    after: Id | None = None
    before: Id | None = None
    name: str | None = None
    outcome: Outcome | None = None

    def answer(self, service: Service, caller: Caller) -> dict[str, list[EventRecord]]:
        found = service.store.gallery.events(
            self.limit, after=self.after, before=self.before, name=self.name, outcome=self.outcome
        )
        return {"events": list(map(event_record, found))}


class Event(Request):
    event: Id

    def answer(self, service: Service, caller: Caller) -> EventRecord:
        return event_record(service.store.gallery.event(self.event))


class EventPicture(Request):
    event: Id

    def answer(self, service: Service, caller: Caller) -> dict[str, bytes | None]:
        return {"jpeg": service.store.gallery.picture(self.event)}


class CardRecord(Struct):
    events: list[EventRecord]
    guess: str | None


class Review(Request):
    def answer(self, service: Service, caller: Caller) -> dict[str, list[CardRecord]]:
        cards = review.cards(service.store.gallery)
        return {"cards": [CardRecord(list(map(event_record, card.events)), card.guess) for card in cards]}


class _Answer(Request):
    event: Id | Annotated[list[Id], Meta(min_length=1, max_length=labels.MOST_AT_ONCE)]

    @property
    def events(self) -> list[int]:
        return self.event if isinstance(self.event, list) else [self.event]


class Label(_Answer):
    name: str
    force: bool = False

    def answer(self, service: Service, caller: Caller) -> labels.Labelled:
        return labels.label(service.store.gallery, self.events, self.name, self.force)


class Unlabel(_Answer):
    def answer(self, service: Service, caller: Caller) -> None:
        service.store.gallery.records.answers.withdraw(self.events)


class Dismiss(_Answer):
    def answer(self, service: Service, caller: Caller) -> None:
        labels.dismiss(service.store.gallery, self.events)
