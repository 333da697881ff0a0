"""Publishes the fixes that pass the filter. Without one it is silent."""

import math
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from hardware.adapter import Link
from hardware.events import Measurement
from hardware.gps.filter import Fix, FixFilter
from hardware.gps.gpsd import gpsd_fixes
from hardware.gps.options import GpsOptions
from hardware.gps.search import find_receiver
from hardware.gps.serial_port import serial_fixes
from hardware.health import DeviceMissingError

LOST_SECONDS = 10.0

_THIS_MACHINE = "127.0.0.1", "localhost", "::1"


class GpsAdapter:
    name = "gps"
    kinds = frozenset({"location"})
    Options = GpsOptions
    no_fix = "No fix yet. The receiver needs open sky, and after a long rest up to 15 minutes."

    def __init__(self, options: GpsOptions) -> None:
        self._options = options
        self.on_fix: Callable[[Fix], None] = lambda _: None
        """Hears each fix as the receiver gave it, before the filter does."""
        self.on_start: Callable[[], None] = lambda: None
        """Hears that the filter starts afresh, as it does whenever the receiver is opened."""

    async def run(self, link: Link) -> None:
        fix_filter = FixFilter()
        self.on_start()
        believed_at = -math.inf
        async with aclosing(self.fixes(link)) as fixes:
            async for fix in fixes:
                now = link.bus.clock()
                if fix:
                    self.on_fix(fix)
                if fix and (believed := fix_filter.admit(fix)):
                    believed_at = now
                    link.bus.measure(Measurement("location", believed.values, self.name, now))
                    link.show("Fix", f"{believed.lat:.5f}, {believed.lng:.5f}")
                    link.show("Accuracy", _accuracy(believed))
                if is_lost := now - believed_at > LOST_SECONDS:
                    link.show("Fix", "None")
                    link.show("Accuracy", _accuracy(None))
                link.working(self.no_fix if is_lost else "")

    def fixes(self, link: Link) -> AsyncGenerator[Fix | None, None]:
        """Each raw fix, and None for any other sign of life."""
        options = self._options
        if options.serial:
            return serial_fixes(link, options.serial, options.baud)
        if options.host in _THIS_MACHINE:
            return _local_fixes(link, options.host, options.port)
        return gpsd_fixes(link, options.host, options.port)


async def _local_fixes(link: Link, host: str, port: int) -> AsyncGenerator[Fix | None, None]:
    """Yield fixes from gpsd or, if that has no receiver, from one on a USB serial cable."""
    has_answered = False
    try:
        async with aclosing(gpsd_fixes(link, host, port)) as fixes:
            async for fix in fixes:
                has_answered = True
                yield fix
    except DeviceMissingError:
        if has_answered or not (found := await find_receiver(link)):
            raise
        async with aclosing(serial_fixes(link, *found)) as fixes:
            async for fix in fixes:
                yield fix


def _accuracy(fix: Fix | None) -> str:
    return f"Within {fix.acc:.0f} m" if fix and fix.acc else "Not known"
