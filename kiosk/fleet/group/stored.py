"""What the server keeps of a group, and under which keys."""

import hashlib
import json
import re
import secrets
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from kiosk.engine.group.model import Group
from kiosk.engine.saves.groups import dump_group, load_group
from kiosk.fleet.names import kiosk_of
from kiosk.package.story import Story
from kiosk.site.settings.model import FleetSettings, parse_server

FORMAT = 1
LONGEST_NAME = 64
RULE = "write it like nats://HOST:PORT/NAME"


class GroupError(Exception):
    """A group cannot be joined or read. The text is one line."""


class NoSuchGroupError(GroupError):
    pass


class OtherStoryError(GroupError):
    pass


class ServerAwayError(GroupError):
    pass


@dataclass(frozen=True)
class StoredGroup:
    story: str
    title: str
    has_code: bool = False
    """Started at a kiosk, and so erased when its last reader leaves."""
    begun: bool = False
    mark: str = field(default_factory=lambda: secrets.token_hex(8))
    """Tells this group from a later one that is given the same code."""
    group: Group = field(default_factory=Group)
    spread: float = field(default=0, compare=False)
    """The longest pause, in seconds, between one reader's tries to change it."""

    def encode(self) -> bytes:
        data = {"format": FORMAT, **vars(self), "group": dump_group(self.group)}
        return json.dumps(data, separators=(",", ":")).encode()

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        try:
            data = json.loads(stored)
            if data["format"] > FORMAT:
                raise OtherStoryError("That group was started by a newer Wayside.")
            return cls(
                str(data["story"]),
                str(data["title"]),
                bool(data["has_code"]),
                bool(data["begun"]),
                str(data["mark"]),
                load_group(data["group"]),
                float(data["spread"]),
            )
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise OtherStoryError("That group is damaged, or is from a newer Wayside.") from error


def identity_of(story: Story) -> str:
    """Identifies a story by its id or else by its lines, since a file's name says little."""
    declared = story.package.declared_id or story.program.about.id
    return declared or hashlib.sha256(repr(story.program.line_hashes).encode()).hexdigest()[:16]


def record_key(group: str) -> str:
    return f"{_escaped(group)}.state"


def heartbeat_key(group: str, reader: str) -> str:
    return f"{_escaped(group)}.readers.{_escaped(reader)}"


def _escaped(name: str) -> str:
    def spelt_out(found: re.Match[str]) -> str:
        return "".join(f"={byte:02x}" for byte in found[0].encode(errors="surrogatepass"))

    return re.sub(r"[^A-Za-z0-9_-]", spelt_out, name)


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
