"""The site's one TOML file: its story, its screen and its devices."""

from kiosk.site.settings.errors import SettingsError
from kiosk.site.settings.load import (
    find_settings,
    load_settings,
    parse_settings,
    read_settings_text,
)
from kiosk.site.settings.model import (
    FleetSettings,
    ScreenSettings,
    Settings,
    TokenSettings,
    VisitSettings,
    parse_server,
    parse_size,
)

__all__ = [
    "FleetSettings",
    "ScreenSettings",
    "Settings",
    "SettingsError",
    "TokenSettings",
    "VisitSettings",
    "find_settings",
    "load_settings",
    "parse_server",
    "parse_settings",
    "parse_size",
    "read_settings_text",
]
