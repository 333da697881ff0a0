"""Binding a card to a tag, a code, a phrase, a place or a prop."""

from kiosk.ui.staff.bindings.overview import BindPage

__all__ = ["BindPage"]
