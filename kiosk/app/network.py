"""A kiosk's part in its fleet. It is imported only where the settings name a server."""

import asyncio

from kiosk.fleet.client import FleetClient
from kiosk.fleet.connection import Connection
from kiosk.fleet.group.groups import Groups
from kiosk.fleet.props import Props
from kiosk.fleet.status import sensors_of
from kiosk.fleet.tokens import TokenExchange
from kiosk.site.data import KioskData
from kiosk.tasks import Job, run_to_end
from kiosk.visit.devices import Devices


class Network:
    """Making it reaches for nothing, and its jobs go on trying for as long as the kiosk runs."""

    def __init__(self, kiosk: KioskData, devices: Devices) -> None:
        self._connection = connection = Connection(kiosk.settings.fleet)
        self._member = FleetClient(
            connection, kiosk.live_library, lambda: sensors_of(devices, kiosk.live_library)
        )
        self.tokens = TokenExchange(connection)
        self.groups = Groups(connection, kiosk.store)
        self.props = Props(connection)
        devices.attach(self.props)

    def jobs(self, stories_loaded: asyncio.Event) -> list[Job]:
        async def take_part() -> None:
            await stories_loaded.wait()  # Its status says which devices they need.
            await run_to_end(self._member.run)

        return [run_to_end(self._connection.run), take_part()]
