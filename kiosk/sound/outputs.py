"""Finds where sound can come out, in the kernel's lists, and opens a stream to one output."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

from kiosk.sound.track import RATE

ROOT = Path("/")

LATENCY = 0.15

_DEVICE = "wayside"
_TARGET = "WAYSIDE_PCM"
_DEFINITION = f"""
pcm.!{_DEVICE} {{
    type asym
    playback.pcm {{ @func getenv vars [ {_TARGET} ] default null }}
}}
"""
_CARD = re.compile(r"^ *(\d+) \[(\S+) *\]: (.*?) - (.*)\n *(.*)", re.MULTILINE)
_PLAYBACK = re.compile(r"^(\d+)-(\d+): (.*?) : .* : playback", re.MULTILINE)
_PI_HDMI = {
    "vc4hdmi": ("HDMI", 1, "The screen's own speakers"),
    "vc4hdmi0": ("HDMI 1", 1, "The screen in the socket nearest to the power socket"),
    "vc4hdmi1": ("HDMI 2", 2, "The screen in the socket further from the power socket"),
}
"""By the card's id: a name, the number of its display connector, and a description."""


class Likelihood(IntEnum):
    """How likely an output is to have the loudspeaker on it, the likeliest first."""

    SYSTEM = 0
    ADDED = 1
    SCREEN = 2
    BUILT_IN = 3
    DOUBTFUL = 4


@dataclass(frozen=True)
class SoundOutput:
    name: str
    """What staff see and the settings keep. It does not depend on how the cards are numbered."""
    detail: str
    pcm: str
    """ALSA's name for it, until something is unplugged."""
    likelihood: Likelihood


_SYSTEM = SoundOutput(
    "System default", "As this computer's own sound settings say", "default", Likelihood.SYSTEM
)


def find_outputs() -> list[SoundOutput]:
    """The outputs that are there now, the likeliest first."""
    outputs, seen = [_SYSTEM] if _has_own_default() else [], Counter[str]()
    for output in _of_cards():
        seen[output.name] += 1
        number = seen[output.name]
        outputs.append(replace(output, name=f"{output.name} ({number})") if number > 1 else output)
    return sorted(outputs, key=lambda output: (output.likelihood, output.name))


def _has_own_default() -> bool:
    """Whether a sound server or a person has set the default. Otherwise it is merely card 0."""
    session = Path(os.environ.get("XDG_RUNTIME_DIR", os.devnull))
    signs = session / "pulse/native", session / "pipewire-0", ROOT / "etc/asound.conf"
    is_set = any(map(os.path.exists, (*signs, Path.home() / ".asoundrc")))
    return is_set or "PULSE_SERVER" in os.environ or sys.platform != "linux"


def _of_cards() -> Iterator[SoundOutput]:
    cards = _CARD.findall(_read(ROOT / "proc/asound/cards").decode(errors="replace"))
    devices = _PLAYBACK.findall(_read(ROOT / "proc/asound/pcm").decode(errors="replace"))
    # A card's long name says which socket it is in, so two of a kind keep their order.
    for number, card, driver, title, _ in sorted(cards, key=lambda each: each[-1]):
        for owner, device, label in devices:
            # A card is listed a moment before udev lets us use it.
            node = ROOT / f"dev/snd/pcmC{number}D{int(device)}p"
            if int(owner) != int(number) or not os.access(node, os.W_OK):
                continue
            if card in _PI_HDMI:
                yield from _pi_hdmi(card)
            else:
                # The plug layer converts to a rate and a number of channels that the card takes.
                pcm = f"plughw:CARD={card},DEV={int(device)}"
                yield _described(pcm, driver, " ".join(title.split()), label)


def _pi_hdmi(card: str) -> Iterator[SoundOutput]:
    """A Pi's HDMI output, if its connector has a screen. The card is there even with none."""
    name, connector, detail = _PI_HDMI[card]
    # The bare card takes only IEC958 frames, which this device of its own makes.
    pcm = f"sysdefault:CARD={card}"
    for folder in ROOT.glob(f"sys/class/drm/card*-HDMI-A-{connector}"):
        if _takes_sound(_read(folder / "edid")):
            yield SoundOutput(name, detail, pcm, Likelihood.SCREEN)
        elif _read(folder / "status").strip() == b"connected":
            silent = "This screen seems to have no speakers"
            yield SoundOutput(name, silent, pcm, Likelihood.DOUBTFUL)


def _takes_sound(edid: bytes) -> bool:
    """Whether a screen's description of itself has a CTA block that offers basic audio."""
    return any(edid[at] == 2 and edid[at + 3] & 0x40 for at in range(128, len(edid) - 3, 128))


def _described(pcm: str, driver: str, title: str, label: str) -> SoundOutput:
    if driver == "USB-Audio":
        if re.search(r"\bmic(rophone)?\b", title, re.IGNORECASE):
            detail = "The headphone socket of a microphone"
            return SoundOutput(f"USB: {title}", detail, pcm, Likelihood.DOUBTFUL)
        return SoundOutput(f"USB: {title}", "A USB speaker or sound card", pcm, Likelihood.ADDED)
    if "HDMI" in label:
        return SoundOutput("HDMI", "The screen's own speakers", pcm, Likelihood.DOUBTFUL)
    if "Digital" in label:
        return SoundOutput(
            "Digital socket", "An optical or coaxial cable", pcm, Likelihood.DOUBTFUL
        )
    if "Headphones" in label or "Analog" in label:
        return SoundOutput("Headphone socket", "The round 3.5 mm socket", pcm, Likelihood.BUILT_IN)
    title = title.removeprefix("snd_rpi_").replace("_", " ")
    return SoundOutput(f"Sound card: {title}", "A board inside the kiosk", pcm, Likelihood.ADDED)


def _read(path: Path) -> bytes:
    """A kernel file's content, which is empty until the kernel has such a device."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


def open_stream(pcm: str) -> Any:
    """A stream of sounddevice's, not yet started. Only one thread may call this.

    PortAudio opens only the devices that it listed as it started. So it is given one of our own,
    which ALSA points at whatever an environment variable names, each time that it is opened.
    """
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
