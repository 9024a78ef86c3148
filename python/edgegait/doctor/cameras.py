"""Checks of what the door sees: each camera, and its mount."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import LiteralString

from edgegait.doctor import unit
from edgegait.doctor.finding import Finding, cause_and_remedy, failed, ok, warning
from edgegait.door.mount import Mount
from edgegait.errors import EdgegaitError
from edgegait.home import INSTALLED, Home
from edgegait.service.client import Message
from edgegait.settings import Settings
from edgegait.settings.cameras import ESCAPING, CameraSettings
from edgegait.sources.feed import is_recording, open_feed, without_secrets

_SLOWEST_FPS = 7  # below it, walks are too coarse to tell people apart
_MOST_DROPPED = 0.2  # of the frames
_NAMESPACE_REFUSED = "Failed to unshare execution context"  # libcamera's words, in process.cpp

_ON_THE_NETWORK = "check the address in `source`, and that the camera is switched on and on the network"
_LOGIN = f"check the user name and password in `source`, with {ESCAPING}"
# Words by which a camera's problem is known, and its remedy where the usual one would mislead.
_CAUSES: dict[LiteralString, str | None] = {
    "covered": "clean the lens, and take away what is in front of it",
    "too dark": "light the path, or use a NoIR camera with an infrared lamp",
    "frozen": "switch the camera off and on again",
    "certificate": "do as that says, on the line after this camera's `source` in the settings",
    "Unauthorized": _LOGIN,
    "Forbidden": _LOGIN,
    "Not Found": "check the path at the end of `source` against the camera's manual",
    "decode": "set the camera to send H.264",
    "picamera2": "run the installer again; for a USB or network camera, set `source`",
    **dict.fromkeys(("Connection refused", "No route", "unreachable", "timed out", "stopped answering", "ended")),
    **dict.fromkeys(("no camera found", "in use", "stopped sending", "no frames", "see the log")),
    **dict.fromkeys(("No such file", "Permission denied", "not permitted", "busy")),
}


def examine(home: Home, settings: Settings | None, status: Message | None) -> Iterator[Finding]:
    chosen = settings.cameras if settings else {}
    for camera in status["cameras"] if status else map(_try, chosen, chosen.values()):
        yield _fault(home, camera) if camera["problem"] else _flow(camera)
        yield from _mount(home, camera)


def _try(name: str, settings: CameraSettings) -> Message:
    found: Message = {"name": name, "source": without_secrets(settings.source), "problem": None, "size": None}
    try:
        with closing(open_feed(settings).frames) as frames:
            next(frames)
    except EdgegaitError as error:
        found["problem"] = str(error)
    return found


def _fault(home: Home, camera: Message) -> Finding:
    check, source, problem = f"camera {camera['name']}", camera["source"], camera["problem"]
    if "://" in source:
        usual = _ON_THE_NETWORK
    elif is_recording(source):
        usual = "check `source` in the settings"
    else:
        usual = "check its cable, that this account is in the group video, and that no other program has it"
    if source.startswith("camera") and "fps" in camera and not camera["blind"]:
        journal = unit.journal(home)
        if (
            _NAMESPACE_REFUSED in journal
            and unit.properties(home, "RestrictNamespaces").get("RestrictNamespaces") == "yes"
        ):
            detail = "libcamera wants namespaces for this camera's unsigned IPA module, and the service may make none"
            remedy = (
                "run `sudo systemctl edit edgegait`, add the lines `[Service]` and `RestrictNamespaces=user net`, "
                "and run `sudo systemctl restart edgegait`"
            )
            return failed(check, "namespaces", detail, remedy)
        if home == INSTALLED and not journal:
            usual += "; `sudo edgegait doctor` reads the service's log too"
    cause = next((words for words in _CAUSES if words in problem.removeprefix(source)), "other")
    return failed(check, cause, problem, _CAUSES.get(cause) or usual)


def _flow(camera: Message) -> Finding:
    check, source = f"camera {camera['name']}", camera["source"]
    if "fps" not in camera:
        return ok(check, f"{source} gives a picture")
    if not camera["arriving"]:
        return warning(check, "starting", f"{source} is still starting", "try again in ten seconds")
    smaller = "use the camera's sub-stream in `source`" if "://" in source else "lower `width` in the settings"
    smaller += "; `edgegait bench` says what size this device keeps up with"
    if camera["behind"]:
        return warning(check, "behind", f"{source} has been read too slowly, so part of it was skipped", smaller)
    detail = f"{source} gives {camera['fps']:g} frames a second, and {camera['dropped']} were dropped"
    if camera["dropped"] > _MOST_DROPPED * camera["frames"]:
        return warning(check, "dropping frames", detail, smaller)
    if 0 < camera["fps"] < _SLOWEST_FPS:
        return warning(check, "too slow", detail, f"set the camera to 10 frames a second or more, or {smaller}")
    return ok(check, detail)


def _mount(home: Home, camera: Message) -> Iterator[Finding]:
    check, mount = f"mount {camera['name']}", Mount(home, camera["name"], time.time())
    if problem := mount.problem(camera["size"]):
        cause, remedy = cause_and_remedy(problem)
        if mount.has_moved or mount.is_stale:
            yield failed(check, "moved" if mount.has_moved else "moved since calibrating", cause, remedy)
        else:
            yield failed(check, "unusable calibration", problem, "run `edgegait calibrate` again")
    elif mount.calibration:
        yield ok(check, f"calibrated to {mount.calibration.error_cm:.1f} cm")
