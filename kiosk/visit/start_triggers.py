"""Between visits: which inputs begin one, and of which story."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from hardware.bus import Bus
from hardware.events import Delivery, TriggerEvent
from kiosk.engine.bindings import Bindings
from kiosk.rea.input_kinds import LABELLED, input_kind
from kiosk.site.data import KioskData
from kiosk.site.stories.library import Edition
from kiosk.visit.devices import Devices

REREAD_SECONDS = 5
"""Bindings can be imported from a shell."""

_NO_VISIT = "Nobody was reading. Only a code, a tag or something that is bound begins a visit."
_NO_STORY = "The shelf was showing, and this is not bound in exactly one of its stories."


def begun_by(event: TriggerEvent, shelf: Mapping[Edition, Bindings]) -> Edition | str:
    """The story that an input begins, or why none. On a shelf, only a binding can say which."""
    meant = [
        edition
        for edition, bindings in shelf.items()
        if bindings.find(event.kind, event.value, event.details)
        or (len(shelf) == 1 and event.kind in LABELLED)
    ]
    if len(meant) == 1:
        return meant[0]
    return _NO_STORY if len(shelf) > 1 else _NO_VISIT


class StartTriggers:
    """Waits for an input that begins a visit, and calls `begin` with the story and the input."""

    def __init__(
        self,
        kiosk: KioskData,
        bus: Bus,
        devices: Devices,
        shelf: Callable[[], Sequence[Edition]],
        begin: Callable[[Edition, TriggerEvent], object],
    ) -> None:
        self._kiosk, self._bus, self._devices = kiosk, bus, devices
        self._shelf, self._begin = shelf, begin

    async def run(self, stories_loaded: Callable[[], Awaitable[None]]) -> None:
        """The devices are started after `stories_loaded`, since the stories say which."""
        self._bus.set_fence(False)
        async with asyncio.TaskGroup() as group:
            watching = group.create_task(self._keep_devices(stories_loaded))
            await self._listen()
            watching.cancel()

    async def _listen(self) -> None:
        async for arrival in self._bus:
            if isinstance(arrival, Delivery):
                found = begun_by(arrival.event, await self._bindings())
                if not isinstance(found, str):
                    self._begin(found, arrival.event)
                    return
                self._kiosk.recent.add_unheard(arrival.event, found)
            await asyncio.sleep(0)

    async def _keep_devices(self, stories_loaded: Callable[[], Awaitable[None]]) -> None:
        await stories_loaded()
        while True:
            bound = {kind for each in (await self._bindings()).values() for kind in each.cards}
            usual = self._kiosk.live_library.library.input_kinds.intersection(LABELLED)
            watched = (kind for kind in usual | bound if input_kind(kind).binding_begins_visit)
            stories = [each.story for each in self._shelf()]
            self._devices.look_for(await asyncio.to_thread(self._kiosk.things_of, stories))
            self._devices.rest(frozenset(watched))
            await asyncio.sleep(REREAD_SECONDS)

    async def _bindings(self) -> dict[Edition, Bindings]:
        store, shelf = self._kiosk.bindings, self._shelf()
        return await asyncio.to_thread(lambda: {each: store.of(each.story) for each in shelf})
