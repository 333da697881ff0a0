"""What a site can set."""

import re
import socket
import zoneinfo
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from hardware.adapter import Adapter
from hardware.options import DeviceOptions
from kiosk.rea.patterns.pattern import PatternError, compile_pattern
from kiosk.site.settings.hours import OpeningHours

SIDES = range(320, 4097)
SIZE_RULE = f'a size like "720x1280", with each side from {SIDES[0]} to {SIDES[-1]}'
NATS_PORT = 4222
SERVER_RULE = f'an address like "nats://gallery.local:{NATS_PORT}"'
KIOSK_NAME = r"^[A-Za-z0-9_-]{1,40}$"
KIOSK_NAME_RULE = 'up to 40 letters, digits, - and _, like "great-hall"'
PATTERN_RULE = r"a pattern in single quotes, like 'T-\d{6}'"

Where = Literal["above", "below", "left", "right", "behind"]
WHERE_RULE = '"above", "below", "left", "right" or "behind"'


def parse_size(text: object) -> tuple[int, int]:
    """Reads a size such as `720x1280`. Raises `ValueError`."""
    found = re.fullmatch(r"(\d{1,4}) ?[x×] ?(\d{1,4})", str(text).strip(), re.IGNORECASE)
    if not found or not all(int(side) in SIDES for side in found.groups()):
        raise ValueError(SIZE_RULE)
    return int(found[1]), int(found[2])


def parse_server(text: object) -> str | None:
    """Reads an address, which is shown and so may hold no password. Raises `ValueError`."""
    if text is None:
        return None
    address = r"(?:nats://)?([\w-]{1,63}(?:\.[\w-]{1,63})*|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?"
    found = isinstance(text, str) and re.fullmatch(address, text.strip(), re.ASCII | re.IGNORECASE)
    if not found or not 0 < (port := int(found[2] or NATS_PORT)) < 2**16:
        raise ValueError(SERVER_RULE)
    return f"nats://{found[1]}:{port}"


def _host_name() -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "-", socket.gethostname().partition(".")[0])[:40] or "kiosk"


def _not_blank(text: object) -> object:
    """Refuses blank text: an empty path would quietly mean the settings' own folder."""
    if isinstance(text, str) and (not text.strip() or "\0" in text):
        raise ValueError
    return text


def _is_a_time_zone(key: str | None) -> str | None:
    try:
        zoneinfo.ZoneInfo("UTC" if key is None else key)
    except (KeyError, OSError):
        raise ValueError from None
    return key


def _is_a_certificate(text: str | None) -> str | None:
    """Checks a PEM certificate, and takes out any indent that an editor gave it."""
    if text is None:
        return None
    import ssl

    pem = "\n".join(filter(None, map(str.strip, text.splitlines())))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, TypeError, ValueError):
        raise ValueError from None
    return pem


class ScreenSettings(DeviceOptions):
    size: Annotated[tuple[int, int], BeforeValidator(parse_size)] = Field(
        default=(1024, 640), description=SIZE_RULE
    )
    fullscreen: bool = Field(default=False, description="true or false")
    rotation: Literal[0, 90, 180, 270] = Field(
        default=0, description="0, 90, 180 or 270 degrees anticlockwise"
    )
    sleep_after: float = Field(
        default=0,
        title="Sleep",
        ge=0,
        strict=True,
        description="a number of seconds, or 0 for never",
    )
    width_mm: float | None = Field(
        default=None,
        ge=40,
        le=3000,
        strict=True,
        description="the picture's width in millimetres, from 40 to 3000",
    )
    camera_at: Where | None = Field(default=None, description=WHERE_RULE)
    nfc_at: Where | None = Field(default=None, description=WHERE_RULE)


_LANGUAGE = r"^[a-z]{2,3}([-_][A-Za-z0-9]{2,8})*$"


class VisitSettings(DeviceOptions):
    handheld: bool = Field(default=False, title="Handheld", description="true or false")
    idle_after: float = Field(
        default=120,
        title="Idle time",
        ge=0,
        strict=True,
        description="a number of seconds, or 0 for never",
    )
    i_am_here: bool = Field(default=False, title="Offer “I am here”", description="true or false")
    interface_sounds: bool = Field(default=True, description="true or false")
    language: str | None = Field(
        default=None,
        pattern=_LANGUAGE,
        description='a language\'s code, like "en" or "de"',
    )
    languages: list[Annotated[str, Field(pattern=_LANGUAGE)]] | None = Field(
        default=None, description='a list of languages\' codes, like ["cy", "en"]'
    )
    staff_language: str | None = Field(
        default=None, pattern=_LANGUAGE, description='a language\'s code, like "en" or "de"'
    )
    voices: Annotated[Path | None, BeforeValidator(_not_blank)] = Field(
        default=None, description="the path of a folder of Piper voices, in quotes"
    )


