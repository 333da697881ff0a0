"""What staff have bound to cards, kept in the store from one version of a story to the next."""

from kiosk.station.bindings.book import BindingBook, Imported
from kiosk.station.bindings.rules import BindingError

__all__ = ["BindingBook", "BindingError", "Imported"]
