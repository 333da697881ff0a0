"""The decoder in a process of its own, where a crash or a hang costs only one frame."""

from pathlib import Path

from PIL import Image

from hardware.images import ImageError
from hardware.requests import ChildError, RequestProcess

FRAME_SECONDS = 5.0
FILE_SECONDS = 60.0


class DecoderProcess(RequestProcess):
    def __init__(self, frame_seconds: float = FRAME_SECONDS) -> None:
        super().__init__("decoder", "hardware.camera.decoder_child")
        self._frame_seconds = frame_seconds

    async def read_frame(self, grey: Image.Image, *, second_try: bool = True) -> list[str]:
        """The text of each code in an image of mode `L`. Raises `ChildError`."""
        request = {"size": grey.size, "second_try": second_try}
        reply = await self._ask(request, grey.tobytes(), self._frame_seconds)
        return list(reply["values"])

    async def read_file(self, path: str | Path) -> list[str]:
        """The text of each code in an image file. Raises only `ImageError`."""
        try:
            reply = await self._ask({"path": str(Path(path).absolute())}, b"", FILE_SECONDS)
        except ChildError as error:
            raise ImageError(str(error)) from error
        if "error" in reply:
            raise ImageError(reply["error"])
        return list(reply["values"])
