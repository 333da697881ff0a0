"""Recordings and films made to order, a sound card that keeps what it is given, and an ear."""

import asyncio
import contextlib
import io
import subprocess
import time
from fractions import Fraction
from functools import partial

import av
import numpy as np

from kiosk.engine.view import Block, Media, Span, View
from kiosk.package.files import File
from kiosk.sound import Loudspeaker, Sound
from tests.rigs.devices.microphone import Microphone

RATE = 48_000


def _sine(hertz, seconds, rate):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)).astype("float32")


_KINDS = {
    "AAC": ("adts", "aac"),
    "AIFF": ("aiff", "pcm_s16be"),
    "AU": ("au", "pcm_s16be"),
    "FLAC": ("flac", "flac"),
    "M4A": ("ipod", "aac"),
    "MP3": ("mp3", "libmp3lame"),
    "OGG": ("ogg", "vorbis"),
    "OPUS": ("ogg", "libopus"),
    "WAV": ("wav", "pcm_s16le"),
    "WEBM": ("webm", "libopus"),
    "WMA": ("asf", "wmav2"),
}


def tone(hertz, seconds=0.5, kind="WAV", rate=22050, layout="mono", bit_rate=64_000, **options):
    """`options` are the container's."""
    file, (form, codec) = io.BytesIO(), _KINDS[kind]
    with av.open(file, "w", format=form, container_options=options) as container:
        layout = "stereo" if codec == "vorbis" else layout  # FFmpeg's encoder has no other.
        audio = container.add_stream(codec, rate, {"strict": "experimental"}, layout=layout)
        audio.bit_rate = bit_rate
        container.start_encoding()
        if seconds:
            samples = np.tile(_sine(hertz, seconds, rate), (audio.layout.nb_channels, 1))
            frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
            frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
            container.mux([*audio.encode(frame), *audio.encode()])
    return file.getvalue()


def movie(
    colours, hertz=None, size=(160, 90), each=2, form="mp4", codec="mpeg4", turn=None, pixel=(1, 1)
):
    """Ten frames a second, `each` of them in each colour. `turn` is degrees, and a mirror."""
    file = io.BytesIO()
    with av.open(file, "w", format=form) as container:
        video = container.add_stream(codec, rate=10)
        video.codec_context.width, video.codec_context.height = size
        video.codec_context.sample_aspect_ratio = Fraction(*pixel)
        if turn:
            video.set_display_rotation(*turn)
        audio = container.add_stream("aac", rate=RATE, layout="mono") if hertz else None
        for colour in np.repeat(colours, each, axis=0):
            pixels = np.full((size[1], size[0], 3), colour, np.uint8)
            container.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(video.encode())
        if audio:
            samples = _sine(hertz, len(colours) * each / 10, RATE)[None]
            frame = av.AudioFrame.from_ndarray(samples, "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
            container.mux([*audio.encode(frame), *audio.encode()])
    return file.getvalue()


def pitch(samples, rate=RATE):
    """The strongest frequency, to the nearest ten hertz."""
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -1)


def loudness(samples):
    return float(np.sqrt(np.mean(np.square(samples))))


def clip(source, caption="", kind="audio", autoplay=True, **media):
    return Block(kind, (Span(caption),), source=source, media=Media(autoplay, **media))


def prose(text, **more):
    return Block(spans=(Span(text),), **more)


def view(*blocks, **more):
    return View(**{"step": 1, "waiting": "choice", "blocks": blocks, "page": blocks} | more)


class Card:
    """Stands in for the sounddevice module. It plays fast, and not at all while it is `hung`."""

    def __init__(self):
        self.chunks, self.hung, self.missing, self.is_open = [], False, False, False

    @property
    def write_available(self):
        return 0 if self.hung else RATE

    def OutputStream(self, rate, **_):  # noqa: N802
        if self.missing:
            raise OSError("Error querying device -1")
        assert not self.is_open, "HDMI takes one stream"
        self.is_open = True
        return self

    def start(self):
        pass

    def close(self):
        self.is_open = False

    def write(self, chunk):
        if self.missing:
            raise OSError("Stream is stopped")
        if chunk.any():
            self.chunks.append(chunk[:, 0])
        time.sleep(0.002)

    def take(self):
        """All that has been heard since the last time, without its silences."""
        chunks, self.chunks = self.chunks, []
        return np.concatenate([np.zeros(0), *chunks])


class Speaker(Microphone):
    """The same PulseAudio server, as the default sound card of whoever has `environment`."""

    def __init__(self, folder):
        super().__init__(folder)
        self._tape = folder / "tape.raw"
        (folder / "alsa.conf").write_text("pcm.default.type pulse\npcm.null.type null\n")
        self.environment["ALSA_CONFIG_PATH"] = str(folder / "alsa.conf")

    @contextlib.contextmanager
    def recording(self):
        """Gives a function that returns all that has been played."""
        form = "--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=50"
        with (
            self._tape.open("wb") as tape,
            subprocess.Popen(["parec", *form], stdout=tape, env=self._env) as recorder,
        ):
            try:
                asyncio.run(self.until_open())
                yield lambda: np.fromfile(self._tape, "float32")
            finally:
                recorder.terminate()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def finished(sound):
    await until(lambda: not sound.holds_visit)


def _find(files, name):
    data = files.get(name)
    return None if data is None else File(name, name, len(data), partial(io.BytesIO, data))


@contextlib.asynccontextmanager
async def running(files=None, language="en", *more, loudspeaker=None, **options):
    loudspeaker = loudspeaker or Loudspeaker(lambda: None)
    sound = Sound(loudspeaker, partial(_find, files or {}), language, *more, **options)
    task = asyncio.create_task(sound.run())
    await asyncio.sleep(0)
    try:
        yield sound
    finally:
        task.cancel()
        await asyncio.wait([task])
