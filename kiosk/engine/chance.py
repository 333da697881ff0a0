"""A reading's one random stream."""

from kiosk.worlds.chance import Chance

__all__ = ["Chance"]
