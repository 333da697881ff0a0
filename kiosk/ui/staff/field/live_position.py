"""Where the person who holds the kiosk is, for the field screen. No position is stored."""

from hardware.events import Arrival, Measurement
from kiosk.engine.values.geometry import Point
from kiosk.site.bindings.average_fix import STALE_SECONDS
from kiosk.ui.staff.base.page import Staff

STRIDE_METRES = 15
"""Less than this, or than the fix's error, may be a standing receiver's drift."""


class LivePosition:
    def __init__(self, staff: Staff) -> None:
        self._staff = staff
        self._latest: Point | None = None
        self._heard_at = 0.0
        self.accuracy: float | None = None
        self.milestone: Point | None = None
        """It is set afresh every stride, so it changes only while somebody walks."""

    def hear(self, arrival: Arrival) -> None:
        match arrival:
            case Measurement("location", {"lat": latitude, "lng": longitude} as fix):
                self._latest = here = Point(latitude, longitude)
                self._heard_at, self.accuracy = arrival.captured_at, fix.get("acc")
                stride = max(STRIDE_METRES, self.accuracy or 0)
                if not self.milestone or self.milestone.outside_by(here) > stride:
                    self.milestone = here
                    self._staff.stir()

    @property
    def age(self) -> float | None:
        """Seconds since the last fix, if there has been one."""
        return self._staff.bus.clock() - self._heard_at if self._latest else None

    @property
    def position(self) -> Point | None:
        return self._latest if (self.age or 0) <= STALE_SECONDS else None

    @property
    def receiver(self) -> str:
        """Such as "Satellites: 9 in use"."""
        devices = self._staff.devices
        adapter = devices.adapter_for("location")
        if adapter and devices.health[adapter.name].state.is_down:
            return "The GPS is not working"
        readings = devices.supervisor.readings(adapter.name) if adapter else {}
        return f"Satellites: {readings.get('Satellites', 'not known')}"
