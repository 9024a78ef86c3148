"""Thirty days at the door in a few minutes: do memory, threads, open files and disk use stay level?

It is the real service with a real broker and webhook, and a client that looks in five times a second. Only the clock
and the camera are made up. The camera draws 15 frames a second during a visit, and one every 2.5 s in between.
Exits 1 if anything still grows after the second week, or if a visit has not exactly one event and one alert.
Memory includes the drawn frames, which are made once. Under 16 days the disk is still filling with a week's walks.

python benchmarks/soak.py [--days N] [--visits-a-day N]
"""

import argparse
import itertools
import os
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from edgegait import Calibration, Gallery, home
from edgegait.drawn import ANA, BEN, CLEO, Scene
from edgegait.service.client import ServiceError, call
from edgegait.sources.conversion import Converter
from edgegait.sources.feed import Feed

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from service import rig

DAY_S, IDLE_STEP_S = 86_400, 2.5


def serve(days: int, visits_a_day: int) -> None:
    """The service, on a clock that each frame turns forward."""
    from edgegait.service import camera as camera_thread
    from edgegait.service import main

    skipped = 0.0
    for name in ("time", "monotonic", "clock_gettime"):
        setattr(time, name, lambda *clock, true=getattr(time, name): true(*clock) + skipped)  # noqa: B008

    def drawn(*walkers):
        frames = Scene(walkers, rig.MOUNT, rig.FPS).frames()
        return [Converter()(av.VideoFrame.from_ndarray(frame, "bgr24")) for frame, _ in frames]

    empty, visits = itertools.cycle(drawn()), [drawn(rig.arrival(person, 1)) for person in (ANA, BEN, CLEO)]

    def play(frames, step_s):
        nonlocal skipped
        for frame in frames:
            skipped += step_s
            yield frame, skipped

    def wait_for_alerts(number):
        """On this clock they would be stale a moment later."""
        rig.until(lambda: all(one["sent"] + one["dropped"] >= number for one in call("status")["alerts"]))

    def camera():
        yield from play(itertools.islice(empty, 60), 1 / rig.FPS)
        for number, visit in enumerate(itertools.islice(itertools.cycle(visits), days * visits_a_day), 1):
            yield from play(visit, 1 / rig.FPS)
            wait_for_alerts(number)
            yield from play(itertools.islice(empty, round(DAY_S / visits_a_day / IDLE_STEP_S)), IDLE_STEP_S)

    camera_thread.open_feed = lambda *_: Feed(camera())
    main.serve("drawn")


def usage(process: subprocess.Popen, folder: Path) -> tuple[float, int, int, float]:
    about = Path(f"/proc/{process.pid}")
    megabytes = int((about / "status").read_text().partition("VmRSS:")[2].split()[0]) / 1024
    disk_kb = sum(path.stat().st_size for path in folder.iterdir()) / 1024
    return megabytes, len(list((about / "task").iterdir())), len(list((about / "fd").iterdir())), disk_kb


def soak(folder: Path, days: int, visits_a_day: int) -> bool:
    door, mount = home.locate(), rig.MOUNT
    with Gallery(door.gallery) as gallery:
        for person in (ANA, BEN):
            walkers = [rig.arrival(person.another_day(day), 1.5) for day in range(4)]
            gallery.enroll(person.name, [walk for walker in walkers for walk in rig.walks_of(walker)])
    Calibration.from_mount(mount.size, mount.height_m, mount.tilt_deg, mount.fov_deg).save(door.calibration())

    samples: dict[int, list[tuple[float, int, int, float]]] = {}
    with closing(rig.Mosquitto(folder)) as broker, closing(rig.Hooks()) as hooks, (folder / "log").open("w") as log:
        # On this clock a moment's wait for the next frame is a dead camera, so faults are not sent.
        tables = (("mqtt", broker.url), ("webhook", hooks.url))
        text = "".join(f'[alerts.{kind}]\nurl = "{url}"\nfaults = false\n' for kind, url in tables)
        rig.write_settings(door.state, text)
        service = subprocess.Popen([sys.executable, *sys.argv, "--serve"], stderr=log)
        while service.poll() is None:
            time.sleep(0.2)
            with suppress(ServiceError, OSError, IndexError):  # while it starts and stops
                day = call("status")["uptime_s"] // DAY_S + 1
                samples.setdefault(day, []).append(usage(service, door.state))
                call("picture")
                call("verify", name="Ana", timeout=0)

    # The least of each day, since a client or an alert in hand has a thread and a file of its own.
    levels = {day: [min(column) for column in zip(*rows, strict=True)] for day, rows in samples.items() if day <= days}
    print(f"{'day':>4}{'memory MB':>11}{'threads':>9}{'files':>7}{'disk kB':>9}")
    for day, (megabytes, threads, files, disk_kb) in levels.items():
        if day in (1, days // 2, days) or day % 5 == 0:
            print(f"{day:>4}{megabytes:>11.1f}{threads:>9}{files:>7}{disk_kb:>9.0f}")
    with Gallery(door.gallery) as gallery:
        events = len(gallery.events(None))
    print(f"{days * visits_a_day} visits, {events} events, {len(hooks.posts)} alerts, exit status {service.returncode}")
    middle, last = levels[days // 2], levels[days]
    allowed = 2, 0, 0, 0.3 * visits_a_day * days / 2  # events are kept for 90 days, at under 300 bytes each
    is_level = all(after - before <= slack for before, after, slack in zip(middle, last, allowed, strict=True))
    return is_level and events == len(hooks.posts) == days * visits_a_day and service.returncode == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--visits-a-day", type=int, default=20)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.days, options.visits_a_day)
    else:
        with TemporaryDirectory() as scratch:
            os.environ["EDGEGAIT_HOME"] = f"{scratch}/home"
            sys.exit(0 if soak(Path(scratch), options.days, options.visits_a_day) else 1)
