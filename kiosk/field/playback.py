"""A track in place of the receiver, for trying a trail on the real screen."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from dataclasses import replace
from itertools import count, pairwise

from hardware.adapter import Link
from hardware.bus import Bus
from hardware.events import Measurement
from hardware.gps import Fix, FixFilter, GpsAdapter, GpsOptions
from hardware.supervisor import Sleep
from kiosk.field.tracks import Track
from kiosk.site.settings import Settings

LONGEST_WAIT = 60.0
"""Seconds of the track. Nobody at a desk wants to sit through its lunch."""
_CATCH_UP_SECONDS = 0.005

_Step = tuple[float, Fix | None]
"""Seconds to wait, and what the receiver then says."""


class Playback(GpsAdapter):
    """A GPS adapter that plays a track from its start in each visit, then stands at its end."""

    no_fix = "A track is playing in place of the receiver. It has no fix just now."

    def __init__(self, track: Track, speed: float = 1, sleep: Sleep = asyncio.sleep) -> None:
        super().__init__(GpsOptions.model_validate({}))
        self._fixes, self._speed, self._sleep = track.fixes, speed, sleep
        believed = [fix for fix in map(FixFilter().admit, track.fixes) if fix]
        self._first = believed[0] if believed else None
        self._last = believed[-1] if believed else None
        self._steps = _standing(self._first)
        self._has_begun = False

    def in_place_of_receiver(self, settings: Settings) -> Settings:
        broken = {name: why for name, why in settings.broken.items() if name != self.name}
        return replace(
            settings, devices={**settings.devices, self.name: lambda: self}, broken=broken
        )

    def begin_visit(self, bus: Bus, *, resumed: bool) -> None:
        if resumed and self._has_begun:
            return
        if self._has_begun and self._first:
            # In place of any fix from the last visit that still waits there.
            bus.measure(Measurement("location", self._first.values, self.name, bus.clock()))
        self._steps, self._has_begun = self._walk(), True

    async def fixes(self, link: Link) -> AsyncGenerator[Fix | None, None]:
        clock = link.bus.clock
        due = clock()
        while True:
            steps = self._steps
            seconds, fix = next(steps)
            # It makes up for a slow frame, but does not race to make up for a long stall.
            due = max(due + seconds, clock() - 1)
            await self._sleep(max(0, due - clock()))
            # The bus keeps only the newest fix, so at speed a small zone could be passed unseen.
            while link.bus.pending:
                await self._sleep(_CATCH_UP_SECONDS)
            if steps is self._steps:
                yield fix

    def _walk(self) -> Iterator[_Step]:
        for before, fix in pairwise(self._fixes[:1] + self._fixes):
            seconds = min(max(0, fix.at - before.at), LONGEST_WAIT) / self._speed
            while seconds > 1:
                yield 1, None
                seconds -= 1
            yield seconds, fix
        yield from _standing(self._last and replace(self._last, at=self._fixes[-1].at))


def _standing(fix: Fix | None) -> Iterator[_Step]:
    for second in count(1):
        yield 1, fix and replace(fix, at=fix.at + second, speed=0)
