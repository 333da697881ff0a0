import asyncio
import csv
import io
import re
import shutil
import time
import zipfile
from datetime import date

import pytest

from hardware.bus import Bus
from kiosk.fleet import client as members
from kiosk.fleet import names
from kiosk.fleet import status as presence
from kiosk.fleet.push import receive
from kiosk.fleet.push.archive import unpack
from kiosk.fleet.push.store import PushStore
from kiosk.site.installs import InstallError, Installs
from kiosk.site.journal import store as ledger
from kiosk.site.journal.visit_counts import Outline, VisitCounts
from kiosk.site.settings import load_settings
from kiosk.version import version
from kiosk.visit.devices import Devices
from tests.rigs.fleet import Gallery, duties, fleet
from tests.rigs.live_library import TAG, WHEEL, scanned, story
from tests.rigs.nats import Server

CARDS = WHEEL + "{define card door begin}\nIt opens.\n{end card}\n"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "server", secured=True) as running:
        yield running


@pytest.fixture
def gallery(tmp_path, server):
    return Gallery(tmp_path, server)


@pytest.fixture
def mill(tmp_path):
    return [story(tmp_path, version, cards=CARDS) for version in range(5)]


def on_the_shelf(gallery, work):
    async def connected():
        async with PushStore(load_settings(gallery.staff_file).fleet) as shelf:
            await shelf.reach()
            return await work(shelf)

    return asyncio.run(connected())


def test_a_push_and_a_rollback_reach_two_kiosks_with_the_credentials_of_set_up(tmp_path, mill):
    server = Server(tmp_path / "server", secured=True)
    gallery = Gallery(tmp_path, server)
    hall, yard = (gallery.kiosk(name, mill[0]) for name in ("hall", "yard"))
    with server:
        assert hall.comes_on() == yard.comes_on() == ["Mill 0"]
        assert "Only staff" in fleet("push", mill[1], "--settings", hall.file).stderr

        said = gallery.does("push", mill[1], "--bindings", gallery.sheet("wheel,code,one"))
        assert said.startswith("Pushed Mill 1 (push 1) with 1 binding.")
        assert (hall.comes_on(), hall.codes) == (["Mill 1"], {"one": "wheel"})
        assert [each["push"] for each in gallery.status.values()] == ["taken", "waiting"]

        gallery.does("push", mill[2], "--bindings", gallery.sheet("door,code,one", "door,code,two"))
        assert (hall.comes_on(), hall.codes) == (["Mill 2"], {"one": "door", "two": "door"})

        assert gallery.does("rollback").startswith("Went back to Mill 1 (push 1).")
        server.restart()
        for kiosk in hall, yard:
            assert (kiosk.comes_on(), kiosk.codes) == (["Mill 1"], {"one": "wheel"})
        row = rf"yard +\d+ seconds? ago +{version()} +Mill 1 +Camera: not found +Taken"
        assert re.search(row, gallery.does("status"))

        assert gallery.does("rollback").startswith("Went forward to Mill 2 (push 2).")
        assert (yard.comes_on(), yard.codes) == (["Mill 2"], {"one": "door", "two": "door"})
    assert "does not answer" in gallery.refuses("status")


def test_bindings_made_on_site_outlast_a_push_and_its_rollback(gallery, mill, tmp_path):
    hall = gallery.kiosk("hall", mill[0])
    hall.does("bindings", "import", gallery.sheet("door,code,clash", "door,code,same"))
    on_site = hall.codes
    rows = "wheel,code,clash", "door,code,same", "wheel,code,new"
    gallery.does("push", mill[1], "--bindings", gallery.sheet(*rows))
    hall.comes_on()
    assert hall.codes == on_site | {"new": "wheel"}
    assert "“clash” stays bound to door" in gallery.status["hall"]["remarks"][0]

    hall.bind(mill[1])
    assert "the story that each kiosk had" in gallery.does("rollback")
    assert (hall.comes_on(), hall.codes) == (["Mill 0"], on_site | {TAG.value: "wheel"})

    gallery.does("rollback")
    assert "with the bindings pushed before" in gallery.does("push", story(tmp_path, 9))
    assert (hall.comes_on(), hall.codes["new"]) == (["Mill 9"], "wheel")
    assert "Left without a card: the code “same”" in gallery.does("status")


