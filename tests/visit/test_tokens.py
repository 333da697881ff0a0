import asyncio
import logging
from dataclasses import replace

import pytest

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.authoring.translation import update_translation
from kiosk.engine.bindings import Binding
from kiosk.site.settings import parse_settings
from kiosk.site.settings.model import TokenSettings
from kiosk.site.visitor import Preferences
from kiosk.visit.devices import Devices
from kiosk.visit.tokens import store
from kiosk.visit.tokens.matcher import TokenMatcher
from tests.rigs.tokens import ANN, BEN, Booth, edition, until

BAND = "04A1B2C3D4E580"


@pytest.fixture
def mill(tmp_path):
    return edition(tmp_path)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def test_a_token_is_what_fits_the_sites_pattern_and_is_no_storys_own(data, mill):
    booth = Booth(data, mill)
    booth.unit.bindings.add(mill.story, Binding("nfc", "04:00:00:00:00:00:01", "moth"))
    teller = TokenMatcher(booth.unit)
    teller.learn_own_codes()

    def token(kind, value, **details):
        return teller.token_in(TriggerEvent(kind, value, details=details))

    assert token("scan", ANN) == token("scan", f" {ANN.lower()}\n") != token("scan", BEN)
    assert token("nfc", "04:a1:b2:c3:d4:e5:80") == token("nfc", "museum", uid=BAND) is not None
    assert token("nfc", "museum", uid="04000000000002") != token("nfc", "museum", uid=BAND)
    assert not token("scan", f"{ANN}9")
    assert not token("listen", ANN)
    assert not token("scan", "T-777777"), "It is on the story's label"
    assert not token("nfc", "anything", uid="04000000000001"), "It is bound"
    assert not token("nfc", "museum", uid=""), "A phone makes its UID up"
    assert not token("nfc", "08A1B2C3")
    booth.unit.settings = replace(booth.unit.settings, tokens=TokenSettings())
    assert not token("scan", ANN)
    assert not token("nfc", BAND)
    booth.store.close()


def test_two_visitors_share_one_kiosk_and_each_comes_back_to_their_own(data, mill, caplog):
    caplog.set_level(logging.DEBUG)
    large = Preferences("de", text_scale=2)

    async def day():
        async with Booth(data, mill) as booth:
            await booth.go(mill)
            await booth.step(2)
            assert booth.visit.view.fenced
            assert (await booth.show(ANN), booth.page) == ("kept", "stair")
            booth.visitor.prefer(large)
            assert (await booth.show(BEN), booth.page) == ("kept", "gate")
            assert booth.visitor.preferences == booth.visitor.usual
            await booth.step()
            assert (await booth.show(BEN), booth.page) == ("kept", "yard")
            await booth.go()
            assert (await booth.show(ANN), booth.page) == ("back", "stair")
            assert booth.visitor.preferences == large
            await booth.step(2)
            assert (await booth.show(ANN), booth.page) == ("kept", "gate"), "The end freed it"
            assert (await booth.show(BEN), booth.page) == ("back", "yard")
            assert not booth.unit.recent.newest_first()
            assert booth.bus.dropped.fenced == 0
            assert len(booth.kept()) == 2
            assert b"token/" not in booth.store.snapshot()
            for file in data.iterdir():
                assert b"t-10000" not in file.read_bytes().lower()

    asyncio.run(day())
    assert "t-10000" not in caplog.text.lower()


def test_a_token_outlasts_a_restart_but_not_its_hours_or_its_secret(data, mill):
    async def day():
        async with Booth(data, mill) as booth:
            await booth.show(BAND, "nfc")
            await booth.step()
            await until(lambda: booth.kept() and booth.store.load_visit("")["hold"])
            await until(lambda: booth.store.load_visit("mill"))
        async with Booth(data, mill) as booth:
            await booth.step()
            await booth.go()
            assert (await booth.show(BAND, "nfc"), booth.page) == ("back", "stair")
            await booth.go()
        (data / "tokens.key").unlink()
        async with Booth(data, mill) as booth:
            assert (await booth.show(BAND, "nfc"), booth.page) == ("kept", "gate")
            await booth.step()
            await until(lambda: sorted(booth.kept().values()) == [1, 2])
            await booth.go()
            booth.ahead = 12 * 3600 + 60
            assert (await booth.show(BAND, "nfc"), booth.page) == ("kept", "gate")
            await until(lambda: len(booth.kept()) == 1)

    asyncio.run(day())


