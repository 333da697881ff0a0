"""What staff have pushed. Only they can write there, and a kiosk can only ask for one message.

So there is no watching of this store: a kiosk asks for a key from time to time.
"""

import asyncio
from base64 import urlsafe_b64encode
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

from nats.js.errors import BucketNotFoundError, DigestMismatchError, KeyNotFoundError
from nats.js.kv import KeyValue
from nats.js.object_store import ObjectStore
from pydantic import BaseModel, Field

from kiosk.engine.bindings import Binding
from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.rea.labels import ShortCode
from kiosk.site.installs import InstallError

KEY = "rollout"


class Push(BaseModel, frozen=True):
    id: str
    """Also the name of its ZIP archive in the push store."""
    number: int
    at: float
    """By the server's clock."""
    title: str
    story_ids: tuple[str, ...]
    name: Annotated[str, Field(pattern=r"^[^/\x00]*$")]
    """Of the story in the archive. Empty if that is a folder of stories."""
    beside: bool | None = None
    bindings: str | None = None
    """The name of its `PushedBindings` in the push store."""
    kept_codes: tuple[ShortCode, ...] = ()
    """Those of earlier labels, for a kiosk that never had the version that printed them."""


class PushState(BaseModel, frozen=True):
    """What every kiosk is to show. As it is a state, a kiosk can miss any number of changes."""

    format: Literal[1] = 1
    series: str = ""
    """Made up at the first push. A server that has lost its disk begins another."""
    current: Push | None = None
    """None, once the first push has been taken back."""
    other: Push | None = None
    """What a rollback switches to."""
    rolled_back: bool = False
    pushes: int = 0

    @property
    def wanted(self) -> str:
        return self.current.id if self.current else ""

    @property
    def title(self) -> str:
        push = self.current
        return f"{push.title} (push {push.number})" if push else "the story that each kiosk had"


class PushedBindings(BaseModel, frozen=True):
    format: Literal[1] = 1
    bindings: list[Binding]


class PushStore(Connection):
    """A second connection, to the account that holds pushes. Every call can raise `OUTAGE`."""

    async def files(self) -> ObjectStore:
        """Opens the pushed files for staff, to put, list and delete."""
        try:
            return await self.jetstream.object_store(names.STORIES)
        except BucketNotFoundError:
            return await self.jetstream.create_object_store(names.STORIES)

    async def download(self, name: str, to: Path) -> None:
        """Downloads in pieces: the library's way needs a consumer, which kiosks may not make."""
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
        """Opens a bucket. Until the first push, a kiosk gets `BucketNotFoundError`."""
        if self.is_kiosk:
            return await self.jetstream.key_value(bucket.name)
        return await super()._open(bucket)

    @property
    def _user(self) -> str | None:
        user = self.settings.user
        return names.push_store_user(user) if user and not self.is_kiosk else user


async def read_push_state(push_store: PushStore) -> tuple[PushState, int]:
    """Reads the push state and its revision, at first 0. Raises `OUTAGE` or `InstallError`."""
    try:
        entry = await (await push_store.bucket(names.PUSH_STATE)).get(KEY)
        return PushState.model_validate_json(entry.value or b""), entry.revision or 0
    except (BucketNotFoundError, KeyNotFoundError):
        return PushState(), 0
    except ValueError:
        raise InstallError("The push is from a newer Wayside. Update this one first.") from None
