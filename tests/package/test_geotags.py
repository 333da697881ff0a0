import io
import struct
import wave

import av
import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from kiosk.package.geotags import without_geotags
from tests.rigs.photos import GPS, ORIENTATION, exif, photo

XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="r"><rdf:Description
 xmlns:e="e" xmlns:dji="d" xmlns:dc="c" e:GPSLatitude="48,8.7531N" dji:Longitude='17.7531'>
 <e:GPSLongitude>17,6.7531E</e:GPSLongitude><dc:rights>The museum</dc:rights>
</rdf:Description></rdf:RDF></x:xmpmeta>"""
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def opened(content):
    return Image.open(io.BytesIO(content))


def holds_the_seconds(content):
    return any(struct.pack(f"{order}II", 4321, 100) in content for order in "<>")


# AVIF has the container of HEIC, which Pillow cannot write.
@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_a_photograph_loses_its_position_and_nothing_else(form):
    before = photo(form, icc_profile=PROFILE, xmp=XMP)
    after = without_geotags(before)
    assert opened(before).getexif().get_ifd(GPS)
    assert holds_the_seconds(before)
    assert GPS not in opened(after).getexif()
    assert not holds_the_seconds(after)
    assert b"7531" not in after
    assert (b"The museum" in after) == (b"The museum" in before)
    assert opened(after).getexif()[ORIENTATION] == 6
    assert opened(after).info["icc_profile"] == PROFILE
    assert opened(after).tobytes() == opened(before).tobytes()
    assert without_geotags(after) == after


def test_a_second_picture_in_a_jpeg_loses_its_position_too():
    assert not holds_the_seconds(without_geotags(photo() + photo()))


def test_a_png_loses_a_position_in_compressed_and_hexadecimal_texts():
    texts, block = PngImagePlugin.PngInfo(), exif().tobytes()
    texts.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    texts.add_text("Raw profile type exif", f"\nexif\n{len(block)}\n{block.hex()}\n", zip=True)
    texts.add_text("exif:GPSLatitude", "48/1, 8/1, 7531/100")
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "PNG", pnginfo=texts)
    after = without_geotags(file.getvalue())
    opened(after).verify()
    image = opened(after)
    assert "7531" not in str(image.text)
    assert "The museum" in image.text["XML:com.adobe.xmp"]
    assert dict(image.getexif()) == {ORIENTATION: 6}


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_file_cut_short_anywhere_raises_nothing(form):
    content = photo(form, xmp=XMP)
    assert all(len(without_geotags(content[:n])) == n for n in range(0, len(content), 3))


@pytest.mark.parametrize(
    ("form", "codec", "options"),
    [
        ("mp4", "aac", {}),
        ("mov", "aac", {}),
        ("mp4", "aac", {"movflags": "use_metadata_tags"}),
        ("matroska", "libopus", {}),
        ("ogg", "libopus", {}),
        ("caf", "pcm_s16le", {}),
    ],
)
def test_a_film_or_recording_loses_its_location_and_still_plays(form, codec, options):
    with av.open(file := io.BytesIO(), "w", form, options=options) as film:
        film.metadata["location"] = "+48.1531+017.1077/"
        track = film.add_stream(codec, 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.ones((1, 8000), np.int16), "s16", "mono")
        frame.sample_rate, frame.pts = 8000, 0
        film.mux([*track.encode(frame), *track.encode()])

    def read(content):
        with av.open(io.BytesIO(content)) as film:
            tags = str([film.metadata, film.streams[0].metadata])
            return "48.15" in tags, sum(each.samples for each in film.decode(audio=0))

    is_located, samples = read(file.getvalue())
    assert (is_located, read(without_geotags(file.getvalue()))) == (True, (False, samples))


@pytest.mark.parametrize("comes_first", [True, False])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (b"guan", b"GUANO|Version: 1.0\nLoc Position: 48.753 -17.753\nMake: Kept\n"),
        (b"iXML", b"<LOCATION_GPS>48.753100, 17.753100</LOCATION_GPS><NOTE>Kept</NOTE>"),
        (b"wamd", b"WGS84,48.75310,N,17.75310,E\0Kept"),
        (b"bext", b"Latitude=48.753\r\nLongitude=17.753\r\nKept"),
    ],
)
def test_a_wav_loses_its_position_and_no_sample(name, text, comes_first):
    samples = b"+48.1531+017.1077/ 48.1531, 17.1077 "
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(samples)
    plain, chunk = (
        file.getvalue(),
        name + struct.pack("<I", len(text)) + text + bytes(len(text) % 2),
    )
    body = plain[8:36] + (chunk + plain[36:] if comes_first else plain[36:] + chunk)
    after = without_geotags(b"RIFF" + struct.pack("<I", len(body)) + body)
    assert (b"753" in after, b"Kept" in after) == (False, True)
    with wave.open(io.BytesIO(after)) as sound:
        assert sound.readframes(99) == samples
