"""The Studio at a desk, in real Chromium."""

import http.client
import zipfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kiosk.authoring.exhibit.model import ExhibitObject, ObjectTrigger, read_record
from kiosk.studio.draft import StoryDraft
from tests.rigs import photos, sound, tracks
from tests.rigs.studio import DeskStudio, StudioTab, ask, chromium, stored_draft

HOSTILE = '<img src=x onerror="throw 1"> {{ 1 + 1 }} ${`a`}</script>'
KEYS, TABS, CLIPS, MAP, REA, IMPORT, WORDS = range(1, 8)
"""Each test has a draft of its own, since they share a Studio and a tab."""


def slates(count):
    return [
        ExhibitObject(
            id=f"slate_{n}", title={"en": f"Slate {n}"}, trigger=ObjectTrigger(value=f"A-{n}")
        )
        for n in range(1, count + 1)
    ]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    drafts = {
        number: stored_draft(folder / f"data/studio/drafts/{number}/valley", slates(count))
        for number, count in {KEYS: 22, TABS: 1, CLIPS: 1, MAP: 1, REA: 1, IMPORT: 0}.items()
    }
    welsh = slates(1)[0].model_copy(update={"text": {"cy": "Llechen"}})
    drafts[WORDS] = stored_draft(folder / f"data/studio/drafts/{WORDS}/valley", [welsh])
    with DeskStudio(folder) as studio:
        studio.objects = lambda number: read_record(drafts[number]).exhibit.objects
        yield studio


@pytest.fixture(scope="module")
def window():
    with chromium() as window:
        yield window


@pytest.fixture(scope="module")
def tab(desk, window):
    (tab := StudioTab(window)).open(desk.address)
    return tab


@pytest.fixture
def open_at(desk, tab):
    before = desk.complaints, [*tab.strays]
    if tab.page.locator(".dialog").count():  # A test that failed has left it.
        tab.open(desk.address)
    yield lambda number, path: tab.follow(f"/drafts/{number}/{path}")
    assert (desk.complaints, tab.strays) == before


