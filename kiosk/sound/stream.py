"""Opens an output stream on any ALSA device, even one that was plugged in a moment ago.

PortAudio opens only the devices that it listed as it started. So it is given one of our own, which
ALSA points at whatever an environment variable names, each time that it is opened.
"""

import os
import sys
from functools import cache
from typing import Any

from kiosk.sound.samples import RATE

LATENCY = 0.15

_DEVICE = "wayside"
_TARGET = "WAYSIDE_PCM"
_DEFINITION = f"""
pcm.!{_DEVICE} {{
    type asym
    playback.pcm {{ @func getenv vars [ {_TARGET} ] default null }}
}}
"""


def open_stream(pcm: str) -> Any:
    """A stream of sounddevice's, not yet started. Only one thread may call this."""
    device = _define_device() if sys.platform == "linux" else None
    import sounddevice

    os.environ[_TARGET] = pcm
    try:
        return sounddevice.OutputStream(
            RATE, device=device, channels=2, dtype="float32", latency=LATENCY
        )
    finally:
        os.environ[_TARGET] = "null"


@cache
def _define_device() -> str:
    """Defines our ALSA device in memory, since ALSA cannot read a path with a space in it."""
    file = os.memfd_create("asound.conf")
    os.write(file, _DEFINITION.encode())
    usual = os.environ.get("ALSA_CONFIG_PATH") or "/usr/share/alsa/alsa.conf"
    os.environ["ALSA_CONFIG_PATH"] = f"{usual}:/proc/{os.getpid()}/fd/{file}"
    return _DEVICE
