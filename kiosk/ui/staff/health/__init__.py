"""The devices: how each is doing, what it senses, and its settings."""

from kiosk.ui.staff.health.overview import HealthPage

__all__ = ["HealthPage"]
