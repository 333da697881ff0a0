"""The program that `DecoderProcess` runs.

It writes a line of JSON when it is ready, and one for each request. A request is a line of JSON,
followed by the pixels if it is for a frame.
"""

import ctypes
import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

from PIL import Image

from hardware.camera.decoder import read_codes, read_file
from hardware.camera.images import ImageError

_PR_SET_PDEATHSIG = 1


def main() -> None:
    if sys.platform == "linux":
        # The end of our input tells us that the parent is dead, but not while a decoder hangs.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as replies:
        # Whatever a library prints must not be taken for a reply.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        print("{}", file=replies, flush=True)
        for line in sys.stdin.buffer:
            print(json.dumps(_answer(json.loads(line))), file=replies, flush=True)


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    if "path" in request:
        try:
            return {"values": read_file(Path(request["path"]))}
        except ImageError as error:
            return {"error": str(error)}
    width, height = request["size"]
    grey = Image.frombytes("L", (width, height), sys.stdin.buffer.read(width * height))
    return {"values": read_codes(grey, second_try=request["second_try"])}


if __name__ == "__main__":
    main()
