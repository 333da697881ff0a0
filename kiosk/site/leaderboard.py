"""The day's longest reigns on this kiosk, for each story. They are lengths, with no names."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from heapq import nlargest
from typing import Literal, NamedTuple

from pydantic import PositiveInt

from kiosk.engine.commands import Undo
from kiosk.engine.state.step_log import StepEvent
from kiosk.engine.view import Ending
from kiosk.site.observed_visit import ObservedVisit
from kiosk.storage.store import Store

PLACES = 4
_KEY = "\tpodium/"
"""Before a story's id, its place among the store's visits, which no backup holds."""

Record = Literal["today", "own"]


class Rank(NamedTuple):
    length: int
    unit: str
    is_own: bool
    """Whether it is from the visit under way."""


@dataclass(frozen=True)
class _Day:
    day: str
    settled: tuple[PositiveInt, ...] = ()
    own: dict[int, PositiveInt] = field(default_factory=dict)
    """The reigns of the visit under way, by number. Undo can still take them back."""
    unit: str = "year"
    format: Literal[1] = 1

    def settle(self) -> "_Day":
        longest = nlargest(PLACES, (*self.settled, *self.own.values()))
        return replace(self, settled=tuple(longest), own={})

    def up_to(self, finished: int) -> "_Day":
        return replace(self, own={n: length for n, length in self.own.items() if n <= finished})


class Leaderboard:
    """Ranks the day's reigns. Only `begin`, `run` and `flush` touch the disk."""

    def __init__(self, store: Store, today: Callable[[], date] = date.today) -> None:
        self._store, self._today = store, today
        self._days: dict[str, _Day] = {}
        self._unwritten: set[str] = set()
        self._story = ""
        self._visit: ObservedVisit | None = None
        self._counts = self._is_another = False
        self._changed = asyncio.Event()
        self._writing = asyncio.Lock()

    async def begin(self, visit: ObservedVisit, *, counts: bool = True) -> None:
        """Starts on a visit. A tester sees the day's reigns, but does not count among them."""
        self._story = story = visit.story.package.id
        self._visit, self._counts = visit, counts
        if story not in self._days:
            stored = await asyncio.to_thread(self._store.load_as, _Day, _KEY + story)
            self._days[story] = stored or _Day("")
        if self._is_another or not (counts and visit.resumed):
            self._keep(self._day.settle())
        self._is_another = False
        self._take_back_undone()

    def end(self) -> None:
        """Lets go of the visit, which holds its screen and all of its pictures."""
        self._visit = None

    def expect_another_visitor(self) -> None:
        """Notes that the next visit is somebody else's, even if it is resumed."""
        self._is_another = True

    def observe(self, event: StepEvent) -> None:
        if not self._counts:
            return
        if isinstance(event.command, Undo):
            self._take_back_undone()
        for reign in event.step_log.reigns:
            # A story that has gone back to a checkpoint numbers its reigns over again.
            day = self._day.settle() if reign.number in self._day.own else self._day
            if reign.length:
                own = day.own | {reign.number: reign.length}
                self._keep(replace(day, own=own, unit=reign.unit))

    def places(self) -> list[Rank]:
        """The day's ranks: the longest first, and of two alike the earlier."""
        day = self._day
        places = [Rank(length, day.unit, False) for length in day.settled]
        places += [Rank(length, day.unit, True) for length in day.own.values()]
        return nlargest(PLACES, places, key=lambda place: place.length)

    def record_set_by(self, reign: Ending) -> Record | None:
        """Whether a reign outlasted all others of the day, or of the visit. A first beats none."""
        day, visit = self._day, self._visit
        todays = [*day.settled, *(length for n, length in day.own.items() if n != reign.number)]
        longest = visit.chronicle().longest if visit else ()
        own = [other.length for other in longest if other.number != reign.number]
        if self._counts and todays and reign.length > max(todays):
            return "today"
        return "own" if own and reign.length > max(own) else None

    async def run(self) -> None:
        """Writes each change until cancelled, and then writes what is left."""
        try:
            while True:
                await self._changed.wait()
                self._changed.clear()
                await self.flush()
        finally:
            await self.flush()

    async def flush(self) -> None:
        await asyncio.shield(self._write())

    @property
    def _day(self) -> _Day:
        kept, today = self._days.get(self._story), self._today().isoformat()
        return kept if kept and kept.day == today else _Day(today)

    def _take_back_undone(self) -> None:
        if self._visit and self._day.own:
            reign = self._visit.view.reign
            finished = reign.number - 1 if reign else self._visit.chronicle().reigns
            self._keep(self._day.up_to(finished))

    def _keep(self, day: _Day) -> None:
        if day != self._day:
            self._days[self._story] = day
            self._unwritten.add(self._story)
            self._changed.set()

    async def _write(self) -> None:
        async with self._writing:
            while self._unwritten:
                story = self._unwritten.pop()
                record = asdict(self._days[story])
                await asyncio.to_thread(self._store.save_visit, _KEY + story, record)
