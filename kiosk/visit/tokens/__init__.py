"""A visitor's ticket or wristband, which keeps their reading and takes it to another kiosk."""

from kiosk.site.settings.model import token_patterns
from kiosk.visit.tokens.service import TokenHost, TokenNews, TokenService
from kiosk.visit.tokens.store import ExchangeError, SharedTokens

__all__ = [
    "ExchangeError",
    "SharedTokens",
    "TokenHost",
    "TokenNews",
    "TokenService",
    "token_patterns",
]
