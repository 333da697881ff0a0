"""The field screen, where places are watched and changed on site."""

from kiosk.ui.staff.field.overview import FieldPage

__all__ = ["FieldPage"]
