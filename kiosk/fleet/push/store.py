"""What staff have pushed. Only they can write there, and a kiosk can only ask for one message.

So there is no watching on the shelf: a kiosk asks for a key from time to time.
"""

import asyncio
from base64 import urlsafe_b64encode
from hashlib import sha256
from pathlib import Path

from nats.js.errors import BucketNotFoundError, DigestMismatchError
from nats.js.kv import KeyValue
from nats.js.object_store import ObjectStore

from kiosk.fleet import names
from kiosk.fleet.connection import Connection


class PushStore(Connection):
    """A second connection, with the same settings. Every call can raise `OUTAGE`."""

    async def files(self) -> ObjectStore:
        """For staff, to put, list and delete."""
        try:
            return await self.jetstream.object_store(names.STORIES)
        except BucketNotFoundError:
            return await self.jetstream.create_object_store(names.STORIES)

    async def download(self, name: str, to: Path) -> None:
        """Piece by piece, as the store's own way needs a consumer, which a kiosk may not make."""
        about = await (await self.jetstream.object_store(names.STORIES)).get_info(name)
        stream, pieces = names.STORIES_STREAM, f"$O.{names.STORIES}.C.{about.nuid}"
        digest, place = sha256(), 0
        with await asyncio.to_thread(to.open, "wb") as file:
            for _ in range(about.chunks or 0):
                piece = await self.jetstream.get_msg(stream, place + 1, pieces, True, next=True)
                place = piece.seq or 0
                digest.update(piece.data or b"")
                await asyncio.to_thread(file.write, piece.data or b"")
        if about.digest != f"SHA-256={urlsafe_b64encode(digest.digest()).decode()}":
            raise DigestMismatchError

    async def _open(self, bucket: names.Bucket) -> KeyValue:
        """Until the first push, a kiosk gets `BucketNotFoundError`."""
        if self.is_kiosk:
            return await self.jetstream.key_value(bucket.name)
        return await super()._open(bucket)

    @property
    def _user(self) -> str | None:
        user = self.settings.user
        return names.at_the_shelf(user) if user and not self.is_kiosk else user
