"""A visitor's ticket or wristband, which keeps their reading and takes it to another kiosk."""

from kiosk.station.tokens.book import Exchange, ExchangeError
from kiosk.station.tokens.telling import token_patterns
from kiosk.station.tokens.usher import News, Porter, Tokens

__all__ = ["Exchange", "ExchangeError", "News", "Porter", "Tokens", "token_patterns"]
