"""Where a group is, as `--group` gives it."""

from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from kiosk.fleet.names import kiosk_of
from kiosk.station.settings import FleetSettings, parse_server

LONGEST_NAME = 64
RULE = "write it like nats://HOST:PORT/NAME"


def read_address(url: str) -> tuple[FleetSettings, str]:
    """The server and the group's name. Raises `ValueError`, which never repeats a password."""
    try:
        parts = urlsplit(url.strip())
        server = parse_server(parts.netloc.rpartition("@")[2])
    except ValueError:
        raise ValueError(RULE) from None
    name = unquote(parts.path.strip("/"))
    if parts.scheme != "nats" or parts.query or parts.fragment or not name:
        raise ValueError(RULE)
    if len(name) > LONGEST_NAME:
        raise ValueError(f"a group's name has up to {LONGEST_NAME} characters")
    user = unquote(parts.username) if parts.username else None
    password = SecretStr(unquote(parts.password)) if parts.password else None
    settings = FleetSettings(server=server, user=user, password=password)
    return settings.model_copy(update={"name": kiosk_of(user) or settings.name}), name