def test_a_push_names_what_it_spoils_and_brings_the_codes_that_a_kiosk_missed(gallery, tmp_path):
    lamp, bell = scanned("lamp", "^LAMP-101$"), scanned("bell", "^BELL-101$")
    own = story(tmp_path, 0, cards=CARDS + scanned("oak", "^OAK-202$"))
    hall, yard = gallery.kiosk("hall", own), gallery.kiosk("yard", own)
    hall.bind(own)
    hall.comes_on()
    door = CARDS.removeprefix(WHEEL)
    sheet = gallery.sheet("door,code,one", "door,code,two")
    said = gallery.does("push", story(tmp_path, 1, cards=door + lamp), "--bindings", sheet)
    assert "Left without a card: the tag 04:A1:B2:C3:D4:E5:F6, for the card wheel" in said
    assert "“OAK-202” (short code 202) will do nothing" in said

    sheet = gallery.sheet("door,code,one")
    said = gallery.does("push", story(tmp_path, 2, cards=door + bell + lamp), "--bindings", sheet)
    assert "No longer bound: the code “two”" in said
    said = gallery.does("push", story(tmp_path, 3, cards=bell + lamp))
    assert "Left without a card: the code “one”, for the card door" in said
    assert "101" not in said
    assert (yard.comes_on(), yard.woken_by("101")) == (["Mill 3"], "lamp")
    assert "left out" not in gallery.run("report", "-o", tmp_path / "visits.csv").output


def test_only_a_newer_push_replaces_an_update_by_hand(gallery, mill, monkeypatch):
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() - 1e9)  # A Pi with no clock battery.
    hall = gallery.kiosk("hall", mill[0])
    gallery.does("push", mill[1])
    hall.does("install", mill[4])
    assert hall.comes_on() == ["Mill 4"]
    status = gallery.status["hall"]
    assert (status["push"], status["online"]) == ("by hand", True)

    gallery.does("push", mill[2])
    assert hall.comes_on() == ["Mill 2"]
    hall.does("install", mill[3])
    assert hall.comes_on() == ["Mill 3"]
    gallery.does("rollback")
    assert hall.comes_on() == ["Mill 3"]


def test_a_rollback_takes_a_story_off_a_shelf_even_past_a_missed_push(gallery, mill, tmp_path):
    shelf = tmp_path / "shelf"
    story(shelf, 1), story(shelf, 1, name="Barn")
    hall = gallery.kiosk("hall", mill[0])
    gallery.does("push", shelf)
    assert hall.comes_on() == ["Mill 1", "Barn 1"]
    gallery.does("push", mill[2])
    gallery.does("push", story(tmp_path, 1, name="Well"))
    assert hall.comes_on() == ["Mill 1", "Barn 1", "Well 1"]
    gallery.does("rollback")
    assert hall.comes_on() == ["Mill 2", "Barn 1"]

    async def leave_a_piece(shelf):
        await shelf.jetstream.publish(f"$O.{names.STORIES}.C.cut-short", b"piece")

    async def count(shelf):
        return (await shelf.jetstream.stream_info(names.STORIES_STREAM)).state.messages

    on_the_shelf(gallery, leave_a_piece)
    gallery.does("push", mill[3])
    assert on_the_shelf(gallery, count) == 4  # Two stories, each a piece and its description.


