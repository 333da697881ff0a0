"""Kiosks in a group, against a real server."""

import asyncio
import json
from contextlib import AsyncExitStack, closing

import pytest
from nats.js.errors import KeyNotFoundError
from nats.js.kv import KeyValue

from hardware.bus import Bus
from kiosk.engine.commands import Choose, GoAlone, Pick
from kiosk.engine.group.model import CardLocation, Group
from kiosk.engine.view import paragraphs
from kiosk.fleet import names
from kiosk.fleet.connection import Connection
from kiosk.fleet.group import client as seat_module
from kiosk.fleet.group import groups as groups_module
from kiosk.fleet.group import heartbeats as presence_module
from kiosk.fleet.group.groups import Groups
from kiosk.fleet.group.heartbeats import Heartbeats
from kiosk.fleet.group.stored import (
    NoSuchGroupError,
    OtherStoryError,
    ServerAwayError,
    StoredGroup,
    record_key,
)
from kiosk.package.story import load_story
from kiosk.storage.store import Store
from tests.rigs.groups import dealing_story
from tests.rigs.nats import Server
from tests.rigs.visits import StoredVisit

STORY = (
    dealing_story(brief=(3, 0.5), slow=(3, 30), kept=(3, "never"))
    + '+ [hand] {draw deck="slow"} -> table\n'
    + "+ [meet] {wait readers=all} -> table\n"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), secured=True) as server:
        yield server


async def until(is_so):
    async with asyncio.timeout(30):
        while not is_so():
            await asyncio.sleep(0.01)


class Kiosk:
    def __init__(self, gallery, connection, store):
        self.story, self.connection, self.store = gallery.story, connection, store
        self.groups = Groups(connection, store)
        self.tasks = []
        gallery.stack.callback(self.cut_power)

    def read(self, seat):
        self.seat, self.shown = seat, []
        self.visit = StoredVisit(self.story, self.store, Bus(), seat=seat)
        self.visit.subscribe(self.shown.append)
        self.tasks = [asyncio.create_task(job) for job in (seat.run(), self.visit.run())]

    def cut_power(self):
        for task in self.tasks:
            task.cancel()

    async def restart(self):
        self.groups = Groups(self.connection, self.store)
        self.read(await self.groups.resume(self.story))
        await until(lambda: self.seat.group)

    @property
    def view(self):
        return self.visit.view

    def left(self, deck):
        return self.view.decks[deck].remaining

    async def send(self, command):
        step = self.view.step
        self.visit.send(command)
        await until(lambda: self.view.step > step and not self.visit.reading.view.group.request)
        await self.visit.saved()
        return self.view


class Gallery:
    def __init__(self, folder, server):
        self.folder, self.server, self.stack = folder, server, AsyncExitStack()
        (folder / "deal.rea").write_text(STORY)
        self.story = load_story(folder / "deal.rea")

    async def kiosk(self, name):
        connection = await self.stack.enter_async_context(Connection(self.server.settings(name)))
        await connection.reach()
        store = self.stack.enter_context(closing(Store(self.folder / f"{name}.db")))
        return Kiosk(self, connection, store)

    async def pair(self):
        hall, attic = await self.kiosk("hall"), await self.kiosk("attic")
        hall.read(await hall.groups.start(self.story))
        attic.read(await attic.groups.join(self.story, hall.seat.code))
        await until(lambda: len(hall.view.group.readers) == 2)
        return hall, attic

    def run(self, visit):
        async def in_the_gallery():
            async with self.stack:
                await visit()

        asyncio.run(in_the_gallery())


