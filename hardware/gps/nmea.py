"""NMEA 0183 to fixes. It does no I/O, so it reads a log as it reads a port."""

import re
from typing import Any

from hardware.gps.filter import Fix

METRES_PER_HDOP = 19.0
"""The factor of gpsd's own estimate, so that a story behaves alike with either source."""

_METRES_A_SECOND_PER_KNOT = 0.514444
_DAY_SECONDS = 86_400
_LONGEST_LINE = 256
_SENTENCE = re.compile(rb"\$[^$*\r\n]+\*[0-9A-Fa-f]{2}")


class NmeaReader:
    """Joins the RMC and GGA of an epoch into one fix, unless either of them is void."""

    def __init__(self) -> None:
        import pynmea2

        self.sentences = 0
        """How many were sound, of any type."""
        self.satellites: int | None = None
        """How many the receiver last said it was using."""
        self._parse = pynmea2.parse
        self._unfinished = b""
        self._at: float | None = None
        self._epoch: dict[str, dict[str, float | None] | None] = {}
        """What each type of sentence has said, or None if it was void."""

    def feed(self, data: bytes) -> list[Fix]:
        """Take bytes, cut anywhere. An epoch with only one of the two ends when the next begins."""
        lines, _, unfinished = (self._unfinished + data).replace(b"\r", b"\n").rpartition(b"\n")
        self._unfinished = unfinished[-_LONGEST_LINE:]
        return [fix for line in _SENTENCE.findall(lines) for fix in self._read(line)]

    def _read(self, line: bytes) -> list[Fix]:
        try:
            sentence = self._parse(line.decode("ascii"), check=True)
            self.sentences += 1
            kind = sentence.sentence_type
            if kind == "GGA" and sentence.num_sats.isdecimal():
                self.satellites = int(sentence.num_sats)
            said, time = _READERS[kind](sentence), sentence.timestamp
            seconds = time.hour * 3600 + time.minute * 60 + time.second + time.microsecond / 1e6
        except (ValueError, LookupError, AttributeError, TypeError):
            return []  # Damaged, of another type, or from a receiver that lacks even the time.
        fixes = self._move_to(seconds)
        if kind not in self._epoch:
            self._epoch[kind] = said
            if len(self._epoch) == len(_READERS):
                fixes += self._joined()
        return fixes

    def _move_to(self, time_of_day: float) -> list[Fix]:
        """Count on through midnight, and end the epoch if this is another."""
        days = 0 if self._at is None else round((self._at - time_of_day) / _DAY_SECONDS)
        at = time_of_day + days * _DAY_SECONDS
        if at == self._at:
            return []
        fixes = self._joined() if len(self._epoch) == 1 else []
        self._at, self._epoch = at, {}
        return fixes

    def _joined(self) -> list[Fix]:
        values: dict[str, Any] = {"at": self._at}
        for said in self._epoch.values():
            if said is None:
                return []
            values |= said
        return [Fix(**values)]


def _rmc(sentence: Any) -> dict[str, float | None] | None:
    if sentence.status != "A" or not (place := _place(sentence)):
        return None
    speed = _number(sentence.spd_over_grnd, _METRES_A_SECOND_PER_KNOT)
    return {**place, "speed": speed, "heading": _number(sentence.true_course)}


def _gga(sentence: Any) -> dict[str, float | None] | None:
    if not _number(sentence.gps_qual) or not (place := _place(sentence)):
        return None
    accuracy = _number(sentence.horizontal_dil, METRES_PER_HDOP)
    return {**place, "acc": accuracy, "alt": _number(sentence.altitude)}


def _place(sentence: Any) -> dict[str, float]:
    """pynmea2 reads a missing coordinate as 0."""
    has_sides = sentence.lat_dir in ("N", "S") and sentence.lon_dir in ("E", "W")
    if not (has_sides and sentence.lat and sentence.lon):
        return {}
    return {"lat": sentence.latitude, "lng": sentence.longitude}


def _number(text: Any, scale: float = 1) -> float | None:
    return None if text in (None, "") else float(text) * scale


_READERS = {"RMC": _rmc, "GGA": _gga}