def test_a_push_that_came_and_went_unseen_changes_nothing_even_on_a_new_server(
    gallery, server, mill
):
    hall = gallery.kiosk("hall", mill[0])
    gallery.does("push", mill[4])
    hall.comes_on()
    server.kill()
    shutil.rmtree(server.folder / "data")
    server.start()
    gallery.does("push", mill[1])
    gallery.does("rollback")
    assert (hall.comes_on(), hall.copies) == (["Mill 4"], ["Mill-4-en"])


def test_a_bad_story_or_sheet_is_never_sent(gallery, mill, tmp_path):
    broken = story(tmp_path, 7, cards="-> nowhere\n")
    assert "error" in gallery.refuses("push", broken)
    assert "Row 2" in gallery.refuses("push", mill[1], "--bindings", gallery.sheet("no,code,x"))
    assert "cannot be read" in gallery.refuses("push", mill[1], "--bindings", tmp_path / "no.csv")
    assert "Nothing has been pushed" in gallery.refuses("rollback")
    assert "no kiosk attic" in gallery.refuses("forget", "attic")


def test_a_failed_push_leaves_the_story_and_is_tried_ever_less_often(
    gallery, server, mill, monkeypatch
):
    hall, tries = gallery.kiosk("hall", mill[0]), []
    gallery.does("push", mill[1])
    download, prepare = PushStore.download, Installs.prepare

    async def cut_short(shelf, name, to):
        await download(shelf, name, to)
        server.kill()
        while shelf.is_up:
            await asyncio.sleep(0)
        await download(shelf, name, to)

    def refuse(*_, **__):
        tries.append(hall.now)
        raise InstallError("The disk is full.")

    async def remark(member):
        await member.announce()
        return (await asyncio.to_thread(lambda: gallery.status))["hall"]["remarks"][0]

    async def running():
        async with hall.on() as member, member.push_store:
            await member.push_store.reach()
            with monkeypatch.context() as patch:
                patch.setattr(PushStore, "download", cut_short)
                await member.catch_up()
            server.start()
            await asyncio.gather(member.push_store.up(), member.connection.up())
            assert "cut short" in await remark(member)
            monkeypatch.setattr(Installs, "prepare", refuse)
            for hall.now in range(0, 120, 10):
                await member.catch_up()
            assert (tries, hall.shows) == ([20, 50, 110], ["Mill 0"])
            assert "The disk is full." in await remark(member)
            monkeypatch.setattr(Installs, "prepare", prepare)
            hall.now += receive.LAST_RETRY_SECONDS
            await duties(member)

    asyncio.run(running())
    assert (hall.shows, gallery.status["hall"]["push"]) == (["Mill 1"], "taken")
    assert not (hall.data / "incoming").exists()


def test_a_push_that_has_lost_a_piece_is_reported(gallery, mill):
    hall = gallery.kiosk("hall", mill[0])
    gallery.does("push", mill[1])
    on_the_shelf(gallery, lambda shelf: shelf.jetstream.delete_msg(names.STORIES_STREAM, 1))
    assert hall.comes_on() == ["Mill 0"]
    assert "damaged on the server" in gallery.status["hall"]["remarks"][0]


def test_a_push_of_far_too_many_files_is_not_unpacked(tmp_path):
    entry = zipfile.ZipInfo("a")
    # The list of files is searched for the mark of an entry, so a comment can stand for many.
    entry.comment = b"PK\1\2" * 16_000
    with zipfile.ZipFile(archive := tmp_path / "download", "w") as opened:
        opened.writestr(entry, "")
        opened.filelist *= 4
    with pytest.raises(InstallError, match="more than the limit"):
        unpack(archive, tmp_path / "push")
    assert not (tmp_path / "push").exists()


