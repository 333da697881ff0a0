"""The site's one TOML file: its story, its screen and its devices."""

from kiosk.site.settings.errors import SettingsError
from kiosk.site.settings.load import find_settings, load_settings, parse_settings
from kiosk.site.settings.model import Settings

__all__ = ["Settings", "SettingsError", "find_settings", "load_settings", "parse_settings"]
