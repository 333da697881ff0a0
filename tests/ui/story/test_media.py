"""Sounds, films and very long pages, on the real window and a real sound server."""

import numpy as np
import pytest
from PIL import Image

from tests.rigs.screen.window import Kiosk
from tests.rigs.sound import RATE, Speaker, loudness, movie, pitch, tone

STORY = """\
{audio src="wind.ogg", loop, name=wind}
{caption "Wind howls"}

[?A bell < bell.mp3, loop]

* [Watch]

- {stop}
[>The gate opens < gate.mp4, loop, muted, poster="green.png"]

* [Look]

- [!A map < gone.png, fallback="green.png"]

* [Read]

- First words. %s Last [words > ^The very end.].

* [Done]
"""


@pytest.fixture
def speaker(tmp_path_factory):
    made = Speaker(tmp_path_factory.mktemp("pulse"))
    made.plug()
    yield made
    made.unplug()


def test_sounds_films_and_a_page_of_five_thousand_words(tmp_path, speaker):
    (story := tmp_path / "story").mkdir()
    (story / "story.rea").write_text(STORY % ("The hall goes on and on and on and on. " * 500))
    (story / "wind.ogg").write_bytes(tone(300, 2, "OGG"))
    (story / "bell.mp3").write_bytes(tone(900, 2, "MP3"))
    (story / "gate.mp4").write_bytes(movie([(0, 0, 255)], each=3))
    Image.new("RGB", (160, 90), (0, 255, 0)).save(story / "green.png")

    with (
        speaker.recording() as recorded,
        Kiosk(tmp_path, story, size=(800, 480), environment=speaker.environment) as kiosk,
    ):

        def hear(hertz):
            def heard(_):
                last = recorded()[-RATE // 5 :]
                return len(last) and (pitch(last) if loudness(last) > 0.02 else None) == hertz

            kiosk.wait(heard, f"{hertz} Hz")

        def show(thing, channel):
            def shown(_):
                return np.argmax(kiosk.screenshot().getpixel(thing.point())[:3]) == channel

            kiosk.wait(shown, f"colour {channel}")

        hear(300)
        kiosk.see("Wind howls", within="NowPlaying")
        kiosk.tap("Stop", within="NowPlaying")
        hear(None)
        assert not kiosk.things(within="NowPlaying")

        kiosk.tap("A bell", anywhere=True)
        hear(900)
        kiosk.tap("Watch")
        hear(None)

        show(kiosk.see(kind="FilmPicture"), 1)
        kiosk.tap("The gate opens", anywhere=True)
        show(kiosk.see(kind="FilmPicture", within="FilmViewer"), 2)
        kiosk.tap("", spoken="Close")
        kiosk.tap("Look")
        show(kiosk.see(kind="Picture"), 1)

        kiosk.tap("Read")
        assert len(kiosk.see("First words.").text) < 1000
        kiosk.select("The hall goes on")
        kiosk.see("The very end.")
