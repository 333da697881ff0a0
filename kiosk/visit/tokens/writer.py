"""This kiosk's claim on the present visitor's token, and the writing of their steps under it."""

import asyncio
import secrets
from collections.abc import Callable
from typing import NamedTuple

from kiosk.site.visitor import TokenClaim, VisitorState
from kiosk.visit.tokens.store import SavedReading, TokenEntry, TokenStore

_MOMENT = 0.001


class _Note(NamedTuple):
    mark: str
    claimed: float
    saved: SavedReading | None


class TokenWriter:
    """Saves a reading under its token. Only `flush` waits, and it writes the latest step."""

    def __init__(
        self, store: TokenStore, visitor: VisitorState, wall_clock: Callable[[], float]
    ) -> None:
        self._store, self._visitor, self._wall_clock = store, visitor, wall_clock
        self._notes: dict[str, _Note] = {}
        claim = visitor.claim
        entry = store.get(claim.key) if claim else None
        self._claimed = entry.claimed if claim and entry and entry.holder == claim.mark else 0.0

    @property
    def is_lost(self) -> bool:
        """Whether the token has since been shown at another kiosk."""
        claim = self._visitor.claim
        if not (claim and (entry := self._store.get(claim.key))) or entry.holder == claim.mark:
            return False
        return (entry.claimed, entry.holder) > (self._claimed, claim.mark)

    def claim(self, key: str) -> None:
        """Claims a token. Until confirmed, a new one yields to any reading that turns up."""
        known = self._store.get(key)
        self._claimed = max(self._wall_clock(), known.claimed + _MOMENT) if known else 0
        self._visitor.set_claim(TokenClaim(key, secrets.token_hex(8)))

    def confirm(self) -> None:
        """Renews the claim at a step: cut off, a kiosk has no other sign of the visitor."""
        if not (self.is_lost or (self._claimed and self._store.is_shared)):
            self._claimed = max(self._wall_clock(), self._claimed)

    def note(self, saved: SavedReading | None) -> None:
        """Queues a reading to be written. None frees the token."""
        if claim := self._visitor.claim:
            self._notes[claim.key] = _Note(claim.mark, self._claimed, saved)
            if saved is None:
                self._visitor.set_claim(None)

    async def flush(self) -> None:
        while self._notes:
            key, (mark, claimed, saved) = self._notes.popitem()
            packed = await asyncio.to_thread(saved.packed) if saved else None
            serial = known.serial + 1 if (known := self._store.get(key)) else 1
            now = self._wall_clock()
            entry = TokenEntry(
                holder=mark, claimed=claimed, serial=serial, touched=now, packed=packed
            )
            await self._store.put(key, entry)
