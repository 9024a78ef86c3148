"""The settings of one camera."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from edgegait.settings.table import AT_THE_TOP, Table, Text
from edgegait.types.camera import Zones

ESCAPING = "any / ? # @ or % in a password written as %2F %3F %23 %40 or %25"  # in an address
FIRST_CAMERA = "door"
MAX_CAMERAS = 8

_FINGERPRINT = re.compile(r"\s*(sha256:)?\s*([0-9a-f]{2}[:\s]*){32}", re.IGNORECASE)

Share = Annotated[float, Meta(ge=0, le=1)]
Outline = Annotated[tuple[tuple[Share, Share], ...], Meta(min_length=3, max_length=100)]
Outlines = Annotated[tuple[Outline, ...], Meta(max_length=32)]


def check_name(name: str) -> None:
    """Of a camera or an entrance. Such names go into file names and topics."""
    if not re.fullmatch(r"[\w-]{1,32}", name):
        raise ValueError(f"{name!r} is not a name of up to 32 letters, digits, - and _")


class ZoneSettings(Table, frozen=True):
    place = "under [zones]"

    watch: Outlines = ()
    ignore: Outlines = ()
    door: tuple[Share, Share] | None = None

    def for_tracker(self) -> Zones:
        return Zones(self.watch, self.ignore, self.door)


class CameraSettings(Table, frozen=True):
    place = AT_THE_TOP

    source: Text = "camera"
    rotation: Literal[0, 90, 180, 270] = 0
    zones: ZoneSettings = ZoneSettings()
    entrance: str | None = None  # cameras at different entrances are not fused
    certificate: str | None = None  # the SHA-256 fingerprint of a network camera's own certificate
    # Streams and files come as they are; the rest is asked of Pi and USB cameras.
    width: Annotated[int, Meta(ge=160, le=3840)] = 640
    fps: Annotated[float, Meta(ge=5, le=60)] = 25
    focus_m: Annotated[float, Meta(ge=0.1, le=1000)] = 4

    def __post_init__(self) -> None:
        if self.entrance is not None:
            try:
                check_name(self.entrance)
            except ValueError as error:
                raise ValueError(f"entrance: {error}") from None
        if self.certificate is not None and not _FINGERPRINT.fullmatch(self.certificate):
            raise ValueError("certificate: expected a SHA-256 fingerprint, as `edgegait doctor` gives it")
