"""Small, sound files of the kinds that users hand in, for the fuzzer to damage."""

import csv
import io
import json
import zipfile

import odfdo
from openpyxl import Workbook

ROWS = (
    ("Code", "Title", "Teitl", "Text", "Photo", "Question", "Answers", "Lat", "Long", "Radius"),
    ("1974.10", "Lamp", "Llusern", "It is {brass}.\n\n* Lit.", "lamp.png", "", "", "", "", ""),
    (7, "Bell", "Cloch", 'A "ship\'s" bell', "", "How old?", "90\n9", "", "", ""),
    ("", "Mill", "Melin", "Old & grey.", "", "", "", "45° 0' 18\" N", 14.015, 30),
)

_RING = [[14.01, 45.0], [14.02, 45.0], [14.02, 45.01], [14.01, 45.01], [14.01, 45.0]]
_KML = f"""<kml xmlns="http://www.opengis.net/kml/2.2"><Document>
<Placemark><name>Mill</name><description><![CDATA[<p>Old &amp; <b>grey</b>.</p>]]></description>
<ExtendedData><Data name="radius"><value>30</value></Data></ExtendedData>
<Point><coordinates>14.0,45.0,0</coordinates></Point></Placemark>
<Placemark><name>Wood</name><Polygon><outerBoundaryIs><LinearRing><coordinates>
{" ".join(f"{x},{y}" for x, y in _RING)}
</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>
<Placemark><LineString><coordinates>14,45 14.01,45</coordinates></LineString></Placemark>
<GroundOverlay><Icon><href>lamp.png</href></Icon><LatLonBox>
<north>45.02</north><south>44.99</south><east>14.03</east><west>13.99</west>
</LatLonBox></GroundOverlay></Document></kml>""".encode()
_GPX = b"""<gpx xmlns="http://www.topografix.com/GPX/1/1" version="1.1">
<wpt lat="45" lon="14"><ele>12</ele><name>Mill</name><desc>Old &amp; grey.</desc></wpt>
<wpt lat="45.005" lon="14.015"><time>2026-01-01T12:00:00Z</time><name>Wood</name></wpt>
<trk><trkseg><trkpt lat="45" lon="14"/><trkpt lat="45.005" lon="14.015"/></trkseg></trk></gpx>"""
_FEATURES = [
    {"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}
    for properties, kind, coordinates in (
        ({"name": "Mill", "name:cy": "Melin", "radius": 30}, "Point", [14, 45]),
        ({"name": "Wood", "description": "Old & grey."}, "Polygon", [_RING]),
        ({}, "LineString", _RING[:3]),
    )
]

COUNTED = "Everything starts afresh in {n} second.", "Everything starts afresh in {n} seconds."
_HEADER = """msgid ""
msgstr ""
"POT-Creation-Date: 2026-01-01 12:00+0000\\n"
"Language: cy\\n"
"Plural-Forms: nplurals=3; plural=(n == 1 ? 0 : n % 10 == 2 ? 1 : 2);\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"""
TRANSLATED = {
    "manifest.json": json.dumps({"id": "mill", "title": "Mill", "language": "en"}),
    "story/main.rea": "{set story.n = 2}\nYou have {story.n} _old_ keys.\n* [Go in]\n- Inside.\n",
    "translations/cy.po": f"""{_HEADER}
#: story/main.rea:2
msgid "You have {{story.n}} _old_ keys."
msgstr "Mae gen ti {{story.n}} _hen_ allwedd."

msgid "Go in"
msgstr "Mynd i mewn"

#, fuzzy
msgid "Inside."
msgstr "Y tu mewn."
""",
    "translations/kiosk/cy.po": f"""{_HEADER}
msgid "Finish"
msgstr "Gorffen"

msgid "{COUNTED[0]}"
msgid_plural "{COUNTED[1]}"
msgstr[0] "Un eiliad."
msgstr[1] "{{n}} eiliad."
msgstr[2] "{{n}} o eiliadau."

msgctxt "rules"
msgid "Gain {{0}} energy."
msgstr "Ennill {{0}} egni."

msgctxt "rules"
msgid "{{0}} card"
msgid_plural "{{0}} cards"
msgstr[0] "{{0}} cerdyn"
msgstr[1] "{{0}} gerdyn"
msgstr[2] "{{0}} o gardiau"
""",
}

SUBTITLES = (
    b"1\n00:00:01,000 --> 00:00:02,500\n<i>It</i> is.\n\n2\n00:00:03,000 --> 00:00:04,000\nOn.\n",
    b"WEBVTT\n\nNOTE x\n\na\n00:01.000 --> 00:02.500 line:0\n<v Ida>It &amp; <00:02.000>on&#33;\n",
)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


PLACES = {
    ".kml": _KML,
    ".kmz": zipped({"doc.kml": _KML}),
    ".gpx": _GPX,
    ".geojson": json.dumps({"type": "FeatureCollection", "features": _FEATURES}).encode(),
}


def spreadsheet(rows, suffix):
    if suffix == ".csv":
        csv.writer(text := io.StringIO()).writerows(rows)
        return text.getvalue().encode()
    if suffix == ".xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
    else:
        book, table = odfdo.Document("spreadsheet"), odfdo.Table("Objects")
        table.set_values(rows)
        book.body.clear()
        book.body.append(table)
    book.save(file := io.BytesIO())
    return file.getvalue()
