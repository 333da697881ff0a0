"""Updates to the story: copied beside the old one, checked, and switched to in one step."""

from kiosk.station.installs.checks import Update, names_of
from kiosk.station.installs.installs import Installs
from kiosk.station.installs.ledger import InstallError
from kiosk.station.installs.own import OwnStories

__all__ = ["InstallError", "Installs", "OwnStories", "Update", "names_of"]
