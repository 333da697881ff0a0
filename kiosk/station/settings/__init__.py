"""The site's one TOML file: its story, its screen and its devices."""

from kiosk.station.settings.mistakes import SettingsError
from kiosk.station.settings.model import (
    FleetSettings,
    ScreenSettings,
    Settings,
    TokenSettings,
    VisitSettings,
    parse_server,
    parse_size,
)
from kiosk.station.settings.reading import (
    find_settings,
    load_settings,
    parse_settings,
    read_settings_text,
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
