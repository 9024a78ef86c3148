"""The gallery's calls and commands, for a household and for 500 people with 100,000 events.

python benchmarks/gallery.py
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from processes import EDGEGAIT, cost

from edgegait import Gallery, Walk, read_walks
from edgegait.door.learning.confirming import confirm
from edgegait.door.learning.labels import label
from edgegait.door.learning.review import cards
from edgegait.drawn import ANA, APPROACH, BEN, Mount, Person, Scene, Walker
from edgegait.gallery.backup import changing

SIZES = [(5, 1000, 30), (500, 100_000, 300)]  # people, events, and visits that want an answer
WALKS_EACH = 4


def filmed(person: Person, path: Path) -> Walk:
    Scene([Walker(person, APPROACH, start=1)], Mount()).write(path)
    return read_walks(path)[0]


def variations(walk: Walk) -> Iterator[Walk]:
    """Endless walks that differ by a few cells, which is far quicker than filming them."""
    rng = np.random.default_rng(0)
    while True:
        bits = walk.silhouettes.bits.copy()
        bits[rng.integers(len(bits), size=20)] = 0
        yield replace(walk, silhouettes=replace(walk.silhouettes, bits=bits))


def milliseconds(call: Callable[[], object], times: int = 5) -> str:
    start = time.process_time()
    for _ in range(times):
        call()
    return f"{1000 * (time.process_time() - start) / times:.1f} ms"


def fill(path: Path, others: Iterator[Walk], people: int, events: int, unanswered: int) -> None:
    with Gallery(path) as gallery, changing(gallery.records.database):  # one commit, or filling would take minutes
        for number in range(people - 1):
            gallery.enroll(f"person {number}", islice(others, WALKS_EACH))
        for number in range(events - unanswered):
            gallery.add_event(outcome="known", name=f"person {number % (people - 1)}", direction="arriving")
        for walk in islice(others, unanswered):
            gallery.add_event(outcome="unsure", direction="arriving", walks=[walk])


def calls(path: Path, anas: Iterator[Walk]) -> dict[str, str]:
    figures = {"file": f"{path.stat().st_size / 1e6:.1f} MB", "Gallery()": milliseconds(lambda: Gallery(path).close())}
    with Gallery(path) as gallery:
        visit = partial(gallery.add_event, outcome="unsure", direction="arriving")
        return figures | {
            "enroll": milliseconds(lambda: gallery.enroll("Ana", islice(anas, WALKS_EACH)), 1),
            "first identify": milliseconds(lambda: gallery.identify(next(anas)), 1),
            "identify": milliseconds(lambda: gallery.identify(next(anas))),
            "add_event": milliseconds(lambda: visit(walks=[next(anas)])),
            "add_event, label": milliseconds(lambda: label(gallery, [visit(walks=[next(anas)]).id], "Ana"), 2),
            "add_event, confirm": milliseconds(lambda: confirm(gallery, visit(walks=[next(anas)]).id, "Ana"), 2),
            "review list": milliseconds(lambda: cards(gallery), 1),
            "review list again": milliseconds(lambda: cards(gallery)),
            "events": milliseconds(gallery.events),
            "events of one person": milliseconds(lambda: gallery.events(name="person 1")),
            "people": milliseconds(gallery.people),
            "expire, none due": milliseconds(lambda: gallery.expire(7, 90)),
        }


def commands(home: Path, visit: Path) -> dict[str, str]:
    figures = {}
    for arguments, where in (
        (["list"], home),
        (["events"], home),
        (["enroll", "Ana", "--from", visit], home),
        (["identify", visit], home),
        (["rename", "Ana", "Anna"], home),
        (["export", home / "all.gait"], home),
        (["import", home / "all.gait"], home / "second door"),
        (["forget", "person 1", "--yes"], home),
    ):
        spent = cost(EDGEGAIT, *arguments, home=where)
        figures[f"edgegait {arguments[0]}"] = f"{spent.cpu_s:.2f} s, {spent.megabytes:.0f} MB"
    return figures


def main() -> None:
    with TemporaryDirectory() as name:
        visit, columns = Path(name) / "visit.mp4", []
        others, anas = variations(filmed(BEN, visit)), variations(filmed(ANA, visit))
        for people, events, unanswered in SIZES:
            home = Path(name) / f"{people}"
            fill(home / "gallery.db", others, people, events, unanswered)
            columns.append(calls(home / "gallery.db", anas) | commands(home, visit))
    print(f"{'CPU time':22}", *(f"{f'{people} people, {events} events':>26}" for people, events, _ in SIZES))
    for row in columns[0]:
        print(f"{row:22}", *(f"{column[row]:>26}" for column in columns))


if __name__ == "__main__":
    main()
