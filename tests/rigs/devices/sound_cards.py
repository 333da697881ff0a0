"""A Pi's sound cards: the kernel's lists in a folder, and a PulseAudio server behind each card.

PortAudio and ALSA are real. A card answers only to the kind of name that works for it on a Pi.
"""

import contextlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from kiosk.sound import outputs
from tests.rigs.screen import staff
from tests.rigs.sound import RATE, Speaker, loudness, pitch


class Model(NamedTuple):
    id: str
    driver: str
    title: str
    long_name: str
    devices: tuple[str, ...]
    direction: str = "playback 1"


def usb(card, title, port, direction="playback 1"):
    where = f"{title} at usb-0000:01:00.0-1.{port}, full speed"
    return Model(card, "USB-Audio", title, where, ("USB Audio",), direction)


_JACK = "bcm2835 Headphones"
JACK = Model("Headphones", "bcm2835_headpho", _JACK, _JACK, (_JACK,), "playback 8")
HDMI_1 = Model("vc4hdmi0", "vc4-hdmi", "vc4-hdmi-0", "vc4-hdmi-0", ("MAI PCM i2s-hifi-0",))
HDMI_2 = Model("vc4hdmi1", "vc4-hdmi", "vc4-hdmi-1", "vc4-hdmi-1", ("MAI PCM i2s-hifi-0",))
USB = usb("Pebble", "Pebble V3", 3)

_DEVICE = """
pcm.!%s {
    @args [ CARD DEV ]
    @args.CARD.type string
    @args.DEV { type integer default 0 }
    type pulse
    server { @func concat strings [ "unix:%s/" $CARD "/socket" ] }
}
"""


class CardLists:
    """What the kernel says. The cards are numbered in the order given."""

    def __init__(self, root):
        self.root = root

    def list(self, *models):
        shutil.rmtree(self.root / "dev", ignore_errors=True)
        cards = pcm = ""
        for number, card in enumerate(models):
            cards += f"{number:2} [{card.id:15}]: {card.driver} - {card.title}\n"
            cards += f"{'':22}{card.long_name}\n"
            for device, label in enumerate(card.devices):
                pcm += f"{number:02}-{device:02}: {label} : {label} : {card.direction}\n"
                self._write(f"dev/snd/pcmC{number}D{device}{card.direction[0]}", b"")
        self._write("proc/asound/pcm", pcm.encode())
        self._write("proc/asound/cards", (cards or "--- no soundcards ---\n").encode())

    def screen(self, socket, *, speakers=True):
        edid = bytes(128) + bytes([2, 3, 4, 0x70 if speakers else 0x30]) + bytes(124)
        self._write(f"sys/class/drm/card1-HDMI-A-{socket}/edid", edid)
        self._write(f"sys/class/drm/card1-HDMI-A-{socket}/status", b"connected\n")

    def _write(self, name, data):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


class SoundCards(contextlib.ExitStack):
    """For a process that has its `environment`, and calls `use_sound_cards`."""

    def __init__(self, root):
        super().__init__()
        self.lists = CardLists(root)
        self._plugged = {}
        (root / "alsa").mkdir()
        (root / "alsa/asoundrc").write_text(
            "".join(_DEVICE % (way, root / way) for way in ("plughw", "sysdefault"))
        )
        names = "RIG_SOUND_CARDS", "HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"
        self.environment = dict.fromkeys(names, str(root))

    def plug(self, card):
        way = "sysdefault" if card.driver == "vc4-hdmi" else "plughw"
        (folder := self.lists.root / way / card.id).mkdir(parents=True, exist_ok=True)
        speaker = Speaker(folder)
        speaker.plug()
        self.callback(speaker.unplug)
        self._plugged[card] = speaker, self.enter_context(speaker.recording())
        self.lists.list(*self._plugged)

    def unplug(self, card):
        speaker, _ = self._plugged.pop(card)
        self.lists.list(*self._plugged)
        speaker.unplug()

    def damage(self, card):
        """It stays in the lists, but cannot be opened."""
        self._plugged[card][0].unplug()

    def heard(self, card):
        return self._plugged[card][1]()

    def has_played(self, card):
        return abs(self.heard(card)).max(initial=0) > 0.1

    def pitch(self, card):
        """Of what it has been playing for longer than a card's buffer lasts, if anything."""
        last = self.heard(card)[-RATE // 2 :]
        is_steady = len(last) == RATE // 2 and min(map(loudness, last.reshape(5, -1))) > 0.02
        return pitch(last) if is_steady else None


def use_sound_cards():
    outputs.ROOT = Path(os.environ["RIG_SOUND_CARDS"])
    os.environ.pop("PULSE_SERVER", None)


class SoundKiosk(staff.StaffKiosk):
    launcher = ("-m", "tests.rigs.devices.sound_cards")


if __name__ == "__main__":
    use_sound_cards()
    staff.main()
