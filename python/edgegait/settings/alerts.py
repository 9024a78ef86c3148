"""The `[alerts]` table."""

import re
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from msgspec import Meta, field

from edgegait.settings.cameras import ESCAPING
from edgegait.settings.table import Table, Text
from edgegait.types.match import Outcome

T = TypeVar("T")

_DAY_MINUTES = 24 * 60
_CLOCK_TIME = r"\s*([01]?\d|2[0-3]|24(?=[:.]00))[:.]([0-5]\d)\s*"
_HOURS = re.compile(f"{_CLOCK_TIME}[-\N{EN DASH}]{_CLOCK_TIME}")
_NTFY_TOPIC = re.compile(r"[-\w]{1,64}", re.ASCII)
_Direction = Literal["arriving", "passing", "leaving"]  # as in types.walk, which loads numpy


class Receiver(Table, frozen=True, kw_only=True):
    """With neither list it hears of every visit. `names` narrows the known visits to those people's."""

    outcomes: tuple[Outcome, ...] | None = None
    names: tuple[Text, ...] | None = None
    directions: Annotated[tuple[_Direction, ...], Meta(min_length=1)] = ("arriving", "passing")
    hours: str | Annotated[tuple[str, ...], Meta(min_length=1)] = "00:00-24:00"
    when: Literal["always", "nobody home", "someone home"] = "always"
    cooldown_s: Annotated[float, Meta(ge=0, le=86400)] = 0
    faults: bool | None = None  # by default, only if it carries messages to a person

    def __post_init__(self) -> None:
        self.minutes_of_the_day()

    @property
    def hears_everyone(self) -> bool:
        return self.outcomes is None and self.names is None

    @property
    def may_act_on_a_name(self) -> bool:
        """It is limited to some visitors and is no messenger, so it may well work a gate."""
        return not self.hears_everyone and not self._carries_messages

    @property
    def takes_pictures(self) -> bool:
        return getattr(self, "pictures", False)  # a pin has no such key

    @property
    def hears_faults(self) -> bool:
        return self._carries_messages if self.faults is None else self.faults

    @property
    def _carries_messages(self) -> bool:
        return False

    def minutes_of_the_day(self) -> list[tuple[int, int]]:
        """The start and end of each span of `hours`. One that ends before it starts runs past midnight."""
        spans = []
        for text in each(self.hours):
            if not (found := _HOURS.fullmatch(text)):
                raise ValueError(f'`hours`: {text!r} is not a span of the 24-hour clock, such as "22:00-07:00"')
            start, end = (60 * int(found[at]) + int(found[at + 1]) for at in (1, 3))
            if end in (start, start % _DAY_MINUTES):
                raise ValueError(f"`hours`: {text!r} starts when it ends; leave `hours` out for the whole day")
            spans.append((start % _DAY_MINUTES, end))
        return spans


class Mqtt(Receiver, frozen=True):
    place = "under [alerts.mqtt]"

    url: str
    username: str | None = None
    password: str | None = None
    ca_file: Text | None = None
    cert_file: Text | None = None
    key_file: Text | None = None
    topic: Text | None = None  # edgegait/HOSTNAME by default
    discovery: bool = True
    discovery_prefix: Text = "homeassistant"
    pictures: bool = False
    controls: bool = True  # the mute switch, and corrections of who is home
    mute_s: Annotated[float, Meta(ge=1, le=86400)] = 3600
    verify_requests: bool = False
    verify_secret: Annotated[str, Meta(min_length=16)] | None = None
    label_requests: bool = False
    confirm_requests: bool = False

    @property
    def _carries_messages(self) -> bool:
        return True

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_url(self.url, "mqtt", "mqtts")
        if (self.ca_file or self.cert_file) and urlsplit(self.url).scheme != "mqtts":
            raise ValueError("`url` must start with mqtts:// for `ca_file` or `cert_file` to be used")
        if self.key_file and not self.cert_file:
            raise ValueError("`key_file` needs `cert_file`")
        for key in ("topic", "discovery_prefix"):
            if re.search(r"[+#\x00-\x1f]|^\$|/$", getattr(self, key) or ""):
                raise ValueError(f"`{key}` can't hold + or #, start with $ or end with /")


class Webhook(Receiver, frozen=True):
    place = "under [[alerts.webhook]]"

    url: str
    format: Literal["json", "ntfy"] = "json"
    headers: dict[str, str] = field(default_factory=dict)
    pictures: bool = False
    reply_topic: str | None = None  # turns ntfy's buttons on

    @property
    def _carries_messages(self) -> bool:
        # A JSON hook that is limited to some visitors may act on any POST, as a gate's relay does.
        return self.format == "ntfy" or self.hears_everyone

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_url(self.url, "http", "https")
        if self.reply_topic is not None:
            if self.format != "ntfy":
                raise ValueError('`reply_topic` needs format = "ntfy"')
            if not _NTFY_TOPIC.fullmatch(self.reply_topic):
                raise ValueError("`reply_topic` is a topic's name alone: up to 64 letters, digits, - and _")
            if self.reply_topic == urlsplit(self.url).path.rstrip("/").rpartition("/")[2]:
                raise ValueError("`reply_topic` must differ from the topic in `url`")
        for name, value in self.headers.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not (value.isascii() and value.isprintable()):
                raise ValueError(f"`headers`: {name!r} and its value must be plain ASCII on one line")


class Command(Receiver, frozen=True):
    place = "under [[alerts.command]]"

    run: Annotated[tuple[str, ...], Meta(min_length=1)]
    timeout_s: Annotated[float, Meta(gt=0, le=300)] = 10
    pictures: bool = False


class Gpio(Receiver, frozen=True):
    place = "under [[alerts.gpio]]"

    pin: Annotated[int, Meta(ge=0, le=27)]
    pulse_s: Annotated[float, Meta(gt=0, le=60)] = 0.5
    active_high: bool = True

    @property
    def hears_everyone(self) -> bool:
        return False  # it may work a lock or a gate, so it must say whom it is for

    @property
    def is_for_nobody(self) -> bool:
        return not (self.outcomes or self.names or self.faults)


class Alerts(Table, frozen=True):
    """`[alerts.webhook]` is one receiver, and `[[alerts.webhook]]` may be repeated."""

    place = "under [alerts]"

    mqtt: Mqtt | None = None
    webhook: Webhook | tuple[Webhook, ...] = ()
    command: Command | tuple[Command, ...] = ()
    gpio: Gpio | tuple[Gpio, ...] = ()
    stale_after_s: Annotated[float, Meta(ge=1, le=3600)] = 60

    @property
    def receivers(self) -> tuple[Receiver, ...]:
        return (*([self.mqtt] if self.mqtt else []), *each(self.webhook), *each(self.command), *each(self.gpio))


def each(receivers: T | tuple[T, ...]) -> tuple[T, ...]:
    return receivers if isinstance(receivers, tuple) else (receivers,)


def _check_url(url: str, *schemes: str) -> None:
    """The message never quotes the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        good = parts.scheme in schemes and parts.hostname and parts.port != 0 and "@" not in parts.fragment
    except ValueError:
        good = False
    if not good:
        shapes = " or ".join(f"{scheme}://HOST" for scheme in schemes)
        raise ValueError(f"`url` must look like {shapes}, with {ESCAPING}")
