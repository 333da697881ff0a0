"""The program that `DecoderProcess` runs."""

from pathlib import Path

from PIL import Image

from hardware.camera.decoder import read_codes, read_file
from hardware.images import ImageError
from hardware.requests import Message, serve


def _answer(request: Message, pixels: bytes) -> Message:
    if "path" in request:
        try:
            return {"values": read_file(Path(request["path"]))}
        except ImageError as error:
            return {"error": str(error)}
    grey = Image.frombytes("L", tuple(request["size"]), pixels)
    return {"values": read_codes(grey, second_try=request["second_try"])}


if __name__ == "__main__":
    serve(_answer)
