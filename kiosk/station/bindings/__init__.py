"""What staff have bound to cards, kept in the store from one version of a story to the next."""

from kiosk.station.bindings.book import BindingBook, carry_over
from kiosk.station.bindings.draft import Imported
from kiosk.station.bindings.rules import BindingError

__all__ = ["BindingBook", "BindingError", "Imported", "carry_over"]
