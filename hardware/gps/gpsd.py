"""A receiver behind gpsd, which speaks lines of JSON."""

import asyncio
import json
from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Any

from hardware.adapter import Link
from hardware.gps.filter import Fix
from hardware.health import DeviceError, DeviceHungError, DeviceMissingError

CONNECT_SECONDS = 5.0
SILENCE_SECONDS = 10.0

_WATCH = b'?WATCH={"enable":true,"json":true};\n'
_NO_RECEIVER = (
    "gpsd has no GPS receiver. Check its cable. "
    "For one on the header, set `serial` under [gps] to its port."
)
_SILENT = "gpsd hears nothing from the GPS receiver. Check its cable and its power."


async def gpsd_fixes(link: Link, host: str, port: int) -> AsyncGenerator[Fix | None, None]:
    """Each fix, and None for any other sign of life from the receiver."""
    no_gpsd = DeviceMissingError(
        f"gpsd does not answer at {host}, port {port}. Start it with "
        "`sudo systemctl start gpsd`, or set `serial` under [gps] to do without it."
    )
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            reader, writer = await asyncio.open_connection(host, port)
    except (OSError, UnicodeError) as error:
        raise no_gpsd from error
    try:
        writer.write(_WATCH)
        while True:
            async with asyncio.timeout(SILENCE_SECONDS):
                report = await _next_report(reader)
            if (satellites := satellites_in(report)) is not None:
                link.show("Satellites", f"{satellites} in use")
            yield fix_in(report, link.bus.clock())
    except TimeoutError as error:
        raise DeviceHungError(_SILENT) from error
    except (OSError, EOFError) as error:
        raise no_gpsd from error
    except (ValueError, asyncio.LimitOverrunError) as error:
        raise DeviceError(
            f"What answers at {host}, port {port}, is not gpsd. Check `port` under [gps]."
        ) from error
    finally:
        writer.close()


def fix_in(report: dict[str, Any], now: float) -> Fix | None:
    """The fix in a report. `now` stands in for a receiver that has not yet told the date."""
    if report.get("class") != "TPV" or report.get("mode", 0) < 2:
        return None
    if "lat" not in report or "lon" not in report:
        return None
    errors = [report[axis] for axis in ("epx", "epy") if axis in report]
    return Fix(
        at=datetime.fromisoformat(report["time"]).timestamp() if "time" in report else now,
        lat=report["lat"],
        lng=report["lon"],
        acc=report.get("eph") or max(errors, default=None),
        alt=report.get("altMSL", report.get("alt")),
        speed=report.get("speed"),
        heading=report.get("track"),
    )


def satellites_in(report: dict[str, Any]) -> int | None:
    """Count a report's satellites. Older releases of gpsd only list them."""
    match report:
        case {"uSat": int(used)}:
            return used
        case {"satellites": list(seen)}:
            return sum(isinstance(each, dict) and each.get("used") is True for each in seen)
    return None


async def _next_report(reader: asyncio.StreamReader) -> dict[str, Any]:
    while True:
        match json.loads(await reader.readuntil()):
            case {"class": "TPV" | "SKY"} as report:
                return dict(report)
            # The socket stays open when the receiver goes.
            case {"class": "DEVICES", "devices": []} | {"class": "DEVICE", "activated": 0}:
                raise DeviceMissingError(_NO_RECEIVER)
