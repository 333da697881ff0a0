"""Plays a story many times at random, to find what no visitor reaches and where one is stranded."""

from kiosk.desk.explore.expedition import Expedition
from kiosk.desk.explore.findings import Findings

__all__ = ["Expedition", "Findings"]
