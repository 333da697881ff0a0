"""Every kind of effect. Each is one class, which registers itself when its module is imported."""

from kiosk.worlds.effects import adding, card_status, flow, piles, progress, resources  # noqa: F401
from kiosk.worlds.effects.base import EFFECTS, Effect, EffectError, read_effect

__all__ = ["EFFECTS", "Effect", "EffectError", "read_effect"]
