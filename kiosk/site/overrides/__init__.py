"""Places that staff have moved or resized on the site, over what the story says."""

from kiosk.site.overrides.changes import OverrideError, PlaceChange, SitePlace
from kiosk.site.overrides.store import OverrideStore, carry_over
from kiosk.site.overrides.toml_file import read_overrides

__all__ = [
    "OverrideError",
    "OverrideStore",
    "PlaceChange",
    "SitePlace",
    "carry_over",
    "read_overrides",
]
