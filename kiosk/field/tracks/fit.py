"""Reads a FIT file, as sports watches write it."""

from collections.abc import Iterator
from typing import Any

import fitdecode

from kiosk.field.tracks.points import Points
from kiosk.field.tracks.track import Remark, Remarks, Track

_DEGREES_PER_SEMICIRCLE = 180 / 2**31


def read_fit(data: bytes) -> Track:
    if not any(data[4:8]):  # The length is written last, so this recording was never closed.
        data = data[:4] + len(data).to_bytes(4, "little") + data[8:]
    points = Points()
    for record in _records(data, points.remarks):
        lat, lng = (
            _number(record, name, _DEGREES_PER_SEMICIRCLE)
            for name in ("position_lat", "position_long")
        )
        points.add(
            "track",
            lat,
            lng,
            _time(record),
            acc=_number(record, "gps_accuracy"),
            alt=_number(record, "enhanced_altitude"),
            speed=_number(record, "enhanced_speed"),
        )
    return points.as_track()


def _records(data: bytes, remarks: Remarks) -> Iterator[Any]:
    frames = fitdecode.FitReader(
        data,
        processor=None,
        check_crc=fitdecode.CrcCheck.READONLY,
        error_handling=fitdecode.ErrorHandling.IGNORE,
    )
    try:
        for frame in frames:
            if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "record":
                yield frame
    except Exception:  # On a damaged file, the library may raise nearly anything.
        remarks[Remark.CUT_OFF] = 1


def _number(record: Any, name: str, scale: float = 1) -> float | None:
    value = record.get_value(name, fallback=None)
    return value * scale if isinstance(value, int | float) else None


def _time(record: Any) -> float | None:
    seconds = _number(record, "timestamp")
    return None if seconds is None else seconds + fitdecode.FIT_UTC_REFERENCE
