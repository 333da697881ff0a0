"""Places that staff have moved or resized on the site, over what the story says."""

from kiosk.station.overrides.book import OverrideBook, carry_over
from kiosk.station.overrides.changes import Change, OverrideError, SitePlace
from kiosk.station.overrides.sheet import read_overrides

__all__ = ["Change", "OverrideBook", "OverrideError", "SitePlace", "carry_over", "read_overrides"]
