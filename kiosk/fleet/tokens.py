"""Where kiosks leave readings for each other: a key on the server for each token."""

from collections.abc import Callable
from contextlib import aclosing

from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError

from kiosk.fleet.connection import OUTAGE, Connection, stop_if_cancelled
from kiosk.fleet.names import TOKENS
from kiosk.visit.tokens.store import ExchangeError


class TokenExchange:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def is_up(self) -> bool:
        return self._connection.is_up

    async def read(self, key: str) -> tuple[bytes | None, int]:
        try:
            entry = await (await self._connection.bucket(TOKENS)).get(key)
        except KeyNotFoundError as missing:
            # An erased key leaves a mark, whose revision the next write must name.
            return None, missing.entry.revision if missing.entry else 0
        except OUTAGE as error:
            raise ExchangeError(str(error)) from error
        finally:
            stop_if_cancelled()
        return entry.value, entry.revision or 0

    async def swap(self, key: str, content: bytes | None, revision: int) -> bool:
        try:
            bucket = await self._connection.bucket(TOKENS)
            await bucket.update(key, content or b"", last=revision)
        except KeyWrongLastSequenceError:
            return False
        except OUTAGE as error:
            raise ExchangeError(str(error)) from error
        finally:
            stop_if_cancelled()
        return True

    async def watch(self, on_entry: Callable[[str, bytes], None]) -> None:
        async with aclosing(self._connection.watch(TOKENS)) as entries:
            async for key, content in entries:
                on_entry(key, content)
