"""Tells a device that is being carried from one that lies still while its fixes wander."""

from kiosk.engine.values.geometry import Point


class MovementDetector:
    """Notices each time that the device has moved on by more than `metres`."""

    def __init__(self, metres: float) -> None:
        self._metres = metres
        self._spot: Point | None = None
        self._error = 0.0

    def is_passed_at(self, lat: float, lng: float, accuracy: float | None = None) -> bool:
        """Says whether this fix is far enough on, and if so measures from it. The first is."""
        here, error = Point(lat, lng), accuracy or 0
        if self._spot and self._spot.outside_by(here) <= self._metres + max(error, self._error):
            return False
        self._spot, self._error = here, error
        return True
