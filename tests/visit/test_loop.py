import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from hardware.bus import Bus
from hardware.events import Measurement, TriggerEvent
from kiosk.engine import Reading
from kiosk.engine.commands import Choose
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.storage.store import Store
from tests.rigs.devices.supervised import until
from tests.rigs.visits import StoredVisit

STORY = """
{define card bell trigger=scan, match=bell, repeatable begin}Ding after {elapsed()}.{end card}
[#hall]
The hall.
+ [Sleep] {triggers off}
- Dreams.
+ [Wake] {triggers on} -> hall
"""


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.time = 0
        self.wall = datetime(2026, 6, 15, 12, tzinfo=UTC)
        (folder / "hall.rea").write_text(STORY)

    @asynccontextmanager
    async def running(self):
        self.bus = Bus(clock=lambda: self.time)
        self.store = Store(self.folder / "w.db")
        self.visit = StoredVisit(
            load_story(self.folder / "hall.rea"), self.store, self.bus, wall_clock=lambda: self.wall
        )
        self.views = asyncio.Queue()
        self.visit.subscribe(self.views.put_nowait)
        task = asyncio.create_task(self.visit.run())
        yield self.visit
        task.cancel()

    async def next_view(self):
        return await asyncio.wait_for(self.views.get(), 20)

    async def choose(self, choice):
        self.time += 1
        self.visit.send(Choose(choice))
        return await self.next_view()

    async def scan(self, value, at=None):
        self.bus.publish(TriggerEvent("scan", value, "camera", self.time if at is None else at))
        return await self.next_view()


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_every_input_gets_an_answer(site):
    async def scenario():
        async with site.running() as visit:
            assert visit.wanted_kinds == {"scan"}
            site.time = 7
            assert paragraphs((await site.scan("bell")).blocks) == ["Ding after 7."]
            assert (await site.scan("stray")).result == "no_match"
            assert (await site.scan("bell" * 9999)).result == "no_match"
            await site.choose("Sleep")
            assert (await site.scan("bell")).result == "fenced"

    asyncio.run(scenario())


def test_what_was_captured_behind_the_fence_stays_there(site):
    async def scenario():
        async with site.running():
            await site.choose("Sleep")
            await site.choose("Wake")
            assert (await site.scan("bell", at=site.time - 0.5)).result == "fenced"
            assert (await site.scan("bell")).result == "ok"

    asyncio.run(scenario())


def test_a_step_is_on_disk_before_the_next_and_resumes_with_its_fence(site):
    async def scenario():
        async with site.running() as visit:
            assert not visit.resumed
            await site.choose("Sleep")
            await site.choose("no such choice")
        async with site.running() as visit:
            assert (visit.resumed, paragraphs(visit.view.page)) == (True, ["Dreams."])
            assert (await site.scan("bell")).result == "fenced"
            assert site.bus.dropped.fenced == 1

    asyncio.run(scenario())


def test_an_erased_visit_is_not_resumed(site):
    async def scenario():
        async with site.running() as visit:
            await site.choose("Sleep")
            await visit.erase()
            assert site.store.load_visit("hall") is None
        async with site.running() as visit:
            assert (visit.resumed, visit.view.choices) == (False, ("Sleep",))

    asyncio.run(scenario())


def test_a_save_that_does_not_fit_starts_afresh(site, caplog):
    async def scenario():
        Store(site.folder / "w.db").save_visit("hall", {"format": 1})
        async with site.running() as visit:
            assert (visit.resumed, visit.view.choices) == (False, ("Sleep",))

    asyncio.run(scenario())
    assert "damaged" in caplog.text


def test_a_fault_in_the_engine_costs_only_that_step(site, monkeypatch):
    async def scenario():
        async with site.running():
            await site.choose("Sleep")
            with monkeypatch.context() as patch:
                patch.setattr(Reading, "apply_without_view", lambda *_: 1 / 0)
                assert (await site.choose("Wake")).choices == ("Wake",)
            assert (await site.choose("Wake")).choices == ("Sleep",)

    asyncio.run(scenario())


