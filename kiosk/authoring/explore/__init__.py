"""Plays a story many times at random, to find what no visitor reaches and where one is stranded."""

from kiosk.authoring.explore.exploration import Exploration
from kiosk.authoring.explore.result import ExplorationResult

__all__ = ["Exploration", "ExplorationResult"]
