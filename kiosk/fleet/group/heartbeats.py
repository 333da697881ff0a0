"""Heartbeats, and how long ago each reader was last heard.

A silence is the gap between two of the server's own timestamps, so no kiosk's clock counts. It
never reaches back past an outage that this reader saw, or a jump of the server's clock.
"""

import math
import time
from collections.abc import Callable

from nats.js.errors import NotFoundError

from kiosk.engine.group import rules
from kiosk.engine.group.model import Group
from kiosk.fleet import names
from kiosk.fleet.connection import Connection, stamped
from kiosk.fleet.group.stored import heartbeat_key
from kiosk.rea.program import Program

SHORTEST_SILENCE = 1.0
"""Anything less is only the gap between heartbeats, whatever a deck's `reclaim` says."""
BEATS_TO_MISS = 5
SLOWEST_BEAT = 2.0
CLOCK_JUMP = 1.0


def beat_seconds(program: Program) -> float:
    decks = [deck for deck in program.decks.values() if deck.scope == "group"]
    shortest = min((deck.reclaim for deck in decks if deck.reclaim is not None), default=math.inf)
    return min(max(shortest, SHORTEST_SILENCE) / BEATS_TO_MISS, SLOWEST_BEAT)


class Heartbeats:
    def __init__(
        self,
        connection: Connection,
        group: str,
        reader: str,
        period: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.period = period
        self._connection, self._group, self._reader = connection, group, reader
        self._clock = clock
        self._heard: dict[str, float] = {}
        self._beaten: float | None = None
        self._client: object = None
        self._server_ahead: float | None = None
        self._steady_since = -math.inf

    def note_outage(self) -> None:
        """Gives each reader its full time again, since they may have been cut off too."""
        self._steady_since = self._clock()

    async def beat(self) -> None:
        client, bucket = self._connection.client, await self._connection.bucket(names.GROUPS)
        await bucket.put(heartbeat_key(self._group, self._reader), b"1")
        last, self._beaten = self._beaten, self._clock()
        if last is not None:
            has_stalled = self._beaten - last > (BEATS_TO_MISS - 1) * self.period
            if has_stalled or client is not self._client:
                self.note_outage()
        self._client = client

    async def beat_if_late(self) -> None:
        if self._beaten is None or self._clock() - self._beaten > 2 * self.period:
            await self.beat()

    async def overdue(self, group: Group) -> dict[str, float]:
        """The silences that matter. The server is asked only about those whose time may be up."""
        limits = _limits(group)
        limits.pop(self._reader, None)
        doubtful = [reader for reader, limit in limits.items() if self._silence(reader) > limit]
        if not doubtful:
            return {}
        now, ages = await self.ages(doubtful)
        for reader in doubtful:
            known = now - ages[reader] if reader in ages else self._heard.get(reader, now)
            self._heard[reader] = known
        silences = {reader: self._silence(reader, now) for reader in doubtful}
        return {reader: silence for reader, silence in silences.items() if silence > limits[reader]}

    async def ages(self, readers: list[str]) -> tuple[float, dict[str, float]]:
        """A moment on this clock, and how old each reader's last heartbeat was by then."""
        await self.beat()
        now = self._clock()
        server_now = await self._stamp(self._reader)
        last, self._server_ahead = self._server_ahead, server_now - now
        if last is not None and abs(self._server_ahead - last) > CLOCK_JUMP:
            self.note_outage()
        stamps = {reader: await self._stamp(reader) for reader in readers}
        return now, {reader: max(server_now - at, 0) for reader, at in stamps.items() if at}

    def _silence(self, reader: str, now: float | None = None) -> float:
        heard = max(self._heard.get(reader, -math.inf), self._steady_since)
        return (self._clock() if now is None else now) - heard

    async def _stamp(self, reader: str) -> float:
        """The server's time of a reader's last heartbeat, or 0 if there is none."""
        key = heartbeat_key(self._group, reader)
        try:
            return (await stamped(self._connection, names.GROUPS, key)).at
        except NotFoundError:
            return 0


def _limits(group: Group) -> dict[str, float]:
    """For each reader, the shortest silence that would change the group."""
    limits: dict[str, float] = dict.fromkeys(group.present, rules.GRACE)
    for spot in group.cards.values():
        if spot.holder and spot.reclaim is not None:
            limit = max(spot.reclaim, SHORTEST_SILENCE)
            limits[spot.holder] = min(limit, limits.get(spot.holder, limit))
    return limits
