"""Sounds and films of the kinds that people bring."""

import io
import tracemalloc
import zipfile

import numpy as np
import pytest

from kiosk.package.errors import MediaError
from kiosk.package.loader import open_package
from kiosk.sound import decoder
from tests.rigs.sound import RATE, loudness, movie, pitch, tone

RED = (255, 0, 0)


def heard(data):
    return np.concatenate(list(decoder.sound(lambda: io.BytesIO(data))))[:, 0]


def shown(data):
    return [make() for _, make in decoder.frames(lambda: io.BytesIO(data))]


@pytest.mark.parametrize(
    "kind", ["WAV", "OGG", "MP3", "FLAC", "M4A", "AAC", "WEBM", "WMA", "AIFF", "OPUS"]
)
@pytest.mark.parametrize("layout", ["mono", "stereo"])
def test_a_sound_keeps_its_length_pitch_and_loudness(kind, layout):
    samples = heard(tone(440, 1, kind, 48_000, layout))
    assert len(samples) / RATE == pytest.approx(1, abs=0.06)
    assert (pitch(samples), loudness(samples)) == (440, pytest.approx(0.35, abs=0.03))


@pytest.mark.parametrize(
    ("kind", "second"),
    [
        *((kind, (48_000, "mono")) for kind in ("MP3", "AAC", "OGG", "OPUS")),
        *((kind, (24_000, "stereo")) for kind in ("MP3", "AAC")),
    ],
)
def test_recordings_joined_end_to_end_play_in_full(kind, second):
    samples = heard(tone(440, 1, kind, 48_000) + tone(880, 3, kind, *second))
    assert len(samples) / RATE == pytest.approx(4, abs=0.25)
    assert (pitch(samples[:RATE]), pitch(samples[-RATE:])) == (440, 880)


def test_an_mp3_of_varying_rate_with_no_header_plays_in_full():
    dense = tone(440, 1, "MP3", bit_rate=160_000, write_xing="0")
    thin = tone(880, 5, "MP3", bit_rate=16_000, write_xing="0", id3v2_version="0")
    assert len(heard(dense + thin)) / RATE == pytest.approx(6, abs=0.2)


def test_padding_and_damage_in_an_mp3_are_passed_over():
    data = tone(440, 3, "MP3")
    middle = len(data) // 2
    samples = heard(bytes(4000) + data[:middle] + bytes(300) + data[middle:] + bytes(999))
    assert len(samples) / RATE == pytest.approx(3, abs=0.2)


def test_a_title_in_an_old_encoding_does_not_matter():
    data = tone(440, 1, "WAV")
    assert b"Lavf" in data
    assert pitch(heard(data.replace(b"Lavf", b"Caf\xe9"))) == 440


def test_surround_sound_is_mixed_down_without_clipping():
    samples = heard(tone(440, 1, "WAV", layout="5.1"))
    assert (pitch(samples), samples.max()) == (440, pytest.approx(0.5, abs=0.05))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_archive_s_files_stream_side_by_side_in_little_memory(tmp_path, method):
    talk = tone(440, 1, "AU", 48_000)
    talk = talk[:8] + b"\xff" * 4 + talk[12:] + talk[-96_000:] * 99  # Of no declared length.
    with zipfile.ZipFile(tmp_path / "a.reast", "w", method, compresslevel=1) as archive:
        archive.writestr("a.rea", "")
        archive.writestr("talk.au", talk)
        archive.writestr("film.mp4", movie([RED], 550, each=100))
    package = open_package(tmp_path / "a.reast")
    film = decoder.sound(package.file("film.mp4").open)
    soundtrack, length = [next(film)], 0
    tracemalloc.start()
    try:
        for piece in decoder.sound(package.file("talk.au").open):
            length += len(piece)
        most = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (length, most < len(talk) / 4) == (100 * RATE, True)
    soundtrack = np.concatenate([*soundtrack, *film])[:, 0]
    assert (round(len(soundtrack) / RATE), pitch(soundtrack)) == (10, 550)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_a_film_is_turned_and_mirrored_as_its_file_says(degrees, mirror):
    stored = np.zeros((32, 64, 3), np.uint8)
    stored[:16, :32] = 255
    wanted = np.rot90(stored, degrees // 90)[:, :: -1 if mirror else 1, 0]
    frames = shown(movie([stored], size=(64, 32), turn=(degrees, mirror)))
    assert [frame.size for frame in frames] == [wanted.shape[::-1]] * 2
    reds = np.frombuffer(frames[-1].rgba, np.uint8)[::4]
    assert np.array_equal(reds > 128, wanted.ravel() > 128)


@pytest.mark.parametrize(("degrees", "size"), [(0, (960, 540)), (90, (540, 960))])
def test_wide_pixels_are_made_square(degrees, size):
    data = movie([RED], size=(720, 576), pixel=(64, 45), turn=(degrees, False))
    assert shown(data)[0].size == size


@pytest.mark.parametrize("codec", ["mpeg4", "libx264"])
@pytest.mark.parametrize("form", ["avi", "matroska", "asf", "mpegts"])
def test_older_films_play(form, codec):
    data = movie([RED], each=5, form=form, codec=codec)
    times = [due for due, _ in decoder.frames(lambda: io.BytesIO(data))]
    assert times == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert tuple(shown(data)[0].rgba[:3]) == pytest.approx(RED, abs=5)


def test_the_wrong_kind_of_recording_is_named():
    with pytest.raises(MediaError, match="no sound"):
        heard(movie([RED]))
    with pytest.raises(MediaError, match="no moving pictures"):
        shown(tone(440))