def test_starting_over_replaces_a_kept_reading_only_if_the_token_is_shown_again(data, mill):
    async def day():
        async with Booth(data, mill) as booth:
            await booth.show(ANN)
            await booth.step(2)
            await booth.go(mill)
            assert booth.told[-1] == "show again"
            await booth.step()
            await booth.go()
            assert (await booth.show(ANN), booth.page) == ("back", "stair")
            await booth.go(mill)
            assert (await booth.show(ANN), booth.page) == ("kept", "gate")
            await booth.go()
            assert (await booth.show(ANN), booth.page) == ("back", "gate")

    asyncio.run(day())


def test_it_brings_back_a_translation_of_the_same_package(tmp_path, data, mill):
    update_translation(mill.path, "cy", rea={"The yard.": "Y buarth."})
    bilingual = edition(tmp_path)

    async def day():
        async with Booth(data, bilingual) as booth:
            await booth.go(bilingual.in_language("cy"))
            await booth.show(ANN)
            await booth.step()
            await booth.go()
            assert (await booth.show(ANN), booth.page) == ("back", "buarth")

    asyncio.run(day())


def test_on_a_shelf_it_waits_for_a_story_and_brings_back_its_language(tmp_path, data, mill):
    tide, gezeiten = (edition(tmp_path, "tide", language=each) for each in ("en", "de"))

    async def day():
        async with Booth(data, mill, tide, gezeiten) as booth:
            assert (await booth.show(ANN), booth.page) == ("choose", None)
            await booth.go(gezeiten)
            await booth.step()
            await booth.go(mill)
            await booth.go()
            assert (await booth.show(ANN), booth.page) == ("back", "yard")
            assert booth.visitor.edition is gezeiten
            await booth.go()
            await until(lambda: list(booth.kept().values()) == [1])
        for other, words in ((mill, "other story"), (edition(tmp_path, "tide", "2"), "version")):
            async with Booth(data, other) as booth:
                assert words in await booth.show(ANN)
                assert booth.page is None
        async with Booth(data, edition(tmp_path, "tide", "1.1")) as booth:
            assert (await booth.show(ANN), booth.page) == ("back", "yard")

    asyncio.run(day())


def test_the_oldest_make_room_and_a_damaged_one_starts_afresh(data, mill, monkeypatch):
    monkeypatch.setattr(store, "MOST_ENTRIES", 1)

    async def day():
        async with Booth(data, mill) as booth:
            await booth.show(ANN)
            await booth.show(BEN)
            await booth.step()
            assert (await booth.show(BEN), booth.page) == ("kept", "yard")
            await booth.go()
            await until(lambda: list(booth.kept().values()) == [1])
            [name] = booth.kept()
        for change, words in (
            ({"format": 2}, "other version"),
            ({"format": 1, "packed": "?"}, "kept"),
        ):
            async with Booth(data, mill) as booth:
                booth.store.save_visit(name, booth.store.load_visit(name) | change)
            async with Booth(data, mill) as booth:
                assert await booth.show(BEN) == words

    asyncio.run(day())


def test_staff_are_given_a_token_as_a_plain_code(data, mill):
    booth = Booth(data, mill)
    booth.has_staff = True
    booth.bus.publish_threadsafe(event := TriggerEvent("nfc", BAND))
    assert booth.bus.take().event == event
    booth.has_staff = False
    booth.bus.publish_threadsafe(event)
    assert booth.bus.take() is None
    booth.store.close()


def test_in_a_recorded_walk_a_token_does_nothing(data, mill):
    async def day():
        async with Booth(data, mill) as booth:
            await booth.go(mill)
            booth.is_recording = True
            booth.bus.publish(TriggerEvent("scan", ANN))
            booth.bus.publish(TriggerEvent("scan", "leaf"))
            await until(lambda: booth.page == "leaf" and (data / "tokens.key").exists())
            await booth.step()
            assert [each.value for each in booth.unit.recent.newest_first()] == ["leaf"]
            assert (booth.told, booth.visitor.claim) == ([], None)

    asyncio.run(day())


def test_the_devices_that_read_tokens_run_whatever_the_story_wants(monkeypatch):
    devices, wanted = Devices(parse_settings("[tokens]\ntags = '.*'"), Bus()), []
    monkeypatch.setattr(devices.supervisor, "want", wanted.append)
    devices.rest(frozenset())
    assert wanted == [{"controls", "nfc"}]
