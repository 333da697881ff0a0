"""Writes a server's folder. Done again, it keeps the passwords and whatever is not named anew."""

import ipaddress
import os
import re
import secrets
import shutil
import socket
import subprocess
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import bcrypt
from pydantic import BaseModel, Field, ValidationError

from kiosk.fleet import names
from kiosk.fleet.setup import files as setup_files
from kiosk.fleet.setup.certificates import Certified, new_authority, new_server_certificate
from kiosk.fleet.setup.files import AUTHORITY, SERVER_KEY, SERVER_SETTINGS, ServerPorts
from kiosk.site.settings.model import KIOSK_NAME, KIOSK_NAME_RULE, parse_server
from kiosk.storage.files import locked, replacing

USERS = names.KIOSK, names.PROP, names.STAFF
RECORD = "setup.json"
UNIT = "wayside-server.service"
FOR_KIOSKS, FOR_STAFF, FOR_PROPS = "kiosks", "staff.toml", "props.txt"
DEBIAN_PROGRAM = "/usr/sbin/nats-server"
ENABLED_UNITS = Path("/etc/systemd/system")

_SHARED_LOGIN = "kiosk.toml"
"""Format 1 wrote this one file for all kiosks."""
_HASH_COST = 4
"""The least. No speed of guessing finds 128 random bits, and each connection pays the cost."""


class SetupError(Exception):
    """The set-up was refused, and nothing was changed. The text is one line."""


class _Login(BaseModel):
    password: str
    hashed: str


class _StoredSetup(BaseModel):
    format: Literal[1, 2] = 2
    place: ServerPorts = ServerPorts()
    address: str | None = None
    secret: str
    logins: dict[str, _Login]
    """Of staff and props."""
    kiosks: dict[str, _Login] = {}
    authority: Certified = Field(default_factory=new_authority)
    certificates: dict[str, Certified] = {}
    """The server's, by the host that it is for."""


@dataclass(frozen=True)
class SetupResult:
    place: ServerPorts
    new_passwords: list[str]
    """The users who have one."""
    is_upgrade: bool
    """From a server with no encryption, and one login for all kiosks."""


