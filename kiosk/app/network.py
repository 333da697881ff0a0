"""A kiosk's part in its fleet. It is imported only where the settings name a server."""

from kiosk.fleet.client import FleetClient
from kiosk.fleet.connection import Connection
from kiosk.fleet.group.groups import Groups
from kiosk.fleet.props import Props
from kiosk.fleet.status import sensors_of
from kiosk.fleet.tokens import TokenExchange
from kiosk.site.data import KioskData
from kiosk.visit.devices import Devices


class Network:
    """Making it reaches for nothing, and once run, its parts go on trying until the kiosk ends."""

    def __init__(self, kiosk: KioskData, devices: Devices) -> None:
        self.connection = connection = Connection(kiosk.settings.fleet)
        self.member = FleetClient(
            connection, kiosk.live_library, lambda: sensors_of(devices, kiosk.live_library)
        )
        self.tokens = TokenExchange(connection)
        self.groups = Groups(connection, kiosk.store)
        self.props = Props(connection)
        devices.attach(self.props)
