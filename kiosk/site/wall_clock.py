"""The date and time of day: setting them, and knowing whether they can be trusted.

A Pi with no battery wakes at the time that it last knew, which looks right and is not.
"""

import json
import logging
import os
import subprocess
import time
import unicodedata
import zoneinfo
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from babel import Locale

from kiosk.site.settings import Settings
from kiosk.storage.files import write_atomically

SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
BATTERY_CLOCK = Path("/sys/class/rtc/rtc0/since_epoch")
TOLERANCE_SECONDS = 60

log = logging.getLogger(__name__)


class TimeZone(NamedTuple):
    country: str
    city: str
    region: str
    """The part of its country that it covers, if that has several zones."""
    key: str

    def matches(self, words: str) -> bool:
        return _plain(words).strip() in _plain(f"{self.country} {self.city} {self.region}")


def time_zones() -> list[TimeZone]:
    """The zones of the system's zone table, in order of country. It blocks."""
    tables = (Path(folder, "zone.tab") for folder in zoneinfo.TZPATH)
    table = next(filter(Path.exists, tables), None)
    countries, zones = Locale("en").territories, []
    for line in table.read_text("utf-8").splitlines() if table else ():
        if not line.startswith("#"):
            code, _, key, *region = line.split("\t")
            zones.append(TimeZone(countries.get(code, code), city_of(key), "".join(region), key))
    return sorted(zones, key=lambda zone: (_plain(zone.country), zone.city))


def system_zone() -> str:
    """The key of the zone that the system was given, such as by Raspberry Pi Imager."""
    return os.path.realpath("/etc/localtime").partition("/zoneinfo/")[2] or "UTC"


def city_of(key: str) -> str:
    return key.rpartition("/")[2].replace("_", " ")


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class ClockError(Exception):
    """The clock cannot be set. Its text is for staff."""


class WallClock:
    """The system's clock. Its methods block.

    When staff last set it is kept in a file of its own, since no backup may carry that elsewhere.
    """

    def __init__(self, data: Path) -> None:
        self._record = data / "clock.json"

    def is_set_by_network(self) -> bool:
        return SYNCHRONISED.exists()

    def is_trusted(self) -> bool:
        """Whether the network has set it, or staff have and it has run on undisturbed since."""
        if self.is_set_by_network():
            return True
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(self._record.read_bytes())
            if record["battery"] and time.time() >= record["set_at"] and _battery_clock_agrees():
                return True
            has_not_jumped = abs(_booted_at() - record["booted_at"]) < TOLERANCE_SECONDS
            return bool(record["boot_id"] == BOOT_ID.read_text() and has_not_jumped)
        return False

    def confirm(self, *, ahead_by: float = 0) -> None:
        """Takes staff's word that the true time is so many seconds later. Raises `ClockError`."""
        is_battery_wrong = BATTERY_CLOCK.exists() and not _battery_clock_agrees()
        if abs(ahead_by) >= TOLERANCE_SECONDS:
            _set_system_clock(time.time() + ahead_by)
        elif is_battery_wrong:
            with suppress(ClockError):
                _set_system_clock(time.time())
        record = {
            "set_at": time.time(),
            "booted_at": _booted_at(),
            "boot_id": BOOT_ID.read_text() if BOOT_ID.exists() else None,
            "battery": _battery_clock_agrees(),
        }
        write_atomically(self._record, json.dumps(record).encode())

    def doubt(self, settings: Settings) -> str:
        """Why the local time may be wrong, in words for staff, or nothing if it is known."""
        if not settings.time_zone:
            return "Nobody has confirmed the time zone."
        if not self.is_trusted():
            return "Nobody has confirmed the time since the kiosk was switched on."
        return ""

    def is_closed(self, settings: Settings) -> bool:
        """Whether it is outside the opening hours. It never is while the time is in doubt."""
        now = datetime.fromtimestamp(time.time())
        return settings.hours.next_open(now) != now and not self.doubt(settings)


def _booted_at() -> float:
    """When the system started, by its clock. This moves only when the clock jumps."""
    return time.time() - time.monotonic()


def _battery_clock_agrees() -> bool:
    """Whether the battery clock has the system's time. A flat one says 1970, or nothing."""
    try:
        return abs(int(BATTERY_CLOCK.read_text()) - time.time()) < TOLERANCE_SECONDS
    except (OSError, ValueError):
        return False


def _set_system_clock(seconds: float) -> None:
    """Sets the clock through a systemd unit, which the kiosk's account may start."""
    unit = f"wayside-clock@{round(seconds)}.service"
    command = ["systemctl", "--no-ask-password", "start", unit]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=60)
    except (OSError, subprocess.SubprocessError) as error:
        log.warning("The clock cannot be set: %s", getattr(error, "stderr", None) or error)
        raise ClockError(
            "Wayside may set the clock only on an installed kiosk. "
            "On another computer, set it in the system's own settings."
        ) from error


def use_time_zone(settings: Settings) -> None:
    """Makes the settings' zone, if they name one, this process's local time."""
    if settings.time_zone and hasattr(time, "tzset"):
        os.environ["TZ"] = settings.time_zone
        time.tzset()
