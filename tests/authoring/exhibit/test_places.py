import io
import json
import zipfile

import pytest
from PIL import Image

from kiosk.authoring.exhibit.html_text import without_html
from tests.rigs.photos import photo

KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{}<Folder>
<Placemark><name>Mill</name><description><![CDATA[Old &amp; <b>grey</b>.]]></description>
<Point><coordinates>14.0,45.0,0</coordinates></Point></Placemark>
<Placemark><name>Wood</name><Polygon><outerBoundaryIs><LinearRing><coordinates>
14.01,45.0 14.02,45.0 14.02,45.01 14.01,45.01 14.01,45.0
</coordinates></LinearRing></outerBoundaryIs><innerBoundaryIs><LinearRing><coordinates>
14.011,45.001 14.013,45.001 14.013,45.003 14.011,45.003 14.011,45.001
</coordinates></LinearRing></innerBoundaryIs></Polygon></Placemark>
<Placemark><LineString><coordinates>14,45 14.01,45</coordinates></LineString></Placemark>
</Folder></Document></kml>"""
GPX = """<gpx xmlns="http://www.topografix.com/GPX/1/1" version="1.1">
<wpt lat="45" lon="14"><name>Mill</name><desc>Old &amp; grey.</desc></wpt>
<wpt lat="45.005" lon="14.015"><name>Wood</name></wpt></gpx>"""
MILL, WOOD, CLEARING = (45.0001, 14), (45.005, 14.015), (45.002, 14.012)


def geojson(*places):
    features = [
        {"properties": properties, "geometry": {"type": "Point", "coordinates": at[::-1]}}
        for at, properties in places
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


FILES = {
    "a.kml": KML.format(""),
    "a.GPX": GPX,
    "a.geojson": geojson(
        (MILL, {"Name": "Mill", "description": "Old & grey.", "id": 1}), (WOOD, {"Name": "Wood"})
    ),
    "a.csv": "Code;Title;Text;Lat;Long\nM;Mill;Old & grey.;45°N;14\n;Wood;;45,005;14° 0' 54\" E",
}


@pytest.mark.parametrize("name", FILES)
def test_stops_fire_in_any_order_on_a_plan_to_scale(curator, name):
    curator.makes(curator.file(name, FILES[name]))
    visitor = curator.visit()
    chart = visitor.reading.trail().chart
    assert chart.metres_wide == pytest.approx(chart.metres_high, rel=0.01)
    assert [pin.label for pin in chart.pins if 0 < pin.x < 1 and 0 < pin.y < 1] == ["Mill", "Wood"]
    visitor.stand_at(*CLEARING)
    assert visitor.text == []
    visitor.stand_at(*WOOD)
    assert "1 of 2" in visitor.words
    visitor.stand_at(*MILL)
    assert (visitor.text[0], visitor.waiting) == ("Old & grey.", "end")


def test_stops_in_order_wait_their_turn(curator):
    curator.makes(curator.file("a.gpx", GPX), "--in-order")
    (visitor := curator.visit()).stand_at(*WOOD)
    assert visitor.text == []
    visitor.stand_at(*MILL)
    assert visitor.words == "Old & grey. You have found 1 of 2. Next stop: Wood"
    visitor.stand_at(*WOOD)
    assert "medal" in visitor.words


def test_the_next_stop_is_named_in_each_language(curator):
    places = geojson((MILL, {"name": "Mill", "name:cy": "Melin"}))
    curator.makes(curator.file("a.geojson", places), "--in-order")
    assert curator.visit("cy").text[-1] == "Yr arhosfan nesaf: Melin"


def test_a_map_has_its_edges_from_a_world_file_or_an_overlay(curator):
    curator.file("Map.png", photo("PNG"))
    curator.file("map.PGW", "0.01\n0\n0\n-0.01\n13.995\n45.015\n")
    curator.makes(curator.file("a.gpx", GPX))
    assert (curator.exhibit.map.west, curator.exhibit.map.north) == pytest.approx((13.99, 45.02))
    box = "<north>46</north><south>44</south><east>15</east><west>13</west>"
    overlay = f"<GroundOverlay><Icon><href>m.jpg</href></Icon><LatLonBox>{box}</LatLonBox>"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("doc.kml", KML.format(f"{overlay}</GroundOverlay>"))
        archive.writestr("m.jpg", photo())
    curator.makes(curator.file("a.kmz", content.getvalue()))
    assert (curator.exhibit.map.west, curator.exhibit.map.north) == (13, 46)


def test_each_bad_place_is_named(curator):
    places = geojson(((5_000_000, 400_000), {"name": "Mill"}), (WOOD, {}))
    far, nameless, _ = curator.fails(curator.file("a.geojson", places))
    assert far.startswith('Place 1 ("Mill"): Its position')
    assert nameless == 'Place 2, "name": There is no title.'


def test_an_outline_with_a_huge_number_is_refused_before_it_is_simplified(curator):
    ring = [[14.01, 45], [1e308, 1e308], [14.02, 45.01], [14.01, 45.01], [14.01, 45]]
    wood = {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}}
    [mistake] = curator.fails(curator.file("a.geojson", json.dumps(wood)))
    assert mistake.startswith("Place 1: Its position")


@pytest.mark.parametrize(
    "content",
    [
        "[" * 9999,
        "9" * 9999,
        geojson(((10**400, 14), {"name": "Mill"})),
        geojson((MILL, [[1.5, "Mill"]])),
    ],
    ids=["deep", "long", "huge", "listed"],
)
def test_odd_json_is_one_mistake(curator, content):
    assert len(curator.fails(curator.file("a.geojson", content))) == 1


@pytest.mark.parametrize("north", ["nan", "inf", "91", "44"])
def test_an_overlay_must_be_a_box_on_the_globe(curator, north):
    box = f"<north>{north}</north><south>44</south><east>15</east><west>13</west>"
    overlay = f"<GroundOverlay><Icon><href>m.jpg</href></Icon><LatLonBox>{box}</LatLonBox>"
    curator.file("m.jpg", photo())
    [mistake] = curator.fails(curator.file("a.kml", KML.format(f"{overlay}</GroundOverlay>")))
    assert mistake == 'The overlay "m.jpg" must be a box with north at its top.'


@pytest.mark.parametrize(
    "address", ["files/old%20map.png", "./files/old map.png", "Files\\OLD map.png"]
)
def test_a_kmz_may_spell_its_overlay_in_any_way_and_repeat_names_as_data(curator, address):
    kml = f"""<kml><GroundOverlay><Icon><href>{address}</href></Icon><LatLonBox>
        <north>51</north><south>49</south><east>1</east><west>-1</west></LatLonBox></GroundOverlay>
        <Placemark><name>Mill</name><description>Name: Mill</description><ExtendedData>
        <Data name="Name"><value>Mill</value></Data>
        <Data name="Description"><value>Old&lt;br&gt;Tall</value></Data></ExtendedData>
        <Point><coordinates>0,50</coordinates></Point></Placemark></kml>"""
    with zipfile.ZipFile(curator.desk / "trail.kmz", "w") as archive:
        archive.writestr("doc.kml", kml)
        with archive.open("files/old map.png", "w") as file:
            Image.new("RGB", (80, 80), "green").save(file, "PNG")
    curator.makes(curator.desk / "trail.kmz")
    assert curator.exhibit.map.north == 51
    assert curator.exhibit.objects[0].text == {"en": "Old\nTall"}


def titles(curator):
    return [each.title["en"] for each in curator.exhibit.objects]


def test_a_routes_named_points_are_stops_beside_the_waypoints(curator):
    route = """<rte><rtept lat="45" lon="14"><name>Mill</name></rtept><rtept lat="45" lon="14.01"/>
        <rtept lat="45.001" lon="14.01"><name>Oak</name></rtept></rte></gpx>"""
    curator.makes(curator.file("a.gpx", GPX.replace("</gpx>", route)))
    assert titles(curator) == ["Mill", "Wood", "Oak"]


def test_each_point_is_a_stop_and_a_named_line_is_noted(curator):
    at, text = [MILL[::-1], WOOD[::-1]], "Old <b>oak</b><br>Tall &amp; wide"
    features = [
        {
            "properties": {"name": kind, "code": kind, "description": text},
            "geometry": {"type": kind, "coordinates": at},
        }
        for kind in ("MultiPoint", "LineString")
    ]
    source = curator.file("a.geojson", json.dumps({"type": "", "features": features}))
    assert 'Place 2 ("LineString") is a line' in curator.makes(source)
    assert [(each.place.latitude, each.text["en"]) for each in curator.exhibit.objects] == [
        (north, "Old oak\nTall & wide") for north, _ in (MILL, WOOD)
    ]


def test_the_story_holds_only_as_much_of_a_track_as_visitors_see(curator):
    track = '<trk><trkseg><trkpt lat="46.5" lon="14"/><trkpt lat="45" lon="14"/></trkseg></trk>'
    curator.makes(source := curator.file("a.gpx", GPX.replace("</gpx>", f"{track}</gpx>")))
    [[edge, mill]] = curator.exhibit.paths
    assert (45.005 < edge[0] < 45.02, mill) == (True, (45, 14))
    curator.file("map.png", photo("PNG"))
    curator.file("map.pgw", "0.01\n0\n0\n-0.01\n13.995\n45.015\n")
    curator.makes(source)
    assert curator.exhibit.paths == []


def test_a_hidden_place_is_left_out_and_named(curator):
    mark = (
        "<Placemark><name>Sett</name>{}<Point><coordinates>14,45</coordinates></Point></Placemark>"
    )
    hidden = "<visibility>0</visibility>"
    marks = f"{mark.format(hidden)}<Folder>{hidden}{mark.format('')}</Folder>"
    assert '"Sett" is hidden' in curator.makes(curator.file("a.kml", KML.format(marks)))
    assert titles(curator) == ["Mill", "Wood"]
    assert "Every place is hidden" in curator.fails(curator.file("a.kml", KML.format(hidden)))[0]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("a < b & c\n<unknown> R&D; a <b and c> d ?x=1&copy=2", None),
        ("Fish &amp; chips&nbsp;here, caf&eacute;", "Fish & chips here, café"),
        ("The <u>old</u> 2<sup>nd</sup> mill, 9 m<sup>2</sup>", "The old 2nd mill, 9 m²"),
        ("One\n\nTwo, <b>a < b</b>\nThree", "One\n\nTwo, a < b\nThree"),
        ("<table><tr><td>Built<td>1850</table><h4>History</h4>Old", "Built 1850\n\nHistory\n\nOld"),
        ("One<div>Two\nmore<br></div><div>Three</div><br>Four", "One\nTwo more\nThree\n\nFour"),
        ("<html><head><title>x</title><style>p{}</style></head><!-- y --><p>é</p></html>", "é"),
        ('<img src="a.jpg">', ""),
    ],
)
def test_a_description_loses_its_html_and_keeps_its_words(written, words):
    assert without_html(written) == (written if words is None else words)
