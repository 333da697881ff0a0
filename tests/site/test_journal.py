import asyncio
from contextlib import contextmanager
from datetime import date, timedelta

import pytest

from hardware.bus import Bus
from hardware.events import TriggerEvent
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.commands import Choose, Input, TypeCode
from kiosk.package.story import load_story
from kiosk.site.journal import Journal
from kiosk.site.journal import store as journal_store
from kiosk.site.journal.trigger_history import TriggerHistory, TriggerUsage
from kiosk.site.journal.visit_counts import MOST_MISSES, MOST_SUBJECTS, Outline, VisitCounts
from kiosk.site.stories.library import Edition, Library
from kiosk.storage.store import Store, StoreError
from tests.rigs.live_library import story
from tests.rigs.visits import StoredVisit

STORY = """
{define card bell trigger=scan, match="^bell", repeatable, name="Bell of {story.said}" begin}
{set story.said = event.value}Ding.
{end card}
{define card owl name="Owl" begin}Hoot.{end card}
[#hall]
The hall.
+ [Down]
- -> cellar
[#cellar]
{triggers off}
The cellar.
+ [Out] The end.
"""
DAY = date(2026, 6, 15)
TALE = Outline("tale", "Tale", {}, [])


class Site:
    def __init__(self, folder):
        (folder / "hall.rea").write_text(STORY)
        self.story, self.store = load_story(folder / "hall.rea"), Store(folder / "w.db")
        self.time, self.day = 0, DAY
        self.boot()

    def boot(self):
        self.journal = Journal(self.store, lambda: self.time, lambda: self.day)

    async def visit(self, *steps, by_input=False):
        """A number is a wait in seconds, an event goes by the bus, and a function is called."""
        bus, views = Bus(clock=lambda: self.time), asyncio.Queue()
        bindings = Bindings([Binding("nfc", "04A1B2C3", "owl")])
        observers = [self.journal.observe]
        visit = StoredVisit(self.story, self.store, bus, bindings=bindings, observers=observers)
        visit.subscribe(views.put_nowait)
        self.journal.begin(visit, by_input=by_input)
        task = asyncio.create_task(visit.run())
        for step in steps:
            if isinstance(step, int):
                self.time += step
            elif callable(step):
                step()
            else:
                if isinstance(step, tuple):
                    bus.publish(TriggerEvent(*step, "test", self.time))
                else:
                    visit.send(step)
                await asyncio.wait_for(views.get(), 20)
        await visit.saved()
        task.cancel()

    async def leave(self):
        self.store.erase_visit(self.story.package.id)
        self.journal.end()
        await self.journal.flush()

    def counts(self):
        entries = journal_store.read(self.store).entries
        return {f"{e.measure} {e.subject}".strip(): e.number for e in entries}


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_a_visit_is_counted_without_its_values_or_its_idle_wait(site, tmp_path):
    async def visit():
        await site.visit(
            *(20, ("scan", "bell-SECRET"), 20, ("scan", "bell-SECRET2"), ("nfc", "04A1B2C3")),
            *(("scan", "SECRET3"), 30, Choose("Down"), 500, ("scan", "bell-SECRET4")),
        )
        await site.leave()

    asyncio.run(visit())
    assert site.counts() == {
        "visits": 1,
        "seconds": 70,
        "length 1": 1,
        "stopped passage:cellar": 1,
        "card bell": 1,
        "card owl": 1,
        "trigger scan:bell": 1,
        "trigger nfc:owl": 1,
        "missed no_match:scan": 1,
        "missed fenced:scan": 1,
    }
    [history] = journal_store.read(site.store).rosters.values()
    assert history.names == {"bell": "Bell of …", "owl": "Owl"}
    disk = b"".join(file.read_bytes() for file in tmp_path.glob("w.*"))
    assert b"SECRET" not in disk
    assert b"04A1B2C3" not in disk


def test_a_visit_counts_once_across_staff_mode_a_power_cut_and_midnight(site):
    async def visit():
        journal = site.journal
        await site.visit(10, journal.pause, 600, ("scan", "bell"), journal.resume, 5, Choose(0))
        await journal.flush()
        assert site.counts()["visits"] == 1
        site.time, site.day = 0, DAY + timedelta(1)
        site.boot()
        await site.visit(7, Choose("Out"))
        await site.leave()

    asyncio.run(visit())
    assert site.counts() == {"visits": 1, "finished": 1, "seconds": 22, "length 0": 1}
    assert {entry.day for entry in journal_store.read(site.store).entries} == {"2026-06-15"}


def test_a_visit_that_cannot_be_resumed_is_closed_by_the_next(site):
    async def visits():
        await site.visit(Choose("Down"))
        await site.journal.flush()
        site.store.erase_visit(site.story.package.id)
        site.boot()
        await site.visit()
        await site.leave()

    asyncio.run(visits())
    stops = {"stopped passage:cellar": 1, "stopped start:": 1}
    assert site.counts() == {"visits": 2, "seconds": 0, "length 0": 2, **stops}


@pytest.mark.parametrize(("step", "visits"), [(5, None), (("scan", "bell"), 1), (Choose(0), 1)])
def test_a_visit_begun_by_a_stray_code_counts_only_if_it_goes_on(site, step, visits):
    async def visit():
        await site.visit(("scan", "BUS TICKET"), step, by_input=True)
        await site.journal.flush()
        assert site.counts().get("visits") == visits
        await site.leave()

    asyncio.run(visit())
    assert site.counts().get("visits") == visits


