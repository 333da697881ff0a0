"""The Studio at a desk, in real Chromium."""

import http.client
import zipfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kiosk.authoring.exhibit.model import read_record
from tests.rigs import photos, tracks
from tests.rigs.studio import DeskStudio, StudioTab, chromium

HOSTILE = '<img src=x onerror="throw 1"> {{ 1 + 1 }}'


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with DeskStudio(folder, folder / "valley") as studio, chromium() as browser:
        studio.story, studio.context = folder / "valley", browser.new_context()
        yield studio


def test_from_a_sheet_of_500_to_a_file_and_through_a_kill(desk, tmp_path):
    def objects():
        return read_record(desk.story).exhibit.objects

    tab = StudioTab(desk.context)
    page = tab.page
    tab.open(desk.address)
    tab.type("Title", "The valley")
    tab.press("Start from a spreadsheet")
    tab.ready("Import")

    # No heading is known for a title, so staff must say which is which.
    rows = ["Ref,Wotsit,Blurb,Photo", "A-0,Miner's lamp,It burnt oil.,lamp.jpg"]
    rows += [f"A-{n},Slate {n},Split by hand.," for n in range(1, 500)]
    (sheet := tmp_path / "objects.csv").write_text("\n".join(rows))
    (photo := tmp_path / "lamp.jpg").write_bytes(photos.photo())
    tab.upload("Choose files", sheet, photo)
    tab.see("2 files")
    tab.choose("Column Ref", "Code")
    tab.choose("Column Wotsit", "Title in English")
    tab.choose("Column Blurb", "Text in English")
    tab.picture("import")
    tab.press("Import")
    tab.see("The exhibit has 500 objects")

    tab.go("Objects")
    expect(page.locator(".item")).to_have_count(25)
    tab.picture("objects")
    page.get_by_role("button", name="Move Miner's lamp down").press("Enter")
    expect(page.locator(".item").nth(1)).to_contain_text("Miner's lamp")
    expect(page.get_by_role("button", name="Move Miner's lamp down")).to_be_focused()
    tab.press("Undo")
    tab.see("Undone: Move Miner's lamp")
    tab.type("Search", "slate 499")
    expect(page.locator(".item")).to_have_count(1)
    page.get_by_role("link", name="Slate 499").press("Enter")
    tab.ready("Slate 499")
    tab.upload("Add a view", photo)
    expect(page.get_by_role("button", name="Remove: View 1")).to_be_visible()
    assert len(objects()[-1].views) == 1

    # Two tabs: different fields both hold, and the same field is asked about.
    other = StudioTab(desk.context)
    other.open(page.url)
    tab.type("Title", HOSTILE)
    tab.ready(HOSTILE)
    other.type("Room", "The mill")
    other.see("Saved")
    other.type("Title", "A roofing slate")
    other.see(f"It now says: {HOSTILE}")
    other.picture("conflict")
    other.press("Keep the other")
    expect(other.field("Title")).to_have_value(HOSTILE)
    assert (objects()[-1].title, objects()[-1].room) == ({"en": HOSTILE}, {"en": "The mill"})
    tab.press("Undo")
    tab.see("Undo this?")
    tab.press("Cancel")
    other.page.close()

    tab.go("Import")
    sheet.write_text("\n".join([*rows[:3], "A-499,Last slate,Split by hand.,"]))
    tab.upload("Choose files", sheet, photo)
    tab.see("2 files")
    tab.press("Import")
    tab.see("the edit to its title (en) is replaced")
    assert len(objects()) == 500
    tab.press("Overwrite")
    tab.see("The exhibit has 3 objects")

    tab.go("Map")
    tab.field("Go to latitude, longitude").fill("53.12, -4.11")
    page.wait_for_selector(".leaflet-control-scale")
    page.keyboard.press("Enter")
    tab.see("50 m")
    page.locator(".map").click()
    edge = page.locator(".edge").bounding_box()
    page.mouse.move(edge["x"] + 12, edge["y"] + 12)
    page.mouse.down()
    page.mouse.move(edge["x"] + 47, edge["y"] + 12, steps=3)
    page.mouse.up()
    tab.until(lambda: objects()[-1].place.radius > 45)
    assert len(objects()) == 4
    assert objects()[-1].place.latitude == pytest.approx(53.12, abs=1e-4)
    points = (f'<trkpt lat="{53.12 + n / 1500}" lon="-4.11"/>' for n in (-1, 0, 1))
    (walk := tmp_path / "walk.gpx").write_text(tracks.gpx(tracks.trk(points)))
    tab.upload("Add a walk", walk)
    tab.see("Fires on 100% of walks")
    tab.picture("map")

    tab.go("Rea")
    tab.see("No mistakes were found")
    page.locator(".cm-content").fill('A fine day.\n{play card="nowhere"}')
    expect(page.locator(".cm-line").nth(1)).to_contain_text("nowhere")
    expect(page.locator(".cm-line").nth(1).locator(".remark").first).to_be_visible()
    tab.picture("rea")
    tab.press("Undo")
    tab.see("No mistakes were found")

    tab.go("Publish")
    with page.expect_download() as download:
        tab.press("Download: The story as a file")
    assert download.value.suggested_filename == "the-valley.reast"
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert "exhibit.json" in names
    assert not [name for name in names if "studio" in name]

    # The kill comes during an upload, and just after an edit.
    tab.open(f"{desk.address}/drafts/1/objects/miners_lamp")
    uploading = http.client.HTTPConnection(urlsplit(desk.address).netloc)
    url = page.evaluate("Object.values(mounted_app.elements).find(e => e.props?.url).props.url")
    headers = {"Origin": desk.address, "Content-Length": "9000000"}
    headers["Content-Type"] = "multipart/form-data; boundary=b"
    part = b'--b\r\nContent-Disposition: form-data; name="f"; filename="a.jpg"\r\n\r\n'
    uploading.request("POST", url, part + bytes(2_000_000), headers)
    tab.type("Text", "It burnt paraffin.")
    tab.see("Saved")
    tab.type("Room", "The quarry")
    desk.__exit__(None)
    uploading.close()
    desk.__enter__()
    assert tab.strays == []
    tab.open(f"{desk.address}/drafts/1/objects/miners_lamp")
    expect(tab.field("Text")).to_have_value("It burnt paraffin.")
    assert (desk.story / objects()[0].photo).is_file()


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/static/studio.css", {}, 200),
        ("GET", "/", {"Host": "museum.example"}, 403),
        ("GET", "/", {"Origin": "http://museum.example"}, 403),
        ("GET", "/", {"Sec-Fetch-Site": "cross-site"}, 403),
        ("POST", "/", {}, 403),
        ("POST", "/", {"Origin": None, "Content-Length": "201000000"}, 413),
        ("GET", "/media/1/exhibit.json", {}, 404),
        ("GET", "/media/1/assets/exhibit/../../exhibit.json", {}, 404),
        ("SOCKET", "", {"Origin": None}, 101),
        ("SOCKET", "", {"Origin": "http://museum.example"}, 403),
        ("SOCKET", "", {}, 403),
    ],
)
def test_only_its_own_pages_are_answered(desk, method, path, headers, status):
    headers = {name: value or desk.address for name, value in headers.items()}
    if method == "SOCKET":
        method, path = "GET", "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
        headers |= {"Connection": "Upgrade", "Upgrade": "websocket"}
        headers |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": "13"}
    connection = http.client.HTTPConnection(urlsplit(desk.address).netloc)
    connection.request(method, path, headers=headers)
    assert connection.getresponse().status == status
    connection.close()
