"""Writes a server's folder. Done again, it keeps the passwords and whatever is not named anew."""

import ipaddress
import os
import secrets
import shutil
import socket
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import bcrypt
from pydantic import BaseModel, ValidationError

from kiosk.fleet import names, setup_files
from kiosk.fleet.setup_files import Place
from kiosk.station.disk import locked, replacing
from kiosk.station.settings import parse_server

USERS = names.KIOSK, names.PROP, names.STAFF
RECORD = "setup.json"
SERVER_SETTINGS = "server.conf"
UNIT = "wayside-server.service"
FOR_KIOSKS, FOR_STAFF, FOR_PROPS = "kiosk.toml", "staff.toml", "props.txt"
DEBIAN_PROGRAM = "/usr/sbin/nats-server"

_HASH_COST = 4
"""The least. No speed of guessing finds 128 random bits, and each connection pays the cost."""


class SetupError(Exception):
    """Its text is one line. Nothing has been changed."""


class _Login(BaseModel):
    password: str
    hashed: str


class _Record(BaseModel):
    format: Literal[1] = 1
    place: Place
    address: str | None
    secret: str
    logins: dict[str, _Login]


@dataclass(frozen=True)
class Written:
    place: Place
    new_passwords: list[str]
    """The users who have one."""


def set_up(
    folder: Path,
    place: Mapping[str, Any],
    address: str | None = None,
    renew: Collection[str] = (),
) -> Written:
    """`place` has those of a `Place`'s fields that are named. Raises `SetupError` or `OSError`."""
    if unknown := set(renew).difference(USERS):
        raise SetupError(f"There is no user {min(unknown)}. There are: {', '.join(USERS)}.")
    if not str(folder).isprintable():
        raise SetupError("The folder's name has a character that systemd cannot take.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(folder):
        old = _last_record(folder)
        kept = {user: old.logins[user] for user in old.logins if user not in renew} if old else {}
        record = _Record(
            place=_checked(replace(old.place if old else Place(), **place)),
            address=address or (old.address if old else None),
            secret=old.secret if old else secrets.token_hex(16),
            logins={user: kept.get(user) or _new_login() for user in USERS},
        )
        for name, text in _files(folder.absolute(), record).items():
            _write_privately(folder / name, text)
    return Written(record.place, [user for user in USERS if user not in kept])


def find_program() -> str | None:
    """Debian's is not on an ordinary user's path."""
    return shutil.which(DEBIAN_PROGRAM) or shutil.which("nats-server")


def _last_record(folder: Path) -> _Record | None:
    path = folder / RECORD
    try:
        return _Record.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        ours = SERVER_SETTINGS, UNIT, FOR_KIOSKS, FOR_STAFF, FOR_PROPS
        if in_the_way := [name for name in ours if (folder / name).exists()]:
            raise SetupError(
                f"{folder} has a {in_the_way[0]} but no {RECORD}. Use an empty folder."
            ) from None
        return None
    except ValidationError:
        raise SetupError(
            f"{path} is damaged, or from a newer Wayside. Put a copy back, or use an empty folder."
        ) from None


def _checked(place: Place) -> Place:
    try:
        ipaddress.ip_address(place.listen.replace("%", " "))  # The server takes no zone.
    except ValueError:
        raise SetupError(f"{place.listen} is not an IP address, like 192.168.1.10.") from None
    if place.port == place.mqtt_port:
        raise SetupError(f"Kiosks and props cannot both use port {place.port}.")
    return place


def _new_login() -> _Login:
    password = secrets.token_hex(16)
    hashed = bcrypt.hashpw(password.encode(), bcrypt.gensalt(_HASH_COST, prefix=b"2a"))
    return _Login(password=password, hashed=hashed.decode())


def _files(folder: Path, record: _Record) -> dict[str, str]:
    """The record comes first, so that a run that is cut short can be finished by another."""
    place, logins = record.place, record.logins
    listens_to_all = ipaddress.ip_address(place.listen).is_unspecified
    usual = f"{socket.gethostname().partition('.')[0]}.local" if listens_to_all else place.listen
    host = record.address or usual
    try:
        server = parse_server(f"nats://{setup_files.bracketed(host)}:{place.port}") or ""
    except ValueError:
        raise SetupError(f"{host} is not a host's name or address, like gallery.local.") from None
    hashes = {user: login.hashed for user, login in logins.items()}
    return {
        RECORD: record.model_dump_json(indent=2) + "\n",
        SERVER_SETTINGS: setup_files.server_settings(place, hashes),
        UNIT: setup_files.unit(find_program() or DEBIAN_PROGRAM, folder / SERVER_SETTINGS),
        FOR_KIOSKS: setup_files.for_kiosks(server, logins[names.KIOSK].password, record.secret),
        FOR_STAFF: setup_files.for_staff(server, logins[names.STAFF].password),
        FOR_PROPS: setup_files.for_props(host, place.mqtt_port, logins[names.PROP].password),
    }


def _write_privately(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(text.encode())
