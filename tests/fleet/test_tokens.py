import asyncio

import pytest

from kiosk.fleet.tokens import TokenExchange
from kiosk.site.visitor import Preferences
from kiosk.visit.tokens import store
from kiosk.visit.tokens.store import ExchangeError
from tests.rigs.nats import Server
from tests.rigs.tokens import ANN, BEN, Gallery, until


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "RETRY_SECONDS", 0.02)
    with Server(tmp_path / "server", secured=True) as server:
        yield server


def test_a_token_moves_between_two_stations_and_one_holds_it(tmp_path, server):
    large = Preferences("de", text_scale=1.5, high_contrast=True)

    async def day():
        async with Gallery(tmp_path, server) as gallery:
            hall, attic = await gallery.booth("hall"), await gallery.booth("attic")
            await hall.show(ANN)
            hall.visitor.prefer(large)
            await hall.step()
            await gallery.has(1)
            attic.ahead = -3600
            assert (await attic.show(ANN), attic.page) == ("back", "yard")
            assert attic.visitor.preferences == large
            await until(lambda: hall.told[-1] == "moved" and not hall.kept())
            assert (hall.page, hall.visitor.preferences) == (None, hall.visitor.usual)
            await attic.step()
            await gallery.has(2)

            shop = await gallery.booth("shop", id="tide")
            assert await shop.show(ANN) == "other story"
            assert attic.page == "stair"

            await attic.go()
            await asyncio.gather(hall.show(ANN), attic.show(ANN))
            await until(lambda: {hall.page, attic.page} == {"stair", None})

            last, other = (hall, attic) if hall.page else (attic, hall)
            await last.step(2)
            await gallery.has(None)
            assert (await other.show(ANN), other.page) == ("kept", "gate")
            await other.go()

            await gallery.has(0)
            shop.ahead = 13 * 3600
            await shop.show(BEN)
            await shop.step()
            await gallery.has(1)

    asyncio.run(day())
    for file in (tmp_path / "server").rglob("*.blk"):
        assert b"T-10000" not in file.read_bytes()


def test_with_the_server_gone_each_goes_on_and_the_newer_reading_wins(tmp_path, server):
    async def day():
        async with Gallery(tmp_path, server) as gallery:
            hall, attic = await gallery.booth("hall"), await gallery.booth("attic")
            await hall.show(ANN)
            await hall.step()
            await gallery.has(1)
            await attic.show(ANN)
            await until(lambda: hall.page is None)
            server.kill()
            await gallery.is_up(False)
            assert (await hall.show(ANN), hall.page) == ("back", "yard")
            await attic.step(2)
            server.start()
            await until(lambda: hall.page is None)
            await gallery.has(3)
            assert (await hall.show(ANN), hall.page) == ("back", "roof")
            await until(lambda: attic.page is None)

            server.kill()
            await gallery.is_up(False)
            await hall.show(BEN)
            await hall.step()
            assert (await attic.show(BEN), attic.page) == ("kept", "gate")
            server.start()
            await until(lambda: attic.page is None)
            assert hall.page == "yard", "A reading that was only opened replaces none"

    asyncio.run(day())


def test_a_write_whose_answer_is_lost_is_not_taken_for_another_kiosks(tmp_path, server):
    written = []

    class Deaf(TokenExchange):
        async def swap(self, key, content, revision):
            written.append(content)
            await super().swap(key, content, revision)
            raise ExchangeError

    async def day():
        async with Gallery(tmp_path, server) as gallery:
            hall = await gallery.booth("hall", Deaf)
            await hall.show(ANN)
            for step in (1, 2, 3):
                await hall.step()
                await gallery.has(step)
            assert (hall.page, hall.told) == ("roof", ["kept"])

    asyncio.run(day())
    assert len(set(written)) == len(written)
