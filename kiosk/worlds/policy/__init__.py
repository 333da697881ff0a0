"""Players that are not people: the reference policy, for balance, and random legal play."""

from kiosk.worlds.policy.reference import ReferencePolicy
from kiosk.worlds.policy.simulation import Simulation, play_out, random_action, simulate

__all__ = ["ReferencePolicy", "Simulation", "play_out", "random_action", "simulate"]