@pytest.mark.parametrize("year", [1970, 2099])
def test_a_clock_that_jumps_breaks_no_timer_and_no_escape(site, year):
    (site.folder / "hall.rea").write_text(
        "{timer duration=30 begin}\n+ [Cut]\n{end timer}Boom.{wait false, escape=60}Late."
    )

    async def scenario():
        async with site.running():
            for seconds, words in ((29, "Boom."), (59, "Late.")):
                site.time, site.wall = site.time + seconds, site.wall.replace(year=year + seconds)
                assert (await site.scan("stray")).result == "no_match"
                site.time += 1
                assert paragraphs((await site.next_view()).blocks) == [words]

    asyncio.run(scenario())


def test_a_block_hears_its_own_kind_behind_the_fence(site):
    (site.folder / "hall.rea").write_text('{triggers off}{scan target="key"}Open.')

    async def scenario():
        async with site.running():
            assert (await site.scan("other")).result == "fenced"
            assert paragraphs((await site.scan("key")).blocks) == ["Open."]

    asyncio.run(scenario())


def test_measurements_are_shown_only_when_they_move_the_story(site):
    (site.folder / "hall.rea").write_text(
        '{waypoint w, circle(@(1, 1), 9)}{context.location.alt} {context.tilt.x} {has("nfc")}'
    )

    async def scenario():
        async with site.running() as visit:
            assert visit.wanted_kinds == {"location", "tilt", "nfc"}
            visit.set_available(frozenset({"location"}))
            site.bus.measure(Measurement("location", {"lat": 2, "lng": 2}, "far"))
            site.bus.measure(Measurement("tilt", {"x": 12.0, "y": 0}))
            site.bus.measure(Measurement("location", {"lat": 1, "lng": 1, "alt": 80}, "near"))
            assert paragraphs((await site.next_view()).blocks) == ["80 12 false"]

    asyncio.run(scenario())


def test_a_device_is_no_longer_wanted_once_its_last_card_is_spent(site):
    (site.folder / "hall.rea").write_text("{define card c trigger=scan when context.speed or true}")

    async def scenario():
        async with site.running() as visit:
            assert visit.wanted_kinds == {"scan"}
            await site.scan("x")
            assert visit.wanted_kinds == set()

    asyncio.run(scenario())


def test_the_scene_is_saved_with_its_step_and_dropped_if_the_story_moves_on_meanwhile(site):
    (site.folder / "hall.rea").write_text("+ [Rest]\n- Resting.{wait false, escape=60}Late.")

    async def scenario():
        async with site.running() as visit:
            visit.subscribe(lambda view: visit.keep_page({"step": view.step}))
            await site.choose("Rest")
            await site.choose("no such choice")
        async with site.running() as visit:
            assert visit.saved_page == {"step": 1}
        site.wall = site.wall.replace(hour=13)
        async with site.running() as visit:
            assert (paragraphs(visit.view.page), visit.saved_page) == (["Late."], None)

    asyncio.run(scenario())


def test_a_turned_page_saves_no_visit_that_is_erased_or_has_not_begun(site):
    async def turn(visit, page):
        visit.keep_page({"page": page})
        await site.choose("no such choice")
        await site.choose("no such choice")
        return site.store.load_visit("hall")

    async def scenario():
        async with site.running() as visit:
            assert await turn(visit, 1) is None
            await site.choose("Sleep")
            assert (await turn(visit, 2))["scene"] == {"page": 2}
            await visit.erase()
            assert await turn(visit, 3) is None

    asyncio.run(scenario())


def test_a_listener_that_fails_stops_neither_the_others_nor_the_save(site, caplog):
    async def scenario():
        async with site.running() as visit:
            later = []
            visit.subscribe(lambda _: 1 / 0)
            visit.subscribe(later.append)
            await site.choose("Sleep")
            assert (await site.scan("bell")).result == "fenced"
            assert [view.result for view in later] == ["ok", "fenced"]
            assert site.store.load_visit(visit.story.package.id)["step"] == 1

    asyncio.run(scenario())
    assert "ZeroDivisionError" in caplog.text


def test_a_save_that_the_disk_refused_is_written_when_it_has_room(site):
    async def scenario():
        async with site.running() as visit:
            site.store._database.execute("PRAGMA query_only = ON")
            await site.choose("Sleep")
            await visit.saved()
            assert site.store.load_visit(visit.story.package.id) is None
            site.store._database.execute("PRAGMA query_only = OFF")
            site.time += 31
            await site.scan("stray")
            await until(lambda: site.store.load_visit(visit.story.package.id))

    asyncio.run(scenario())
