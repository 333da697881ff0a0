"""This kiosk's hold on the present visitor's token, and the writing of their steps under it."""

import asyncio
import secrets
from collections.abc import Callable
from typing import NamedTuple

from kiosk.site.visitor import TokenClaim, VisitorState
from kiosk.visit.tokens.entries import SavedReading, TokenEntry
from kiosk.visit.tokens.store import TokenStore

_MOMENT = 0.001


class _Note(NamedTuple):
    mark: str
    claimed: float
    bookmark: SavedReading | None


class TokenWriter:
    """Only `flush` waits. Of the steps taken since the last, it writes the latest."""

    def __init__(
        self, book: TokenStore, visitor: VisitorState, wall_clock: Callable[[], float]
    ) -> None:
        self._book, self._visitor, self._wall_clock = book, visitor, wall_clock
        self._notes: dict[str, _Note] = {}
        hold = visitor.hold
        entry = book.get(hold.key) if hold else None
        self._claimed = entry.claimed if hold and entry and entry.holder == hold.mark else 0.0

    @property
    def is_lost(self) -> bool:
        """Whether the token has since been shown at another kiosk."""
        hold = self._visitor.hold
        if not (hold and (entry := self._book.get(hold.key))) or entry.holder == hold.mark:
            return False
        return (entry.claimed, entry.holder) > (self._claimed, hold.mark)

    def claim(self, key: str) -> None:
        """Until it is confirmed, one that seems new yields to any reading that turns up."""
        known = self._book.get(key)
        self._claimed = max(self._wall_clock(), known.claimed + _MOMENT) if known else 0
        self._visitor.set_hold(TokenClaim(key, secrets.token_hex(8)))

    def confirm(self) -> None:
        """For a visitor's own step. Cut off, a kiosk has no other sign that they are here."""
        if not (self.is_lost or (self._claimed and self._book.is_shared)):
            self._claimed = max(self._wall_clock(), self._claimed)

    def note(self, bookmark: SavedReading | None) -> None:
        """None frees the token."""
        if hold := self._visitor.hold:
            self._notes[hold.key] = _Note(hold.mark, self._claimed, bookmark)
            if bookmark is None:
                self._visitor.set_hold(None)

    async def flush(self) -> None:
        while self._notes:
            key, (mark, claimed, bookmark) = self._notes.popitem()
            packed = await asyncio.to_thread(bookmark.packed) if bookmark else None
            serial = known.serial + 1 if (known := self._book.get(key)) else 1
            now = self._wall_clock()
            entry = TokenEntry(
                holder=mark, claimed=claimed, serial=serial, touched=now, packed=packed
            )
            await self._book.put(key, entry)
