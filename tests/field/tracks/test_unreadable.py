import gzip

import pytest

from kiosk.field.tracks import TrackError, load, read_track
from tests.rigs.devices.gps import MILL, epoch, sentence
from tests.rigs.tracks import gpx, point, read, trk

CAUSES = {
    "is empty": "\ufeff \n",
    "route point or waypoint": '<kml xmlns="http://www.opengis.net/kml/2.2"/>',
    "Save it as UTF-8": sentence("GPRMC,,V").decode().encode("utf-16-le"),
    "web page": "<!DOCTYPE html><html><br></html>",
    "is XML, not GPX": '<?xml version="1.0"?><osm/>',
    "before its first point": b"\x0e\x10\x43\x08\0\0\0\0.FIT",
    "zip": b"PK\x03\x04" + sentence("GPRMC,,V"),
    "compressed": gzip.compress(b"<gpx/>"),
    "GeoJSON": '{"type": "FeatureCollection"}',
    "FIT or an NMEA log": "lat,lon\n1,2\n",
    "broken XML at line 4": gpx("<trk>\n</rte>"),
    "no positions": '<!DOCTYPE gpx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gpx>&b;</gpx>',
    "no track point": gpx(trk([])),
    "usable lat and lon": gpx(trk([point((91, 0)), '<trkpt lat="nan" lon="1"/>', "<trkpt/>"])),
    "cut off before": gpx(trk([point(MILL)]))[:150],
    "no RMC, GGA, GNS or GLL": sentence("GPGSV,1,1,00"),
    "checksum": epoch(1, MILL)[0].replace(b"4117", b"4217"),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_the_cause_is_named(tmp_path, cause):
    with pytest.raises(TrackError, match=rf"\A\S+walk .*{cause}.*\Z"):
        read(tmp_path, CAUSES[cause])


def test_what_is_no_file_or_too_large(tmp_path, monkeypatch):
    with pytest.raises(TrackError, match="is a folder"):
        read_track(tmp_path)
    with pytest.raises(TrackError, match="does not exist"):
        read_track(tmp_path / "gone.gpx")
    monkeypatch.setattr(load, "MOST_BYTES", 9)
    with pytest.raises(TrackError, match="is larger than"):
        read(tmp_path, gpx())