def test_a_typed_code_does_not_stand_in_for_its_label(site):
    async def visit():
        await site.visit(TypeCode("bell"), 5000, TypeCode("bell"))
        await site.leave()

    asyncio.run(visit())
    [history] = journal_store.read(site.store).rosters.values()
    uses = {key: usage.uses for key, usage in history.triggers.items()}
    assert uses == {"nfc:owl": 0, "scan:bell": 0, "touch:bell": 1}
    assert site.counts()["seconds"] == 0


def test_writes_are_few_and_wait_for_a_disk_that_fails(site, monkeypatch):
    writes, is_full, transaction = [], True, site.store.transaction

    @contextmanager
    def counted():
        writes.append(is_full)
        if is_full:
            raise StoreError("The disk is full")
        with transaction() as database:
            yield database

    async def visit():
        nonlocal is_full
        running = asyncio.create_task(site.journal.run())
        await site.visit(*[Input("shake")] * (MOST_MISSES + 5))
        assert writes == []
        site.journal.end()
        await site.journal.flush()
        is_full = False
        running.cancel()
        await asyncio.wait([running])
        await site.journal.flush()

    monkeypatch.setattr(site.store, "transaction", counted)
    asyncio.run(visit())
    assert writes.count(False) == 1
    assert (site.counts()["visits"], site.counts()["missed no_match:shake"]) == (1, MOST_MISSES)


def test_only_a_days_first_visit_rewrites_the_spare_database(site, tmp_path):
    journal_store.write(site.store, [VisitCounts(TALE, "2026-06-15")])
    spare = (tmp_path / "w.last-good").read_bytes()
    journal_store.write(site.store, [VisitCounts(TALE, "2026-06-15")])
    assert (tmp_path / "w.last-good").read_bytes() == spare


def test_a_visit_with_an_impossible_date_has_none(site):
    site.day = date(1970, 1, 1)
    asyncio.run(site.visit())
    asyncio.run(site.leave())
    assert {entry.day for entry in journal_store.read(site.store).entries} == {""}


def days_in(store):
    return sorted({entry.day for entry in journal_store.read(store).entries})


@pytest.mark.parametrize("wrong", ["", "2025-01-01", "2099-01-01"])
def test_no_clock_erases_a_total_or_the_newest_details(site, monkeypatch, wrong):
    monkeypatch.setattr(journal_store, "MOST_DETAILS", 100)
    days = [(DAY + timedelta(n)).isoformat() for n in range(1000)]
    journal_store.write(site.store, [VisitCounts(TALE, day) for day in days])
    journal_store.write(site.store, [VisitCounts(TALE, wrong)])
    journal_store.write(site.store, [VisitCounts(TALE, "2040-01-01")])
    assert days_in(site.store) == sorted([*days, wrong, "2040-01-01"])
    detailed = {
        each.day for each in journal_store.read(site.store).entries if each.measure == "stopped"
    }
    assert detailed == {*days[-98:], wrong, "2040-01-01"}


def test_details_subjects_and_stories_are_bounded(site, monkeypatch):
    monkeypatch.setattr(journal_store, "MOST_DETAILS", 1200)
    tallies = [VisitCounts(TALE, f"2026-06-0{day}") for day in (1, 2, 3, 3)]
    for number, tally in enumerate(tallies):
        for card in range(MOST_SUBJECTS + 9):
            tally.play(f"{number}-{card}")
    journal_store.write(site.store, tallies)
    entries = journal_store.read(site.store).entries
    assert {each.day for each in entries if each.measure == "card"} == {"2026-06-02", "2026-06-03"}
    assert ("2026-06-01", "tale", "totals only", "", 1) in entries
    assert site.counts()["card *"] == MOST_SUBJECTS

    site.store.set_setting("pin", "kept")
    others = [VisitCounts(Outline(str(n), "", {}, []), "2026-06-03") for n in range(60)]
    journal_store.write(site.store, others)
    names = {name for (name,) in site.store.rows("SELECT name FROM site")}
    assert names == {"pin", "journal_detailed_days", *(f"journal/{n}" for n in range(10, 60))}


@pytest.mark.parametrize(
    ("uses", "among", "silence", "is_quiet"),
    [
        (100, 200, 5, False),
        (100, 200, 12, True),
        (10, 200, 60, False),
        (10, 200, 220, True),
        (1, 1, 200, False),
        (0, 0, 5000, False),
    ],
)
def test_a_silence_is_judged_by_how_often_the_trigger_was_used(uses, among, silence, is_quiet):
    assert TriggerUsage(among + silence, uses, silence).is_quiet == is_quiet


def test_a_trigger_is_not_silent_while_the_story_lacks_it():
    history, with_bell = TriggerHistory(), Outline("tale", "Tale", {}, ["scan:bell"])
    history.add(VisitCounts(with_bell, "2026-06-15", triggers=["scan:bell"]))
    history.add(VisitCounts(TALE, "2026-06-16"))
    assert history.triggers == {"scan:bell": TriggerUsage(1, 1, 0, "2026-06-15", offered=False)}


def test_cards_are_named_in_the_first_language(site, tmp_path):
    def edition(language, name):
        cards = f'{{define card owl name="{name}" begin}}Hoot.{{end card}}\n'
        path = story(tmp_path, 1, language=language, cards=cards)
        return Edition(load_story(path), path)

    async def visit():
        library = Library([edition("sk", "Sova"), edition("en", "Owl")])
        read = library.shelf("en")[0].story
        begun = StoredVisit(read, site.store, Bus())
        site.journal.begin(begun, named_as=library.in_first_language(read))
        await site.leave()

    asyncio.run(visit())
    assert journal_store.read(site.store).rosters["mill"].names == {"owl": "Sova"}
