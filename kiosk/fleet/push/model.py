"""What staff want every kiosk to show. It is a state, so a kiosk can miss any number of changes."""

from typing import Annotated, Literal

from nats.js.errors import BucketNotFoundError, KeyNotFoundError
from pydantic import BaseModel, Field

from kiosk.engine.bindings import Binding
from kiosk.fleet import names
from kiosk.fleet.push.store import PushStore
from kiosk.rea.labels import ShortCode
from kiosk.site.installs import InstallError

KEY = "rollout"


class Push(BaseModel, frozen=True):
    id: str
    """Also the name of its ZIP archive on the shelf."""
    number: int
    at: float
    """By the server's clock."""
    title: str
    story_ids: tuple[str, ...]
    name: Annotated[str, Field(pattern=r"^[^/\x00]*$")]
    """Of the story in the archive. Empty if that is a folder of stories."""
    beside: bool | None = None
    bindings: str | None = None
    """The name of its `PushedBindings` on the shelf."""
    kept_codes: tuple[ShortCode, ...] = ()
    """Those of earlier labels, for a kiosk that never had the version that printed them."""


class Rollout(BaseModel, frozen=True):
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


async def read_rollout(shelf: PushStore) -> tuple[Rollout, int]:
    """With its revision, which is 0 before the first push. Raises `OUTAGE` or `InstallError`."""
    try:
        entry = await (await shelf.bucket(names.ROLLOUT)).get(KEY)
        return Rollout.model_validate_json(entry.value or b""), entry.revision or 0
    except (BucketNotFoundError, KeyNotFoundError):
        return Rollout(), 0
    except ValueError:
        raise InstallError("The push is from a newer Wayside. Update this one first.") from None
