"""Track files of our own making, and what the filter makes of them."""

from datetime import UTC, datetime, timedelta

from hardware.gps import FixFilter
from kiosk.engine.values.geometry import Point
from kiosk.field.tracks import read_track

NOON = datetime(2025, 6, 1, 12, tzinfo=UTC)


def point(place, second=None, more="", tag="trkpt"):
    time = "" if second is None else f"<time>{(NOON + timedelta(0, second)).isoformat()}</time>"
    return f'<{tag} lat="{place[0]:.7f}" lon="{place[1]:.7f}">{time}{more}</{tag}>\n'


def trk(*segments):
    return f"<trk>{''.join(f'<trkseg>{chr(10).join(each)}</trkseg>' for each in segments)}</trk>"


def gpx(*parts):
    root = '<gpx version="1.1" creator="Ž" xmlns="http://www.topografix.com/GPX/1/1">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n{"".join(parts)}</gpx>\n'


def read(folder, content):
    path = folder / "walk"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_track(path)


def believed(track):
    return list(filter(None, map(FixFilter().admit, track.fixes)))


def closest(track, place):
    """Metres to the nearest fix that is believed."""
    return min(Point(*place).outside_by(Point(fix.lat, fix.lng)) for fix in believed(track))


def said(track, words):
    return any(words in remark for remark in track.remarks)