@pytest.fixture
def gallery(tmp_path, server, monkeypatch):
    monkeypatch.setattr(seat_module, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(presence_module, "SHORTEST_SILENCE", 0.5)
    return Gallery(tmp_path, server)


async def stored(kiosk, code):
    bucket = await kiosk.connection.bucket(names.GROUPS)
    return (await bucket.get(record_key(code))).value


def test_a_group_is_formed_by_its_code_and_erased_when_the_last_reader_leaves(gallery):
    @gallery.run
    async def visit():
        hall, attic = await gallery.pair()
        code = hall.seat.code
        assert (len(code), code.isdecimal(), attic.seat.begun) == (4, True, False)
        assert [each.name for each in hall.view.group.readers] == ["hall", "attic"]
        hall.seat.begin()
        await until(lambda: attic.seat.begun)

        (gallery.folder / "other.rea").write_text("Another story.")
        with pytest.raises(OtherStoryError):
            await attic.groups.join(load_story(gallery.folder / "other.rea"), code)
        for wrong in ("0", "", "*.>"):
            with pytest.raises(NoSuchGroupError):
                await attic.groups.join(gallery.story, wrong)

        await attic.groups.leave(attic.seat)
        await until(lambda: hall.seat.readers == (hall.seat.reader,))
        assert await attic.groups.resume(gallery.story) is None
        await hall.groups.leave(hall.seat)
        await hall.seat.leave()
        with pytest.raises(KeyNotFoundError):
            await stored(hall, code)


def test_a_code_in_use_is_not_given_out_until_it_has_expired(gallery, monkeypatch):
    codes = iter(["1", "1", "2", "1"])
    monkeypatch.setattr(groups_module, "_new_code", lambda: next(codes))

    @gallery.run
    async def visit():
        hall, attic = await gallery.kiosk("hall"), await gallery.kiosk("attic")
        first = await hall.groups.start(gallery.story)
        assert (first.code, (await attic.groups.start(gallery.story)).code) == ("1", "2")
        monkeypatch.setattr(seat_module, "ABANDONED_SECONDS", 0)
        with pytest.raises(NoSuchGroupError):
            await attic.groups.join(gallery.story, "1")
        assert (await attic.groups.start(gallery.story)).code == "1"
        hall.read(first)
        await until(lambda: first.is_over and hall.view.group is None)


def test_cards_go_back_after_their_seconds_and_not_before(gallery):
    @gallery.run
    async def visit():
        hall, attic = await gallery.pair()
        for deck in ("brief", "slow", "kept"):
            await attic.send(Choose(deck))
        *_, slow, kept = attic.view.bag
        await until(lambda: hall.left("kept") == 2)
        await asyncio.sleep(0.7)
        assert hall.left("brief") == 2, "a holder who is still heard keeps a card past its seconds"
        reader = attic.seat.reader
        attic.cut_power()
        await until(lambda: hall.left("brief") == 3)
        assert (hall.left("slow"), hall.left("kept")) == (2, 2)
        await attic.restart()
        await until(lambda: attic.view.bag == (slow, kept))
        assert attic.seat.reader == reader


def test_a_kiosk_that_restarts_while_waiting_for_the_others_goes_on_waiting(gallery):
    @gallery.run
    async def visit():
        hall, attic = await gallery.pair()
        await attic.send(Choose("meet"))
        attic.cut_power()
        await attic.restart()
        assert (attic.view.group.waiting_for, attic.view.group.apart) == ("readers", False)
        await hall.send(Choose("meet"))
        await until(lambda: attic.view.choices)


def test_the_later_of_two_picks_gets_a_fresh_hand_and_a_kind_word(gallery):
    @gallery.run
    async def visit():
        kiosks = await gallery.pair()
        for kiosk in kiosks:
            await kiosk.send(Choose("hand"))
        await asyncio.gather(*(kiosk.send(Pick(("slow0",))) for kiosk in kiosks))
        loser, winner = sorted(kiosks, key=lambda kiosk: kiosk.view.bag)
        assert (winner.view.bag, loser.view.hand.cards) == (("slow0",), ("slow1", "slow2"))
        assert any(view.group.too_late for view in loser.shown)


def test_a_write_that_took_effect_but_timed_out_is_not_repeated(gallery, monkeypatch):
    update, lost = KeyValue.update, []

    async def without_an_answer(*arguments):
        revision = await update(*arguments)
        lost.append(revision)
        if len(lost) % 2:
            raise TimeoutError
        return revision

    @gallery.run
    async def visit():
        hall, attic = await gallery.pair()
        await hall.send(Choose("nought"))
        monkeypatch.setattr(KeyValue, "update", without_an_answer)
        await asyncio.gather(hall.send(Choose("kept")), attic.send(Choose("kept")))
        group = StoredGroup.decode(await stored(hall, hall.seat.code)).group
        assert group.shared == {"shared.n": 2}
        assert sorted(hall.view.bag + attic.view.bag) == sorted(group.cards)
        assert (len(group.cards), bool(lost)) == (2, True)


def test_with_the_server_gone_a_draw_waits_or_goes_on_alone_and_all_joins_up(gallery, server):
    @gallery.run
    async def visit():
        hall, attic = await gallery.pair()
        await hall.send(Choose("nought"))
        await until(lambda: attic.seat.group.shared)
        server.kill()
        try:
            for kiosk, deck in ((hall, "slow"), (attic, "kept")):
                kiosk.visit.send(Choose(deck))
            await until(
                lambda: all(k.shown[-1:] and k.shown[-1].waiting == "world" for k in (hall, attic))
            )
            assert (hall.view.group.waiting_for, hall.seat.is_up) == ("server", False)
            with pytest.raises(ServerAwayError):
                await hall.groups.start(gallery.story)
            attic.visit.send(GoAlone())
            await until(lambda: attic.view.choices)
            assert not attic.view.bag
        finally:
            server.start()
        await until(lambda: hall.view.bag and (attic.left("kept"), attic.left("slow")) == (3, 2))
        await until(lambda: hall.seat.group.shared == {"shared.n": 2})
        # The reading hears of it a moment after the client does.
        await until(lambda: hall.visit.reading.state.membership.group == hall.seat.group)
        await hall.send(Choose("count"))
        assert "2" in paragraphs([block for view in hall.shown for block in view.blocks])


def test_a_group_that_the_server_has_lost_is_put_back(gallery):
    @gallery.run
    async def visit():
        hall, attic = await gallery.pair()
        await hall.send(Choose("kept"))
        await until(lambda: attic.left("kept") == 2)
        async with Connection(gallery.server.settings(user=names.STAFF)) as staff:
            await staff.reach()
            await staff.jetstream.purge_stream(names.GROUPS.stream)
        await attic.send(Choose("kept"))
        await until(lambda: hall.left("kept") == 1)
        assert len({*hall.view.bag, *attic.view.bag}) == 2


@pytest.mark.parametrize("change", [{"format": 2}, {"format": "1"}, {"group": []}, {"mark": ...}])
def test_a_record_that_cannot_be_read_is_refused(change):
    whole = json.loads(StoredGroup("story", "Title").encode())
    assert StoredGroup.decode(json.dumps(whole).encode()).title == "Title"
    damaged = {key: value for key, value in (whole | change).items() if value is not ...}
    with pytest.raises(OtherStoryError):
        StoredGroup.decode(json.dumps(damaged).encode())


def test_silence_is_not_counted_across_an_outage_or_a_jump_of_the_servers_clock(
    gallery, monkeypatch
):
    monkeypatch.setattr(presence_module, "SHORTEST_SILENCE", 0.02)
    group = Group(cards={"king": CardLocation("Bag", holder="gone", reclaim=0)})

    @gallery.run
    async def visit():
        connection, now = (await gallery.kiosk("hall")).connection, [0.0]
        await Heartbeats(connection, "quiet", "gone", 100).beat()
        await asyncio.sleep(0.05)
        steady, cut_off = (Heartbeats(connection, "quiet", r, 100, lambda: now[0]) for r in "ab")
        assert list(await steady.overdue(group)) == ["gone"]
        cut_off.note_outage()
        assert await cut_off.overdue(group) == {}
        now[0] += 60
        assert list(await cut_off.overdue(group)) == ["gone"]
        assert await steady.overdue(group) == {}, "the two clocks no longer agree"