def written(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_a_spreadsheet_places_and_a_photograph_make_one_exhibit(desk, tab, open_at, tmp_path):
    open_at(IMPORT, "import")
    # No heading is known for a title, so staff must say which is which.
    rows = "Ref,Wotsit,Photo\nA-0,Lamp,lamp.jpg\nA-1,Mill,\n"
    sheet = written(tmp_path / "objects.csv", rows)
    stop = '<wpt lat="53.12" lon="-4.11"><name>Mill</name></wpt>'
    places = written(tmp_path / "places.gpx", tracks.gpx(stop))
    tab.upload("Choose files", written(tmp_path / "lamp.jpg", photos.photo()))
    tab.see("Now add a spreadsheet")
    tab.upload("Choose files", sheet, places)
    tab.see("3 files")
    tab.see("the columns of places.gpx")
    tab.press("Import objects.csv")
    tab.see("Choose the column that has the objects' titles")
    tab.answer("OK")
    tab.choose("Column Ref", "Code")
    tab.choose("Column Wotsit", "Title in English")
    tab.press("Import objects.csv")
    tab.see("The exhibit now has 2 objects")
    tab.press("Import places.gpx")
    tab.see("places.gpx is imported")
    lamp, mill = desk.objects(IMPORT)
    assert (bool(lamp.photo), mill.trigger.value, mill.place.latitude) == (True, "A-1", 53.12)

    tab.go("Objects")
    tab.page.get_by_role("link", name="Mill").click()
    tab.type("Title", "The old mill")
    tab.go("Import")
    tab.upload("Choose files", written(sheet, "Ref,Wotsit\nA-1,Water mill\n"))
    tab.page.get_by_role("radio", name="Replace what was imported").click()
    tab.press("Import objects.csv")
    tab.see("the edit to its title (en) is replaced")
    assert len(desk.objects(IMPORT)) == 2
    tab.answer("Overwrite")
    tab.see("The exhibit now has 1 object")


def test_the_keyboard_is_enough(desk, tab, open_at):
    def use(control, key="Enter"):
        tab.tab_to(control)
        keys.press(key)

    page, keys = tab.page, tab.page.keyboard
    open_at(KEYS, "objects")
    tab.see("1 to 20 of 22")
    tab.tab_to(tab.field("Search"))
    keys.insert_text("20 slate")
    expect(page.locator(".object")).to_have_count(1)
    keys.press("Control+a")
    keys.press("Delete")
    expect(page.locator(".object")).to_have_count(20)

    # The focus follows an object to the list's next page, and passes on when it is removed.
    tab.button("Move Slate 20 down").press("Enter")
    tab.see("21 to 22 of 22")
    expect(tab.button("Move Slate 20 down")).to_be_focused()
    use(tab.button("Remove Slate 20"))
    expect(page.get_by_role("link", name="Slate 22")).to_be_focused()
    keys.press("Enter")
    expect(page.locator("h1", has_text="Slate 22")).to_be_focused()

    use(page.get_by_role("radio", name="A code"), "ArrowRight")
    use(page.get_by_role("radio", name="A tag"), "Space")
    tab.see("Its tag is empty")
    tab.tab_to(tab.field("The tag's text or serial number"))
    keys.insert_text("slate")
    use(page.locator("summary", has_text="A question"))
    expect(tab.field("Answers")).to_be_visible()
    tab.until(lambda: desk.objects(KEYS)[-1].trigger == ObjectTrigger(kind="tag", value="slate"))

    tab.button("Use the map").press("Enter")
    expect(page.locator("h1", has_text="Map")).to_be_focused()
    tab.tab_to(tab.field("Go to latitude, longitude"))
    keys.insert_text("53.12, -4.11")
    keys.press("Enter")
    expect(page.locator(".map")).to_have_attribute("data-hint", "Click where a stop is.")
    use(page.locator(".map"))
    tab.until(lambda: desk.objects(KEYS)[-1].place)

    use(page.locator("nav a", has_text="Publish"))
    tab.ready("Publish")
    use(tab.button("Publish"))
    expect(page.locator(".q-dialog :focus")).to_have_count(1)
    use(tab.button("Publish now"))
    tab.status_is("Published")


def test_two_tabs_never_undo_each_other_and_text_stays_text(desk, tab, open_at, window):
    open_at(TABS, "objects/slate_1")
    tab.ready("Slate 1")
    other = StudioTab(window)
    other.open(tab.page.url)
    tab.type("Title", HOSTILE)
    tab.ready(HOSTILE)
    other.type("Room", "The mill")
    other.status_is("Saved")
    other.type("Title", "A roofing slate")
    other.see(f"It now says: {HOSTILE}")
    other.picture("conflict")
    other.answer("Keep the other")
    expect(other.field("Title")).to_have_value(HOSTILE)
    (slate,) = desk.objects(TABS)
    assert (slate.title, slate.room) == ({"en": HOSTILE}, {"en": "The mill"})
    tab.press("Undo")
    tab.see("was done in another tab")
    tab.answer("Cancel")

    tab.type("Latitude", "53")
    tab.type("Longitude", "-4")
    tab.go("Map")
    expect(tab.page.locator(".leaflet-tooltip")).to_have_text(HOSTILE)
    other.open(f"{desk.address}/drafts/{TABS}/objects")
    other.see(HOSTILE)
    other.page.close()
    assert other.strays == []


def test_no_words_are_lost_or_hidden(desk, tab, open_at):
    page, long = tab.page, "word " * 200 + "more"
    open_at(WORDS, "objects")
    page.get_by_role("link", name="Slate 1").click()
    tab.type("Text in Welsh (taken away)", "")
    tab.type("Title", "")
    expect(page.locator(".q-field--error")).to_contain_text("cannot be empty")
    tab.field("Credit").fill(long)
    page.evaluate("history.back()")
    tab.ready("Objects")
    tab.until(lambda: desk.objects(WORDS)[0].credit == {"en": long})
    assert desk.objects(WORDS)[0].text == {}


def test_sound_film_and_views_go_into_the_story(desk, tab, open_at, tmp_path):
    page = tab.page
    open_at(CLIPS, "objects/slate_1")
    for title in "Sound and film", "know it by sight":
        page.locator("summary", has_text=title).click()
    tab.upload("Add film", written(tmp_path / "a.mp4", b"no film"))
    tab.see('"a.mp4" cannot be used')
    tab.answer("OK")
    tab.upload("Add film", written(tmp_path / "a.mp4", sound.movie([(200, 0, 0)], 440)))
    tab.upload("Add sound", written(tmp_path / "a.wav", sound.tone(440)))
    cue = "1\n00:00:00,000 --> 00:00:01,000\nA tone\n"
    tab.upload("Add subtitles", written(tmp_path / "a.srt", cue))
    tab.upload("Add a view", written(tmp_path / "a.jpg", photos.photo()))
    for name in "Film", "Sound", "Subtitles", "View 1":
        expect(tab.button(f"Remove: {name}")).to_be_visible()
    page.wait_for_function("() => document.querySelector('audio').duration == 0.5", polling=50)
    tab.picture("clips")

    tab.go("Publish")
    with page.expect_download() as download:
        tab.press("Download: The story as a file")
    assert download.value.suggested_filename == "the-valley.reast"
    (slate,), names = desk.objects(CLIPS), zipfile.ZipFile(download.value.path()).namelist()
    assert {"exhibit.json", slate.audio["en"], slate.film["en"], slate.subtitles["en"]} < {*names}
    assert [name for name in names if name.startswith("things/slate_1/")]
    assert not [name for name in names if "studio" in name]


def test_a_stop_is_placed_resized_and_tried_on_a_walk(desk, tab, open_at, tmp_path):
    page = tab.page
    open_at(MAP, "map")
    tab.picture("no-stops")
    tab.type("Go to latitude, longitude", "53.12, -4.11")
    tab.press("Go")
    expect(page.locator(".map")).to_have_attribute("data-hint", "Click where a stop is.")
    page.locator(".map").click()
    edge = page.locator(".edge").bounding_box()
    page.mouse.move(edge["x"] + 12, edge["y"] + 12)
    page.mouse.down()
    page.mouse.move(edge["x"] + 47, edge["y"] + 12, steps=3)
    page.mouse.up()
    tab.until(lambda: desk.objects(MAP)[-1].place.radius > 45)
    _, stop = desk.objects(MAP)
    assert stop.place.latitude == pytest.approx(53.12, abs=1e-4)
    points = (f'<trkpt lat="{53.12 + n / 1500}" lon="-4.11"/>' for n in (-1, 0, 1))
    tab.upload("Add a walk", written(tmp_path / "walk.gpx", tracks.gpx(tracks.trk(points))))
    tab.see("Fires on 100% of walks")


def test_a_diagnostic_stands_at_its_line(tab, open_at):
    open_at(REA, "rea")
    tab.see("No mistakes were found")
    tab.page.locator(".cm-content").fill('A fine day.\n{play card="nowhere"}')
    expect(tab.page.locator(".cm-line").nth(1).locator(".remark")).to_contain_text("nowhere")
    tab.picture("rea")
    tab.press("Undo")
    tab.see("No mistakes were found")


def test_neither_a_broken_connection_nor_a_kill_loses_work(window, tmp_path):
    page, draft = (
        (tab := StudioTab(window)).page,
        StoryDraft(stored_draft(tmp_path / "valley", slates(1))),
    )
    with DeskStudio(tmp_path, draft.folder) as studio:
        tab.open(studio.address)
        page.get_by_role("link", name="Slate 1").click()
        tab.ready("Slate 1")
        page.evaluate("() => { socket.io.engine.transport.ws.send = () => {} }")
        tab.type("Room", "The mill")
        page.evaluate("() => { socket.io.engine.transport.ws.close() }")
        tab.status_is("Saved")

        # This connection looks alive, and stays dead until the page is loaded again.
        tab.until(lambda: page.evaluate("localStorage.length == 0"))
        page.evaluate("() => { socket.io.engine.transport.ws.send = () => {} }")
        page.evaluate("""() => {
            const later = setTimeout;
            window.setTimeout = (call, wait) => later(call, wait == REPLY_MILLISECONDS ? 0 : wait);
        }""")
        tab.field("Credit").fill("The quarry's archive")
        expect(page.locator("#popup")).to_have_attribute("aria-hidden", "false")
        page.reload()
        expect(page.locator(".dialog li")).to_have_text("The quarry's archive")
        tab.answer("Close")

        # The kill comes during an upload, and just after an edit.
        uploading = http.client.HTTPConnection(urlsplit(studio.address).netloc)
        url = page.evaluate("Object.values(mounted_app.elements).find(e => e.props.url).props.url")
        headers = {"Origin": studio.address, "Content-Length": "9000000"}
        headers["Content-Type"] = "multipart/form-data; boundary=b"
        part = b'--b\r\nContent-Disposition: form-data; name="f"; filename="a.jpg"\r\n\r\n'
        uploading.request("POST", url, part + bytes(2_000_000), headers)
        tab.type("Title", "A roofing slate")
        tab.ready("A roofing slate")
        tab.type("Text", "Split by hand.")
    uploading.close()
    page.close()
    (slate,) = draft.exhibit.objects
    assert (slate.title, slate.room) == ({"en": "A roofing slate"}, {"en": "The mill"})
    assert not slate.photo
    assert "Traceback" not in studio.complaints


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
        ("SOCKET", "", {"Origin": None, "Host": "museum.example"}, 403),
        ("SOCKET", "", {"Origin": "http://museum.example"}, 403),
        ("SOCKET", "", {}, 403),
    ],
)
def test_only_its_own_pages_are_answered(desk, method, path, headers, status):
    address = desk.address + path
    if method == "SOCKET":
        method, path = "GET", "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
        address = desk.address.replace("http", "ws") + path
    headers = {name: value or desk.address for name, value in headers.items()}
    assert ask(address, method, headers)[0] == status
