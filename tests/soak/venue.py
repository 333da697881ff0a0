"""All that is around the kiosk in a soak: its stories, its devices, its server and its stick."""

import asyncio
import contextlib
import csv
import logging
import shutil
import subprocess
import time

import pytest
from PIL import Image

from hardware.health import DeviceMissingError
from hardware.registry import load_plugin, plugin_names
from kiosk.authoring.exhibit.importing import ImportOptions, import_file
from kiosk.examples import examples
from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.fleet.setup.folder import FOR_STAFF
from kiosk.sound.mixer import Mixer
from kiosk.sound.track import CHUNK_SECONDS, RATE
from kiosk.storage.usb import STICKS_VARIABLE
from tests.rigs.command import WAYSIDE
from tests.rigs.devices.camera import CameraRig
from tests.rigs.nats import HOST, Server
from tests.rigs.sound import movie, tone
from tests.rigs.system import SystemFolder

TICKETS = [f"T-{number:06}" for number in range(6)]
SETTINGS = rf"""
camera.size = [320, 240]
tokens.tickets = 'T-\d{{6}}'
studio = {{ address = "{HOST}", port = 0 }}
visit.languages = ["en", "cy", "de", "es", "ja", "ar"]
"""
LAMPS = {"en": "Lamp", "cy": "Llusern", "ja": "ランプ", "ar": "مصباح"}
"""The exhibit's languages, with a word of each."""
ON_THE_SERVER = {
    "statuses on the server": names.KIOSKS,
    "counts on the server": names.JOURNALS,
    "tokens' readings on the server": names.TOKENS,
}


class SoundCard:
    """It plays twenty times too fast."""

    write_available = RATE

    def __init__(self, _pcm):
        pass

    def start(self):
        pass

    close = start

    def write(self, _):
        time.sleep(CHUNK_SECONDS / 20)


class Venue(contextlib.ExitStack):
    """While it is entered, no device, clock or stick of this computer's own can be reached."""

    def __init__(self, folder, tally):
        super().__init__()
        self._folder, self._tally = folder, tally
        self.data, self.settings = folder / "data", folder / "settings.toml"
        self.stick, self.exhibit = folder / "sticks/stick", folder / "lamps"
        self.stories = [*examples(), self.exhibit]
        self._push = None

    def open(self):
        self.data.mkdir()
        self.stick.mkdir(parents=True)
        _make_exhibit(self._folder / "desk", self.exhibit)
        self.server = self.enter_context(Server(self._folder / "server", secured=True))
        self.settings.write_text(SETTINGS + self.server.pasted("hall"))
        # To copy its signatures is to touch all that it has deprecated.
        logging.getLogger("picamera2").setLevel(logging.CRITICAL)
        self.camera = self.enter_context(CameraRig())
        self.callback(lambda: self._push and self._push.wait())

        patch = self.enter_context(pytest.MonkeyPatch.context())
        SystemFolder.make(self._folder / "system").put_in_place(patch)
        patch.setenv(STICKS_VARIABLE, str(self.stick.parent))
        patch.setenv("WAYSIDE_MODELS", str(self._folder / "models"))
        patch.setenv("PULSE_SERVER", "")  # So that there is an output to choose.
        patch.setattr("kiosk.sound.loudspeaker.open_stream", SoundCard)
        patch.setattr(Mixer, "play", self._counting(Mixer.play))
        for name in set(plugin_names()) - {"camera"}:
            patch.setattr(load_plugin(name).adapter, "run", _not_fitted)

    def _counting(self, play):
        async def play_and_count(mixer, track, samples, *more):
            try:
                await play(mixer, track, samples, *more)
            finally:
                # Only an interface sound is whole before it begins.
                kind = "interface sounds" if isinstance(samples, list) else "clips"
                self._tally[f"{'speeches' if track.speech else kind} heard"] += track.played > 0

        return play_and_count

    def begin_push(self):
        """Staff push a new version of the exhibit, while the visitors carry on."""
        script = min(self.exhibit.glob("story/*.rea"))
        draft = self._folder / "draft"
        shutil.copytree(self.exhibit, draft, dirs_exist_ok=True)
        with (draft / script.relative_to(self.exhibit)).open("a") as file:
            file.write(f"\n{{comment {time.monotonic()}}}\n")
        command = [*WAYSIDE, "fleet", "push", draft, "--add"]
        command += ["--settings", self.server.folder / FOR_STAFF]
        self._push = subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def end_push(self):
        assert self._push.wait() == 0, "A push failed"

    def count_on_server(self):
        """How many writes each bucket has had, as the server tells staff."""

        async def ask():
            async with Connection(self.server.settings(user=names.STAFF)) as connection:
                await connection.reach()
                for what, bucket in ON_THE_SERVER.items():
                    await connection.bucket(bucket)
                    about = await connection.jetstream.stream_info(bucket.stream)
                    self._tally[what] = about.state.last_seq

        asyncio.run(ask())


async def _not_fitted(*_):
    raise DeviceMissingError("It is not fitted.")


def _make_exhibit(desk, story):
    """Six objects with photographs, in four scripts. Some have a recording, a film or a quiz."""
    desk.mkdir()
    (desk / "hum.ogg").write_bytes(tone(440, 2, "OGG"))
    (desk / "flame.mp4").write_bytes(movie([(250, 90, 0), (250, 200, 0)], hertz=330, each=3))
    (desk / "flame.srt").write_text("1\n00:00:00,000 --> 00:00:00,500\nIt flickers.\n")
    worded = [f"{column} ({tag})" for tag in LAMPS for column in ("Title", "Text")]
    rows = [["Code", *worded, "Photo", "Credit", "Audio", "Film", "Question", "Answers"]]
    for n in range(6):
        photo = Image.effect_mandelbrot((900 + 100 * n, 1100 - 100 * n), (-2, -1, n / 6, 1), 9)
        photo.save(desk / f"{n}.jpg")
        words = [text for word in LAMPS.values() for text in (f"{word} {n}", f"{word} {n}. " * 9)]
        clips = "hum.ogg" * (n % 2), "flame.mp4" * (n % 3 == 0)
        quiz = ("What did it burn?", "Oil\nCoal") if n == 2 else ("", "")
        rows.append([f"LAMP-{n}", *words, f"{n}.jpg", "The museum", *clips, *quiz])
    with (desk / "lamps.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    import_file(story, desk / "lamps.csv", ImportOptions())