def test_a_running_kiosk_joins_up_after_an_outage(gallery, server, mill, monkeypatch):
    monkeypatch.setattr(members, "LOOK_SECONDS", 0.02)
    hall = gallery.kiosk("hall", mill[0])

    async def running():
        async with hall.on() as member, asyncio.timeout(60):
            await asyncio.to_thread(server.kill)
            task = asyncio.create_task(member.run())
            await asyncio.to_thread(server.start)
            await asyncio.to_thread(gallery.does, "push", mill[1])
            while (
                "Mill 1 " not in (await asyncio.to_thread(gallery.does, "status")).split("\n", 1)[1]
            ):
                assert not task.done()
            task.cancel()
            await asyncio.wait([task])

    asyncio.run(running())


def test_sensors_are_those_that_are_fitted_or_missed(gallery, tmp_path):
    cards = '{define card lamp trigger="nfc", match="lamp" begin}\nLit.\n{end card}\n'
    hall = gallery.kiosk("hall", story(tmp_path, 1, cards=cards))
    hall.file.write_text(f"scanner = true\n{hall.file.read_text()}")
    with hall.started() as live_library:
        sensors = presence.sensors_of(Devices(load_settings(hall.file), Bus()), live_library)
    states = {each.title: each.state for each in sensors}
    assert (states["Tag reader"], states["Barcode scanner"]) == ("Switched off", "Switched on")
    assert states["Camera"] == "Not in use"
    assert "GPS" not in states


def test_the_status_has_each_kiosks_version_if_it_tells_one(gallery, mill):
    hall, yard = (gallery.kiosk(name, mill[0]) for name in ("hall", "yard"))
    hall.comes_on()

    async def tell_none():
        async with yard.on() as member:
            await (await member.connection.bucket(names.KIOSKS)).put("yard", b'{"format": 1}')

    asyncio.run(tell_none())
    assert [each["wayside"] for each in gallery.status.values()] == [version(), ""]
    assert re.search("yard .* ago +Not known", gallery.does("status"))


def test_two_kiosks_with_one_name_are_pointed_out(gallery, mill):
    hall = gallery.kiosk("hall", mill[0])

    async def both():
        async with hall.on() as one, hall.on() as other:
            for member in one, other, one:
                hall.now += presence.BEAT_SECONDS
                await member.announce()

    asyncio.run(both())
    assert gallery.status["hall"]["remarks"] == [members.NAMESAKE]


def visit(kiosk, times, day=None, **facts):
    outline = Outline("mill", "Mill", {}, [])
    tally = VisitCounts(outline, day or date.today().isoformat(), seconds=60, **facts)
    with kiosk.store() as store:
        ledger.write(store, [tally] * times)


def test_a_report_counts_no_visit_twice(gallery, mill, tmp_path, monkeypatch):
    hall, yard, spare, copy = (gallery.kiosk(n, mill[0]) for n in ("hall", "yard", "spare", "copy"))
    visit(hall, 5, "2026-01-02"), visit(hall, 3), visit(yard, 1)
    hall.comes_on(), hall.comes_on()
    hall.does("backup", tmp_path / "hall.wayside")
    spare.does("restore", "--yes", tmp_path / "hall.wayside")
    shutil.copytree(hall.data, copy.data)
    visit(hall, 1), visit(spare, 2), visit(yard, 4, continued=True, finished=True)
    for kiosk in hall, yard, spare, copy:
        kiosk.comes_on()
    assert "Forgot hall" in gallery.does("forget", "hall")
    assert list(gallery.status) == ["copy", "spare", "yard"]

    assert "12 visits" in gallery.does("report", "-o", tmp_path / "all.csv")
    visits = {}
    for row in csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text("utf-8-sig"))):
        if row["Measure"] == "Visits":
            visits[row["Kiosk"]] = visits.get(row["Kiosk"], 0) + int(row["Count"])
    assert visits == {"hall": 9, "spare": 2, "yard": 1}

    monkeypatch.setattr(presence, "MISSING_SECONDS", 0)
    result = gallery.run("report", "-o", tmp_path / "all.html", "--days", 1)
    assert "7 visits" in result.stdout
    assert "yard was last seen" in result.stderr
    assert "By kiosk" in (tmp_path / "all.html").read_text()
