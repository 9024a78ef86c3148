"""What the page costs the service, and whether a frame is lost to it. It needs ffmpeg and Chromium.

A 640x480 clip plays at 25 frames a second, with one visit in each spell. It takes about two minutes.

python benchmarks/page.py
"""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from door import cpu_s, megabytes
from edgegait import Calibration, Gallery, home
from edgegait.drawn import ANA, APPROACH, Mount, Scene, Walker

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from service import rig
from web.site_rig import PHONE, LastingPage, Ui, chromium

FPS, SPELL_S, MOUNT = 25, 20, Mount()
# A file waits for a slow reader, and so could never show a loss. This makes it behave as a camera with four buffers.
AS_A_CAMERA = f"""
import sys, time
from edgegait.cli import main
from edgegait.sources import feed

def impatient(frames, paced=feed.paced):
    start = None
    for frame, seconds in paced(frames):
        start = start or time.monotonic()
        if time.monotonic() - start - seconds < 4 / {FPS}:
            yield frame, seconds

feed.paced, sys.argv = impatient, sys.argv[3:]
main()
"""


def film(folder: Path) -> Path:
    spell, clip = folder / "spell.mp4", folder / "clip.mp4"
    Scene([Walker(ANA, APPROACH, start=8)], MOUNT, FPS, seconds=SPELL_S).write(spell)
    subprocess.run(["ffmpeg", "-loglevel", "error", "-stream_loop", "20", "-i", spell, "-c", "copy", clip], check=True)
    return clip


def furnish() -> None:
    walks = [walk for day in range(4) for walk in rig.walks_of(Walker(ANA.another_day(day), APPROACH, start=2), MOUNT)]
    with Gallery(home.locate().gallery) as gallery:
        gallery.enroll("Ana", walks)


def spell(
    name: str, service: rig.Service, ui: Ui | LastingPage | None = None, wait: Callable[[float], None] = time.sleep
) -> None:
    processes = [one.process for one in (service, ui) if one]
    [before], start = service.status()["cameras"], list(map(cpu_s, processes))
    wait(SPELL_S)
    shares = [f"{(cpu_s(process) - was) / SPELL_S:.1%}" for process, was in zip(processes, start, strict=True)]
    [after] = service.status()["cameras"]
    frames, dropped = (after[key] - before[key] for key in ("frames", "dropped"))
    print(f"{name:<36}{shares[0]:>8}{''.join(shares[1:]):>8}{frames:>8}{dropped:>9}", flush=True)


def frozen_for_a_second(service: rig.Service, seconds: float) -> None:
    service.process.send_signal(signal.SIGSTOP)
    time.sleep(1)
    service.process.send_signal(signal.SIGCONT)
    time.sleep(seconds - 1)


def watch(service: rig.Service, ui: Ui) -> None:
    with chromium() as browser, ExitStack() as stalled:
        page, pictures = browser.new_page(**PHONE), []
        page.goto(f"{ui.link}#live")
        page.locator("#grid .figure").wait_for()
        page.on("requestfinished", lambda request: request.url.endswith("/picture") and pictures.append(request))

        def look(seconds: float) -> None:
            page.wait_for_timeout(1000 * seconds)

        spell("the live view open", service, ui, look)
        rate, size = len(pictures) / SPELL_S, pictures[-1].sizes()["responseBodySize"]
        for _ in range(8):
            ui.stall(stalled.enter_context(socket.socket()), pictures=30)
        spell("and eight stalled connections", service, ui, look)
    print(f"(the live view showed {rate:.1f} pictures a second, of {size / 1000:.0f} kB each)")


def measure(folder: Path) -> None:
    furnish()
    Calibration.from_mount(MOUNT.size, MOUNT.height_m, MOUNT.tilt_deg, MOUNT.fov_deg).save(home.locate().calibration())
    service = rig.Service(folder, "--source", film(folder), prefix=[sys.executable, "-c", AS_A_CAMERA])
    try:
        service.ready().wait_for(lambda status: status["uptime_s"] > SPELL_S)  # the first visit loads the model
        print(f"{'share of one core':<36}{'service':>8}{'page':>8}{'frames':>8}{'dropped':>9}")
        spell("the page off", service)
        with closing(LastingPage()) as lasting:
            spell("the page on, and open on no phone", service, lasting)
            print(f"(its process holds {megabytes(lasting.process):.0f} MB)")
        with closing(Ui()) as ui:
            watch(service, ui)
        spell(
            "control: the service frozen for 1 s", service, wait=lambda seconds: frozen_for_a_second(service, seconds)
        )
    finally:
        service.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["EDGEGAIT_HOME"] = scratch
        measure(Path(scratch))
