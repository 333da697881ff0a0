"""Updates to the story: copied beside the old one, checked, and switched to in one step."""

from kiosk.site.installs.checks import Update, names_of
from kiosk.site.installs.default_stories import DefaultStories
from kiosk.site.installs.installs import Installs
from kiosk.site.installs.state import InstallError

__all__ = ["DefaultStories", "InstallError", "Installs", "Update", "names_of"]
