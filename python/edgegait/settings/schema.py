"""The whole of the settings."""

from typing import Annotated, Literal

from msgspec import Meta, field

from edgegait.settings.alerts import Alerts
from edgegait.settings.cameras import FIRST_CAMERA, MAX_CAMERAS, CameraSettings
from edgegait.settings.table import AT_THE_TOP, Table, Text

Days = Annotated[float, Meta(ge=0, le=36500)]


class Retention(Table, frozen=True):
    place = "under [retention]"

    events_days: Days = 90
    walks_days: Days = 7  # visitors' walks, kept so that a visit can be labelled
    pictures_days: Days = 0  # 0 takes none


class Settings(Table, frozen=True):
    place = AT_THE_TOP

    cameras: Annotated[dict[str, CameraSettings], Meta(max_length=MAX_CAMERAS)] = field(
        default_factory=lambda: {FIRST_CAMERA: CameraSettings()}
    )
    model: Text = "default"
    strictness: Literal["normal", "strict", "strictest"] = "normal"
    method: Literal["default", "wang-enn"] = "default"
    alerts: Alerts = Alerts()
    retention: Retention = Retention()
