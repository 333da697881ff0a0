"""Reads a track from a file, whose format is told by its content and not by its name."""

import io
import re
import zipfile
from pathlib import Path

from kiosk.field.tracks.nmea_log import has_sentences, read_nmea
from kiosk.field.tracks.track import EXPORT, Track, TrackError
from kiosk.storage.files import in_words
from kiosk.text import SAVE_AS_UTF8, decoded

MOST_BYTES = 64 * 2**20

_UNPACK = "Unpack it, and name the track inside."
_ZIP = b"PK\x03\x04", b"PK\x05\x06"
_TRACK_NAME = re.compile(r".*\.(gpx|km[lz]|tcx|fit)", re.IGNORECASE)
_TRACK_ROOT = re.compile(r"<(\w+:)?(gpx|kml|TrainingCenterDatabase)\b", re.IGNORECASE)
_OF_MACOS = re.compile(r"(^|/)(__MACOSX/|\._)")
_SAMPLE = 64 * 1024
_COMPRESSED = re.compile(rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ")
_GEOJSON = re.compile(r'\s*\{.{0,999}"(Feature|LineString)', re.DOTALL)
_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(gpx|kml|html|TrainingC))", re.I)


def read_track(path: Path) -> Track:
    """Reads GPX, KML, KMZ, TCX, FIT or an NMEA log. Raises `TrackError`."""
    try:
        return _track_in(_bytes_of(path))
    except TrackError as error:
        raise TrackError(f"{path} {error}") from None


def _bytes_of(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise TrackError("is a folder. Name a track in it.")
        if path.is_char_device():
            raise TrackError("is a device. Save what it says to a file, and name that.")
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise TrackError("does not exist.") from None
    except OSError as error:
        raise TrackError(f"cannot be read: {in_words(error)}.") from None


def _track_in(data: bytes) -> Track:
    for _ in range(2):  # A KMZ file may itself be zipped.
        if len(data) <= MOST_BYTES and data.startswith(_ZIP):
            data = _unzipped(data)
    if len(data) > MOST_BYTES:
        raise TrackError(f"is larger than {MOST_BYTES // 2**20} MB. Cut it down to one walk.")
    if _COMPRESSED.match(data):
        raise TrackError(f"is compressed. {_UNPACK}")
    # The libraries are imported on demand, for a quick start.
    if data[8:12] == b".FIT":
        from kiosk.field.tracks.fit import read_fit

        return read_fit(data)
    # All that is used is ASCII. A receiver puts noise and binary messages between its sentences.
    text = decoded(data, errors="replace")
    if _XML.match(markup := text.replace("\0", "").lstrip("\ufeff")):
        from kiosk.field.tracks.xml_file import read_xml

        return read_xml(markup)
    if has_sentences(text):
        return read_nmea(text)
    raise TrackError(_why_not(text))


def _unzipped(data: bytes) -> bytes:
    """The track in a KMZ file, or in the zip archive that a watch's website hands out."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [name for name in archive.namelist() if not _OF_MACOS.search(name)]
            names = list(filter(_TRACK_NAME.fullmatch, files))
            names = names or [name for name in files if _begins_as_a_track(archive, name)]
            if len(names) == 1 or "doc.kml" in names:
                with archive.open("doc.kml" if len(names) > 1 else names[0]) as file:
                    return file.read(MOST_BYTES + 1)
    except Exception:  # Each method of compression has errors of its own.
        raise TrackError("is a zip archive that is damaged or has a password.") from None
    raise TrackError(f"is a zip archive with {len(names)} tracks. {_UNPACK if names else EXPORT}")


def _begins_as_a_track(archive: zipfile.ZipFile, name: str) -> bool:
    with archive.open(name) as file:
        data = file.read(_SAMPLE)
    text = decoded(data, errors="replace").replace("\0", "")
    return data[8:12] == b".FIT" or bool(_TRACK_ROOT.search(text)) or has_sentences(text)


def _why_not(text: str) -> str:
    if not text.strip("\0\x1a\ufffd \t\r\n"):
        return "is empty."
    if has_sentences(text.replace("\0", "")):
        return f"is not UTF-8 text. {SAVE_AS_UTF8}"
    if _GEOJSON.match(text):
        return f"is GeoJSON. {EXPORT}"
    return f"is not GPX, KML, TCX, FIT or an NMEA log. {EXPORT}"
