"""The Studio that a real kiosk starts. It listens on loopback here."""

import asyncio
import os
from contextlib import closing
from datetime import date
from hashlib import sha256

import pytest
import zxingcpp
from playwright.sync_api import expect

from kiosk.reports.visits import summarise
from kiosk.site.installs import DefaultStories
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.installs.state import install_state
from kiosk.site.journal import store as journal_store
from kiosk.site.settings.model import StudioSettings
from kiosk.site.studio_process import StudioProcess
from kiosk.storage.store import DATABASE, Store
from tests.rigs import photos
from tests.rigs.screen.staff import StaffKiosk
from tests.rigs.studio import StudioTab, ask, chromium

SETTINGS = '[studio]\naddress = "127.0.0.1"\nport = 0\n'
PAGE = "kiosk.ui.staff.studio:StudioStaffPage"


def try_code(address, code):
    return ask(address, "POST", {"Origin": address}, f"code={code}")


def check_that_only_this_browser_is_answered(tab, address):
    """Asks again for all that the paired browser has asked for."""
    (cookie,) = tab.page.context.cookies()
    paired = {"Cookie": "{name}={value}".format(**cookie), "Origin": address}
    asked = [(method, url) for method, url in tab.asked if url.startswith(("https", "wss"))]
    for part in "/static/", "/media/", "/upload/", "/socket.io/", ".html", "/drafts/":
        assert any(part in url for _, url in asked), part
    for method, url in asked:
        for headers in (
            {"Origin": address},
            paired | {"Cookie": f"{cookie['name']}=guess"},
            paired | {"Host": "museum.example"},
            paired | {"Origin": "https://museum.example"},
        ):
            status, body, _ = ask(url, method, headers)
            assert status == 403, url
            assert not body or "Pair with the kiosk" in body or body.startswith("Open the Studio")
    assert ask(f"{address}/static/map.js", "GET", paired)[0] == 200


def test_from_an_empty_kiosk_to_a_bilingual_exhibit_a_fixed_typo_and_back(tmp_path):
    def stored(read):
        with closing(Store(tmp_path / "data" / DATABASE)) as store:
            return read(store)

    def read_the_lamp(words):
        kiosk.see("The valley", within="Attract")
        kiosk.key("select")
        kiosk.see(kind="VisitScreen")
        kiosk.publish("nfc", "lamp-1")
        kiosk.see(words)

    def publish():
        tab.press("Publish")
        tab.answer("Publish now")
        tab.status_is("Published")
        tab.see("Visitors see this draft just as it is")

    kiosk = StaffKiosk(tmp_path, "--simulate", page=PAGE, settings=SETTINGS, size=(800, 480))
    with kiosk, chromium() as window:
        kiosk.tap("Start the Studio")
        kiosk.see("Scan this")
        invitation = zxingcpp.read_barcode(picture := kiosk.screenshot()).text
        if folder := os.environ.get("STUDIO_PICTURES"):
            picture.save(f"{folder}/staff.png")
        address, code = invitation.split("/#")
        assert code not in ask(address)[1]

        tab = StudioTab(window)
        page = tab.page
        page.goto(invitation)
        tab.picture("pair")
        page.keyboard.press("Enter")
        tab.ready("What shall we work on?")
        kiosk.see("A browser is paired")
        assert try_code(address, code)[0] == 403

        tab.type("Title", "The valley")
        tab.field("Languages, with the main one first").fill("Welsh")
        page.get_by_role("option", name="Welsh").click()
        tab.picture("start")
        tab.press("Start from nothing")
        tab.ready("Objects")
        tab.picture("empty")
        tab.field("Title of a new object").fill("Miner's lamp")
        page.keyboard.press("Enter")
        tab.ready("Miner's lamp")
        tab.type("Title in Welsh", "Lamp glöwr")
        tab.type("Text in English", "It burnt parafin.")
        tab.type("Text in Welsh", "Roedd yn llosgi paraffîn.")
        (photo := tmp_path / "lamp.jpg").write_bytes(b"no picture")
        tab.upload("Add photograph", photo)
        tab.see('"lamp.jpg" cannot be used')
        tab.answer("OK")
        photo.write_bytes(photos.photo())
        tab.upload("Add photograph", photo)
        tab.see("Replace photograph")
        page.get_by_role("radio", name="A tag").press("Space")
        tab.type("The tag's text or serial number", "lamp-1")
        tab.type("Latitude", "53,12")
        tab.type("Longitude", "-4.11")
        tab.picture("editor")
        tab.go("Publish")

        tab.press("Try the draft")
        read_the_lamp("It burnt parafin.")
        tab.press("Stop trying")
        kiosk.see("Choose a story")
        assert stored(install_state).turn == 0

        publish()
        tab.picture("publish")
        kiosk.see("The valley", within="Attract")
        (script,) = (p for p in tmp_path.rglob("0000-exhibit.rea") if "studio" not in p.parts)
        assert "53.1200000, -4.1100000" in script.read_text()
        assert "Lamp glöwr" in "".join(p.read_text() for p in script.parents[1].rglob("cy.po"))

        with page.expect_download() as download:
            tab.press("Download: Visits report")
        tab.asked.add(("GET", download.value.url))
        tab.open(address)
        tab.see("Visitors see this draft just as it is")
        tab.picture("drafts")
        page.get_by_role("link", name="The valley").click()
        page.get_by_role("link", name="Miner's lamp").click()
        tab.type("Text in English", "It burnt paraffin.")
        tab.asked.add(("GET", page.url))
        tab.go("Details")
        tab.picture("details")
        tab.go("Publish")
        tab.see("changes that visitors do not see yet")
        publish()
        kiosk.staff("kiosk.ui.staff.update:UpdatePage")
        kiosk.see("Go back to The valley")
        kiosk.leave()
        read_the_lamp("It burnt paraffin.")
        tab.press("Go back")
        tab.answer("Go back now")
        tab.status_is("Went back")
        check_that_only_this_browser_is_answered(tab, address)

        kiosk.staff(PAGE)
        kiosk.tap("End the Studio")
        kiosk.see("Start the Studio")
        with pytest.raises(ConnectionRefusedError):
            ask(address)
        expect(page.locator("#popup")).to_be_visible()
        tab.picture("ended")
        assert stored(install_state).rolled_back
        assert tab.strays == []
    assert summarise(stored(journal_store.read), date.today(), None).totals.visits == 1


@pytest.mark.parametrize(("minutes", "why"), [(5, "wrong codes"), (0.001, "nobody was using it")])
def test_it_ends_by_itself(tmp_path, minutes, why):
    async def run(studio):
        studio.start(StudioSettings(address="127.0.0.1", port=0, idle_minutes=minutes))
        while studio.is_running and not studio.status.code:
            await asyncio.sleep(0.02)
        if why == "wrong codes":
            status = studio.status
            answers = [try_code(status.addresses[0], "1") for _ in range(5)]
            assert {answer[0] for answer in answers} == {403}
            assert sha256(answers[0][2]).digest() == bytes.fromhex(status.fingerprint)
        while studio.is_running:
            await asyncio.sleep(0.02)

    with closing(Store(tmp_path / DATABASE)) as store:
        studio = StudioProcess(tmp_path, LiveLibrary.open(store, tmp_path, DefaultStories([])))
        asyncio.run(asyncio.wait_for(run(studio), 120))
    assert why in studio.status.ended