class FleetSettings(DeviceOptions):
    server: Annotated[str | None, BeforeValidator(parse_server)] = Field(
        default=None, description=SERVER_RULE
    )
    name: str = Field(default_factory=_host_name, pattern=KIOSK_NAME, description=KIOSK_NAME_RULE)
    user: str | None = Field(default=None, description='a name in quotes, like "kiosk-hall"')
    password: SecretStr | None = Field(default=None, description="text in quotes")
    secret: str = Field(default="", repr=False, description="text in quotes")
    authority: Annotated[str | None, AfterValidator(_is_a_certificate)] = Field(
        default=None, repr=False, description="the whole certificate, as wayside fleet add wrote it"
    )


def _is_a_pattern(text: str | None) -> str | None:
    try:
        compile_pattern(text or "")
    except PatternError as error:
        raise ValueError(str(error)) from None
    return text


Pattern = Annotated[str | None, BeforeValidator(_not_blank), AfterValidator(_is_a_pattern)]


class TokenSettings(DeviceOptions):
    tickets: Pattern = Field(default=None, description=PATTERN_RULE)
    tags: Pattern = Field(default=None, description=PATTERN_RULE)
    hours: float = Field(
        default=12, gt=0, le=168, strict=True, description="a number of hours, up to 168"
    )


class StudioSettings(DeviceOptions):
    address: str = Field(
        default="", pattern=r"^(\d+(\.\d+){3})?$", description='an address like "192.168.1.20"'
    )
    port: int = Field(default=8443, ge=0, le=65535, description="a number, like 8443")
    idle_minutes: float = Field(default=30, gt=0, le=480, description="a number from 1 to 480")


class SiteSettings(DeviceOptions):
    """All of the file but the devices' tables."""

    story: Annotated[Path | None, BeforeValidator(_not_blank)] = Field(
        default=None, description="the path of a .rea file, a folder or a .reast archive, in quotes"
    )
    data: Annotated[Path | None, BeforeValidator(_not_blank)] = Field(
        default=None, description="the path of a folder, in quotes"
    )
    scanner: bool = Field(default=False, description="true or false")
    loudspeaker: Annotated[str | None, BeforeValidator(_not_blank)] = Field(
        default=None, description='a name from the Loudspeaker page, like "HDMI 1"'
    )
    time_zone: Annotated[str | None, AfterValidator(_is_a_time_zone)] = Field(
        default=None, description='a zone\'s name, like "Europe/London"'
    )
    hours: OpeningHours = Field(default=OpeningHours(), description="a table, headed [hours]")
    screen: ScreenSettings = Field(default=ScreenSettings(), description="a table, headed [screen]")
    visit: VisitSettings = Field(default=VisitSettings(), description="a table, headed [visit]")
    fleet: FleetSettings = Field(default=FleetSettings(), description="a table, headed [fleet]")
    tokens: TokenSettings = Field(default=TokenSettings(), description="a table, headed [tokens]")
    studio: StudioSettings = Field(default=StudioSettings(), description="a table, headed [studio]")


class Switch(DeviceOptions):
    """What every device's table has."""

    enabled: bool = Field(default=True, description="true or false")


@dataclass(frozen=True)
class Settings:
    story: Path | None
    data: Path | None
    scanner: bool
    screen: ScreenSettings
    devices: Mapping[str, Callable[[], Adapter]]
    """By name, how to build each device that is on. Building may raise `PluginError`."""
    broken: Mapping[str, str]
    """By name, the advice for each device that is on but whose adapter cannot be loaded."""
    loudspeaker: str | None = None
    time_zone: str | None = None
    hours: OpeningHours = field(default_factory=OpeningHours)
    visit: VisitSettings = field(default_factory=VisitSettings)
    fleet: FleetSettings = field(default_factory=FleetSettings)
    tokens: TokenSettings = field(default_factory=TokenSettings)
    studio: StudioSettings = field(default_factory=StudioSettings)
    folder: Path = Path()
    """Where relative paths start."""
    written: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The file's keys and tables."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """By dotted key, what staff have changed on the screen."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """By dotted key, why a change is not in use."""
    document: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """What is written, with the changes that are in use."""

    @property
    def switched_on(self) -> frozenset[str]:
        return frozenset({*self.devices, *self.broken})


def token_patterns(settings: Settings) -> dict[str, str]:
    """The patterns of tokens, by kind of input. It is empty while tokens are off."""
    patterns = {"scan": settings.tokens.tickets, "nfc": settings.tokens.tags}
    return {kind: pattern for kind, pattern in patterns.items() if pattern}
