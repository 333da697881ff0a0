"""What staff have bound to cards, kept in the store from one version of a story to the next."""

from kiosk.site.bindings.draft import Imported
from kiosk.site.bindings.rules import BindingError
from kiosk.site.bindings.store import BindingStore, carry_over

__all__ = ["BindingError", "BindingStore", "Imported", "carry_over"]
