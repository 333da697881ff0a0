"""NMEA 0183 to fixes. It does no I/O, so it reads a log as it reads a port."""

import math
import re
from datetime import UTC, date, datetime
from typing import Any

from hardware.gps.filter import Fix

METRES_PER_HDOP = 19.0
"""The factor of gpsd's own estimate, so that a story behaves alike with either source."""

_METRES_A_SECOND_PER_KNOT = 0.514444
_DAY_SECONDS = 86_400
_LONGEST_LINE = 256
_SENTENCE = re.compile(rb"\$[^$*\r\n]+\*[0-9A-Fa-f]{2}")


class NmeaReader:
    """Joins the RMC and GGA of an epoch into one fix, unless either of them is void.

    GNS stands in for GGA. GLL counts only from a receiver that has sent none of these.
    """

    def __init__(self) -> None:
        import pynmea2

        self.sentences = 0
        """How many were sound, of any type."""
        self.satellites: int | None = None
        """How many the receiver last said it was using."""
        self.epochs = 0
        """How many have begun, with a fix or without."""
        self.midnight: float | None = None
        """The Unix time at which `at` is 0, by the latest date that the receiver has told."""
        self._needs_gll = True
        self._has_gga = False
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

    def finish(self) -> list[Fix]:
        """End the epoch, as at the end of a log."""
        fixes = self._joined() if self._epoch and not self._is_whole() else []
        self._epoch = {}
        return fixes

    def _read(self, line: bytes) -> list[Fix]:
        try:
            sentence = self._parse(line.decode("ascii"), check=True)
            self.sentences += 1
            kind = sentence.sentence_type
            if kind == "GNS" and self._has_gga:
                return []
            self._has_gga |= kind == "GGA"
            if kind in ("GGA", "GNS") and sentence.num_sats.isdecimal():
                self.satellites = int(sentence.num_sats)
            if kind == "GLL" and not self._needs_gll:
                return []
            said = None if kind == "ZDA" else _READERS[kind](sentence)
            time = sentence.timestamp
            seconds = time.hour * 3600 + time.minute * 60 + time.second + time.microsecond / 1e6
        except (ValueError, LookupError, AttributeError, TypeError):
            return []  # Damaged, of another type, or from a receiver that lacks even the time.
        at = self._counted_on(seconds)
        if kind == "ZDA" or (kind == "RMC" and said):
            self._note_date(sentence, at - seconds)
        if kind == "ZDA":
            return []
        self._needs_gll &= kind == "GLL"
        fixes = self._move_to(at)
        kind = "GGA" if kind == "GNS" else kind
        if kind not in self._epoch:
            self._epoch[kind] = said
            if self._is_whole():
                fixes += self._joined()
        return fixes

    def _counted_on(self, time_of_day: float) -> float:
        """Turn a time of day into seconds that count on through midnight."""
        days = 0 if self._at is None else round((self._at - time_of_day) / _DAY_SECONDS)
        return time_of_day + days * _DAY_SECONDS

    def _note_date(self, sentence: Any, day_began_at: float) -> None:
        try:
            day: date = sentence.datestamp
            began = datetime(day.year, day.month, day.day, tzinfo=UTC)
        except (ValueError, AttributeError, TypeError):
            return
        self.midnight = began.timestamp() - round(day_began_at)

    def _is_whole(self) -> bool:
        return "RMC" in self._epoch and "GGA" in self._epoch

    def _move_to(self, at: float) -> list[Fix]:
        """End the epoch if this is another."""
        if at == self._at:
            return []
        fixes = self.finish()
        self._at = at
        self.epochs += 1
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
    return _measured(sentence, sentence.horizontal_dil) if _number(sentence.gps_qual) else None


def _gns(sentence: Any) -> dict[str, float | None] | None:
    """Read a GNS sentence. Its mode has a letter for each satellite system, N for no fix."""
    return _measured(sentence, sentence.hdop) if sentence.mode_indicator.strip("N") else None


def _measured(sentence: Any, hdop: Any) -> dict[str, float | None] | None:
    if not (place := _place(sentence)):
        return None
    return {**place, "acc": _number(hdop, METRES_PER_HDOP), "alt": _number(sentence.altitude)}


def _gll(sentence: Any) -> dict[str, float | None] | None:
    return {**place} if sentence.status == "A" and (place := _place(sentence)) else None


def _place(sentence: Any) -> dict[str, float]:
    """A sentence's position, if it has one. pynmea2 reads a missing coordinate as 0."""
    has_sides = sentence.lat_dir in ("N", "S") and sentence.lon_dir in ("E", "W")
    if not (has_sides and sentence.lat and sentence.lon):
        return {}
    return {"lat": sentence.latitude, "lng": sentence.longitude}


def _number(text: Any, scale: float = 1) -> float | None:
    """Read a number leniently, so that a flawed speed or height does not lose the position."""
    try:
        number = float(text) * scale
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None


_READERS = {"RMC": _rmc, "GGA": _gga, "GNS": _gns, "GLL": _gll}
