"""The world's time zones, by country and city, for staff to choose from."""

import os
import unicodedata
import zoneinfo
from pathlib import Path
from typing import NamedTuple

from babel import Locale


class TimeZone(NamedTuple):
    country: str
    city: str
    region: str
    """The part of its country that it covers, if that has several zones."""
    key: str

    def matches(self, words: str) -> bool:
        return _plain(words).strip() in _plain(f"{self.country} {self.city} {self.region}")


def time_zones() -> list[TimeZone]:
    """Those of the system's zone table, in order of country. Blocks."""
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
