"""What each tap on a paired phone costs the door, for a household and for ten times that.

The figures are the CPU time of the service and the page's server together, with a new TLS connection for each request.
The walkers are drawn.

python benchmarks/page_actions.py
"""

import json
import os
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from door import cpu_s
from edgegait import Gallery, home
from edgegait.drawn import Mount, Person

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from drawn_walks import walk_of, walks_of
from service import rig
from web.site_rig import LastingPage

# People, with four walks each; visits, and as many claims; visits that want an answer, five to a stranger.
SIZES = [(5, 500, 20), (50, 5000, 200)]
REPEATS = 5


def furnish(people: int, visits: int, unanswered: int) -> list[int]:
    """The ids of one stranger's five visits."""
    rig.write_settings(home.locate().config, "[retention]\npictures_days = 7")
    grain = np.random.default_rng(0).integers(0, 255, (120, 60, 3), np.uint8)
    picture = cv2.imencode(".jpg", cv2.resize(grain, (240, 480)))[1].tobytes()
    with Gallery(home.locate().gallery) as gallery:
        for number in range(people):
            gallery.enroll(f"Resident {number}", walks_of(Person.random(number), 4))
        with gallery.records.database.transaction(write=True):
            for number in range(visits):
                name, direction = f"Resident {number % people}", ("arriving", "leaving")[number // people % 2]
                event = gallery.add_event(outcome="known", name=name, direction=direction)
                gallery.add_claim(event.time, name, "yes", None, event.id)
        walks = (walk_of(Person.random(1000 + number // 5), number % 5) for number in range(unanswered))
        added = [gallery.add_event(outcome="stranger", direction="arriving", walks=[w], picture=picture) for w in walks]
    return [event.id for event in added[-5:]]


def measure(folder: Path, size: tuple[int, int, int]) -> dict[str, float]:
    group, spent = furnish(*size), {}
    with closing(rig.Stage(Mount(size=(160, 120)))) as stage, closing(LastingPage()) as page:
        service, cookie = rig.Service(folder, "--source", stage.url), page.pair("phone")

        def tap(action: str, op: str, share: float = 1 / REPEATS, **arguments: object) -> None:
            before = cpu_s(service.process) + cpu_s(page.process)
            reply = json.loads(page.post(op, cookie, **arguments).data)
            assert "result" in reply, reply
            spent[action] = spent.get(action, 0) + share * (cpu_s(service.process) + cpu_s(page.process) - before)

        try:
            service.ready()
            for repeat in range(REPEATS):
                tap("the review list", "review")
                tap("again, with nothing new", "review")
                tap("the names to offer", "people")
                tap("one visit", "event", event=group[0])
                tap("its picture", "event_picture", event=group[0])
                tap("its walk", "silhouettes", event=group[0])
                tap("a person's visits", "events", name="Resident 0", limit=20)
                tap("label five visits", "label", event=group, name="Courier")
                tap("undo that", "unlabel", event=group)
                tap("not one of us", "dismiss", event=group)
                tap("undo that too", "unlabel", event=group)
                tap("who is home", "home")
                tap("correct it", "set_home", name="Resident 0", state=("home", "away")[repeat % 2])
                tap("mute", "mute", seconds=3600)
                tap("holiday", "holiday", days=14)
                tap("the pictures switch", "set_pictures", days=8 + repeat)
                tap("the claims", "claims")
                tap("the status", "status")
                tap("a pairing code", "invite")
        finally:
            service.stop()
    return spent


def main() -> None:
    columns = []
    for size in SIZES:
        with TemporaryDirectory() as scratch:
            os.environ["EDGEGAIT_HOME"] = scratch
            columns.append(measure(Path(scratch), size))
    print(f"{'people, visits, unanswered':<30}", *(f"{str(size)[1:-1]:>16}" for size in SIZES))
    for action in columns[0]:
        print(f"{action:<30}", *(f"{1000 * column[action]:>13.0f} ms" for column in columns))


if __name__ == "__main__":
    main()
