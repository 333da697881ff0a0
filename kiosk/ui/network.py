"""A kiosk's part in its fleet. It is imported only where the settings name a server."""

from kiosk.fleet.connection import Connection
from kiosk.fleet.group import Groups
from kiosk.fleet.member import Member
from kiosk.fleet.presence import sensors_of
from kiosk.fleet.props import Props
from kiosk.fleet.tokens import TokenExchange
from kiosk.station.devices import Devices
from kiosk.station.unit import Unit
from kiosk.ui.turns import Job


class Network:
    """Making it reaches for nothing, and its jobs go on trying for as long as the kiosk runs."""

    def __init__(self, unit: Unit, devices: Devices) -> None:
        self._connection = connection = Connection(unit.settings.fleet)
        self._member = Member(connection, unit.stock, lambda: sensors_of(devices, unit.stock))
        self.tokens = TokenExchange(connection)
        self.groups = Groups(connection, unit.store)
        self.props = Props(connection)
        devices.attach(self.props)

    def jobs(self) -> list[Job]:
        return [self._connection.run(), self._member.run()]
