"""The recogniser in a process of its own. Pictures go to it as the bytes of image files."""

from asyncio.subprocess import Process
from pathlib import Path
from typing import NamedTuple

from hardware.images import ImageError
from hardware.requests import Message, RequestProcess

PICTURE_SECONDS = 60.0


class LookResult(NamedTuple):
    """What the recogniser made of one picture."""

    thing: str | None
    likeliest: str | None
    """A thing that may be in the picture, though that is not sure."""


class Assessment(NamedTuple):
    """What is wrong with a thing that is being taught."""

    too_like: list[str]
    is_plain: bool
    """It has no pattern, so any of its kind would do."""
    is_background: bool
    """It is recognised in a picture that it is not in."""


class RecogniserProcess(RequestProcess):
    """Sends requests to a `ThingRecogniser`. They raise `ImageError` or `ChildError`.

    What it works out from the pictures of things is kept in `cache`, if there is one.
    """

    def __init__(self, model: Path, cache: Path | None = None) -> None:
        super().__init__("recogniser", "hardware.vision.child", str(model), str(cache or ""))
        self._taught_child: Process | None = None

    @property
    def has_forgotten(self) -> bool:
        """Whether the child has been lost since `forget`, and with it all that it had learnt."""
        child = self._child
        return not (child and child is self._taught_child and child.returncode is None)

    async def forget(self) -> None:
        await self._do("forget")
        self._taught_child = self._child

    async def learn(self, thing: str, picture: bytes) -> None:
        await self._do("learn", picture, thing=thing)

    async def look(self, picture: bytes) -> LookResult:
        return LookResult(**await self._do("look", picture))

    async def assess(self, thing: str, pictures: list[bytes], background: bytes) -> Assessment:
        """Tries a thing beside those that are learnt, in place of any of its name."""
        content, lengths = b"".join([*pictures, background]), [len(picture) for picture in pictures]
        return Assessment(**await self._do("assess", content, thing=thing, lengths=lengths))

    async def _do(self, verb: str, content: bytes = b"", **more: object) -> Message:
        reply = await self._ask({"verb": verb, **more}, content, PICTURE_SECONDS)
        if "error" in reply:
            raise ImageError(reply["error"])
        return reply
