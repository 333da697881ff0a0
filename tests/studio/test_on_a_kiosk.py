"""The Studio that a real kiosk starts. It listens on loopback here."""

import asyncio
import http.client
import os
import ssl
from contextlib import closing
from datetime import date
from hashlib import sha256
from urllib.parse import urlsplit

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
from tests.rigs.studio import StudioTab, chromium

SETTINGS = '[studio]\naddress = "127.0.0.1"\nport = 0\n'
PAGE = "kiosk.ui.staff.studio:StudioStaffPage"


def ask(address, path="/", code=None):
    """As a browser with no cookie. Returns the status, the body and the certificate."""
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with closing(http.client.HTTPSConnection(urlsplit(address).netloc, context=context)) as link:
        link.request("POST" if code else "GET", path, code and f"code={code}", {"Origin": address})
        certificate, response = link.sock.getpeercert(True), link.getresponse()
        return response.status, response.read().decode(), certificate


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
        tab.press("Publish now")
        expect(page.get_by_role("status")).to_have_text("Published")

    kiosk = StaffKiosk(tmp_path, "--simulate", page=PAGE, settings=SETTINGS, size=(800, 480))
    with kiosk, chromium() as browser:
        kiosk.tap("Start the Studio")
        kiosk.see("Scan this")
        invitation = zxingcpp.read_barcode(picture := kiosk.screenshot()).text
        if folder := os.environ.get("STUDIO_PICTURES"):
            picture.save(f"{folder}/staff.png")
        address, code = invitation.split("/#")
        for path in "/", "/static/map.js", "/drafts/1/objects", "/_nicegui_ws/socket.io/?EIO=4":
            status, body, _ = ask(address, path)
            assert (status, "Pair with the kiosk" in body, code in body) == (403, True, False)

        tab = StudioTab(browser.new_context(ignore_https_errors=True))
        page = tab.page
        page.goto(invitation)
        tab.picture("pair")
        page.keyboard.press("Enter")
        tab.ready("What shall we work on?")
        kiosk.see("A browser is paired")
        assert ask(address, code=code)[0] == 403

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
        tab.press("OK")
        photo.write_bytes(photos.photo())
        tab.upload("Add photograph", photo)
        tab.see("Replace photograph")
        page.get_by_role("radio", name="A tag").press("Space")
        tab.type("The tag's text or UID", "lamp-1")
        tab.type("Latitude", "53,12")
        tab.type("Longitude", "-4.11")
        tab.picture("editor")
        editor = page.url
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

        tab.open(editor)
        tab.type("Text in English", "It burnt paraffin.")
        tab.go("Details")
        tab.picture("details")
        tab.go("Publish")
        publish()
        kiosk.staff("kiosk.ui.staff.update:UpdatePage")
        kiosk.see("Go back to The valley")
        kiosk.leave()
        read_the_lamp("It burnt paraffin.")
        tab.press("Go back")
        tab.press("Go back now")
        tab.see("Went back")

        kiosk.staff(PAGE)
        kiosk.tap("End the Studio")
        kiosk.see("Start the Studio")
        with pytest.raises(ConnectionRefusedError):
            ask(address)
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
            answers = [ask(status.addresses[0], code="1") for _ in range(5)]
            assert {answer[0] for answer in answers} == {403}
            assert sha256(answers[0][2]).digest() == bytes.fromhex(status.fingerprint)
        while studio.is_running:
            await asyncio.sleep(0.02)

    with closing(Store(tmp_path / DATABASE)) as store:
        studio = StudioProcess(tmp_path, LiveLibrary.open(store, tmp_path, DefaultStories([])))
        asyncio.run(asyncio.wait_for(run(studio), 120))
    assert why in studio.status.ended
