"""The program that `RecogniserProcess` runs."""

import ctypes
import io
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hardware.images import ImageError
from hardware.requests import Message, serve

if TYPE_CHECKING:
    from hardware.vision.recogniser import ThingRecogniser

NICENESS = 10
"""The screen and the decoder of codes come first."""


def main() -> None:
    # numpy reads this as it is imported. Its threads would spin on every core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from hardware.vision.features import FeatureExtractor
    from hardware.vision.recogniser import ThingRecogniser

    _, model, cache = sys.argv
    recogniser = ThingRecogniser(FeatureExtractor(Path(model), Path(cache) if cache else None))
    _free_memory()
    os.nice(NICENESS)
    serve(partial(_answer, recogniser))


def _answer(recogniser: "ThingRecogniser", request: Message, content: bytes) -> Message:
    try:
        match request["verb"]:
            case "forget":
                recogniser.forget()
            case "learn":
                recogniser.learn(request["thing"], content)
                _free_memory()
            case "look":
                return recogniser.look(content)._asdict()
            case "assess":
                stream = io.BytesIO(content)
                pictures = [stream.read(length) for length in request["lengths"]]
                return recogniser.assess(request["thing"], pictures, stream.read())._asdict()
    except ImageError as error:
        return {"error": str(error)}
    return {}


def _free_memory() -> None:
    """Gives freed memory back to the system. The C library would keep tens of megabytes."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


if __name__ == "__main__":
    main()