def set_up(
    folder: Path,
    place: Mapping[str, Any],
    address: str | None = None,
    renew: Collection[str] = (),
) -> SetupResult:
    """Writes the folder, with `place` over its `ServerPorts`. Raises `SetupError` or `OSError`."""
    if unknown := set(renew).difference(USERS):
        raise SetupError(f"There is no user {min(unknown)}. There are: {', '.join(USERS)}.")
    if not str(folder).isprintable():
        raise SetupError("The folder's name has a character that systemd cannot take.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(folder):
        record = _last_record(folder) or _StoredSetup(secret=secrets.token_hex(16), logins={})
        if is_upgrade := record.format == 1:
            _upgrade(record, keep_prop=bool(place.get("plain_mqtt")))
        record.place = _checked(replace(record.place, **place))
        record.address = address or record.address
        new = [user for user in USERS[1:] if user in renew or user not in record.logins]
        record.logins |= {user: _new_login() for user in new}
        if names.KIOSK in renew:
            record.kiosks = {name: _new_login() for name in record.kiosks}
            new += map(names.kiosk_user, record.kiosks)
        _write(folder, record)
    return SetupResult(record.place, new, is_upgrade)


def add_kiosks(folder: Path, kiosks: Collection[str]) -> None:
    """Gives a login to each kiosk that has none. Raises `SetupError` or `OSError`."""
    for name in kiosks:
        if not re.fullmatch(KIOSK_NAME, name):
            raise SetupError(f"A kiosk cannot be called {name!r}. Allowed: {KIOSK_NAME_RULE}.")
    with _changing(folder) as record:
        record.kiosks |= {name: _new_login() for name in kiosks if name not in record.kiosks}


def revoke_kiosk(folder: Path, name: str) -> None:
    """Removes a kiosk's login. Raises `SetupError` or `OSError`."""
    with _changing(folder) as record:
        if not record.kiosks.pop(name, None):
            known = ", ".join(record.kiosks) or "none"
            raise SetupError(f"No kiosk {name!r} has a login. These have: {known}")


def kiosk_file(name: str) -> str:
    return f"{FOR_KIOSKS}/{name}.toml"


def reload_server(folder: Path) -> bool:
    """Reloads this folder's server, if systemd has it, and says so. Kiosks stay connected."""
    if (ENABLED_UNITS / UNIT).resolve() != (folder / UNIT).resolve():
        return False
    command = ["systemctl", "try-reload-or-restart", UNIT]
    return subprocess.run(command, check=False).returncode == 0


def find_program() -> str | None:
    """Finds `nats-server`, even Debian's, which is not on an ordinary user's path."""
    return shutil.which(DEBIAN_PROGRAM) or shutil.which("nats-server")


@contextmanager
def _changing(folder: Path) -> Iterator[_StoredSetup]:
    if not (folder / RECORD).exists():
        raise SetupError(f"No server is set up in {folder}. First run: wayside fleet setup")
    with locked(folder):
        record = _last_record(folder)
        if not record or record.format == 1:
            raise SetupError("This server has one login for all. First run: wayside fleet setup")
        yield record
        _write(folder, record)


def _last_record(folder: Path) -> _StoredSetup | None:
    path = folder / RECORD
    try:
        return _StoredSetup.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        ours = SERVER_SETTINGS, SERVER_KEY, AUTHORITY, UNIT, FOR_STAFF, FOR_PROPS, FOR_KIOSKS
        if in_the_way := [name for name in (*ours, _SHARED_LOGIN) if (folder / name).exists()]:
            raise SetupError(
                f"{folder} has a {in_the_way[0]} but no {RECORD}. Use an empty folder."
            ) from None
        return None
    except ValidationError:
        raise SetupError(
            f"{path} is damaged, or from a newer Wayside. Put a copy back, or use an empty folder."
        ) from None


def _upgrade(record: _StoredSetup, *, keep_prop: bool) -> None:
    """Drops format 1's passwords, which crossed the network in the clear. Its secret never did."""
    record.format = 2
    record.logins = {names.PROP: record.logins[names.PROP]} if keep_prop else {}
    if record.place.mqtt_port == setup_files.PLAIN_MQTT_PORT:
        record.place = replace(record.place, mqtt_port=None)


def _checked(place: ServerPorts) -> ServerPorts:
    try:
        ipaddress.ip_address(place.listen.replace("%", " "))  # The server takes no zone.
    except ValueError:
        raise SetupError(f"{place.listen} is not an IP address, like 192.168.1.10.") from None
    if place.port == place.props_port:
        raise SetupError(f"Kiosks and props cannot both use port {place.port}.")
    return place


def _new_login() -> _Login:
    password = secrets.token_hex(16)
    hashed = bcrypt.hashpw(password.encode(), bcrypt.gensalt(_HASH_COST, prefix=b"2a"))
    return _Login(password=password, hashed=hashed.decode())


def _write(folder: Path, record: _StoredSetup) -> None:
    files = _files(folder.absolute(), record)
    for name, text in files.items():
        _write_privately(folder / name, text)
    for path in folder / _SHARED_LOGIN, *folder.glob(kiosk_file("*")):
        if path.relative_to(folder).as_posix() not in files:
            path.unlink(missing_ok=True)


def _files(folder: Path, record: _StoredSetup) -> dict[str, str]:
    """Gives each file's text, the record first, so that a run cut short can be finished."""
    place, logins, authority = record.place, record.logins, record.authority.certificate
    listens_to_all = ipaddress.ip_address(place.listen).is_unspecified
    usual = f"{socket.gethostname().partition('.')[0]}.local" if listens_to_all else place.listen
    host = record.address or usual
    try:
        server = parse_server(f"nats://{setup_files.bracketed(host)}:{place.port}") or ""
    except ValueError:
        raise SetupError(f"{host} is not a host's name or address, like gallery.local.") from None
    if host not in record.certificates:
        record.certificates = {host: new_server_certificate(record.authority, host)}
    hashes = {user: login.hashed for user, login in logins.items()}
    kiosk_hashes = {name: login.hashed for name, login in record.kiosks.items()}
    return {
        RECORD: record.model_dump_json(indent=2) + "\n",
        AUTHORITY: authority,
        SERVER_KEY: record.certificates[host].certificate + record.certificates[host].key,
        SERVER_SETTINGS: setup_files.server_settings(place, hashes, kiosk_hashes),
        UNIT: setup_files.unit(find_program() or DEBIAN_PROGRAM, folder),
        FOR_STAFF: setup_files.for_staff(server, logins[names.STAFF].password, authority),
        FOR_PROPS: setup_files.for_props(host, place, logins[names.PROP].password),
    } | {
        kiosk_file(name): setup_files.for_kiosk(
            server, name, login.password, record.secret, authority
        )
        for name, login in record.kiosks.items()
    }


def _write_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with replacing(path) as draft:
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(text.encode())
