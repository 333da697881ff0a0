"""A file to a track. What it holds says what it is, whatever it is called."""

import re
from pathlib import Path

from kiosk.field.tracks.gpx import read_gpx
from kiosk.field.tracks.nmea_log import has_sentences, read_nmea
from kiosk.field.tracks.track import Track, TrackError
from kiosk.station.disk import in_words

MOST_BYTES = 64 * 2**20

_EXPORT = "Export the walk as GPX."
_UNPACK = "Unpack it, and name the track inside."
_OTHER_FORMATS = {
    rb"PK\x03\x04.{26}doc\.kml": f"is a KMZ file. {_EXPORT}",
    rb"PK(\x03\x04|\x05\x06)": f"is a zip archive. {_UNPACK}",
    rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ": f"is compressed. {_UNPACK}",
    rb".{8}\.FIT": f"is a FIT file. {_EXPORT}",
    rb"(\xef\xbb\xbf)?\s*\{.{0,999}\"(Feature|LineString)": f"is GeoJSON. {_EXPORT}",
}
_WIDE_ENCODINGS = {
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "utf-32",
    rb"\xff\xfe|\xfe\xff": "utf-16",
    rb"([\t-~]\0){8}": "utf-16-le",
    rb"(\0[\t-~]){8}": "utf-16-be",
}
_XML = re.compile(r"[\s\ufeff]*<(\?xml|!--|!DOCTYPE|(\w+:)?(gpx|kml|html|TrainingC))", re.I)


def read_track(path: Path) -> Track:
    """From GPX or an NMEA log. Raises `TrackError`."""
    try:
        return _track_in(_bytes_of(path))
    except TrackError as error:
        raise TrackError(f"{path} {error}") from None


def _bytes_of(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise TrackError("is a folder. Name a GPX file or an NMEA log in it.")
        if path.is_char_device():
            raise TrackError("is a device. Save what it says to a file, and name that.")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise TrackError("does not exist.") from None
    except OSError as error:
        raise TrackError(f"cannot be read: {in_words(error)}.") from None
    if len(data) > MOST_BYTES:
        raise TrackError(f"is larger than {MOST_BYTES // 2**20} MB. Cut it down to one walk.")
    return data


def _track_in(data: bytes) -> Track:
    for sign, cause in _OTHER_FORMATS.items():
        if re.match(sign, data, re.DOTALL):
            raise TrackError(cause)
    text = _text_of(data)
    if not text.strip():
        raise TrackError("is empty.")
    if _XML.match(text):
        return read_gpx(text)
    if has_sentences(text):
        return read_nmea(text)
    if text.lstrip().startswith("<") or "<gpx" in text:
        return read_gpx(text)
    raise TrackError("is neither GPX nor an NMEA log.")


def _text_of(data: bytes) -> str:
    """Tags and numbers are ASCII, so only the width of a character matters."""
    wide = (name for sign, name in _WIDE_ENCODINGS.items() if re.match(sign, data))
    text = data.decode(next(wide, "utf-8"), errors="replace").lstrip("\ufeff")
    # A card that lost power ends in blank blocks.
    return text.rstrip("\0\x1a\ufffd")
