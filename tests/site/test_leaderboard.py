import asyncio
from contextlib import closing
from datetime import date, timedelta

import pytest

from hardware.bus import Bus
from kiosk.engine.commands import Choose, Undo
from kiosk.package.story import load_story
from kiosk.site.leaderboard import Leaderboard
from kiosk.storage.store import Store
from kiosk.visit.visit import Visit
from tests.rigs.visits import handle

STORY = """
{define meter calm low="storm"}
{define deck sea repeatable=true}
{define card wave deck="sea" begin}
  A wave.
  * [Sink]
    {set story.meter.calm = 0}
  * [Float]
{end card}
{define card storm begin}
  * [Oh]
  * [Oh]
{end card}
[#again]
{reign deck="sea", unit="day"}
+ [Again] -> again
"""


class Site:
    def __init__(self, folder, store, run):
        self.folder, self.store, self.run, self.day = folder, store, run, date(2026, 6, 15)
        self.boot()

    def boot(self):
        self.leaderboard = Leaderboard(self.store, lambda: self.day)

    def restart(self):
        self.run(self.leaderboard.flush())
        self.boot()

    def begin(self, save=None, *, story="sea", counts=True):
        (path := self.folder / f"{story}.rea").write_text(STORY)
        self.visit = Visit(load_story(path), save, Bus(), observers=[self.leaderboard.observe])
        self.run(self.leaderboard.begin(self.visit, counts=counts))

    def take(self, *commands):
        for command in commands:
            handle(self.visit, command)
            assert self.visit.view.result == "ok"

    def rule(self, *lengths):
        """Gives the record that each reign sets."""
        records = []
        for length in lengths:
            if self.visit.view.choices == ("Again",):
                self.take(Choose(0))
            self.take(*[Choose(1)] * (length - 1), Choose(0), Choose(0))
            records.append(self.leaderboard.record_set_by(self.visit.view.just_ended))
        return records

    @property
    def places(self):
        return " ".join(f"{each.length}{'*' * each.is_own}" for each in self.leaderboard.places())


@pytest.fixture
def site(tmp_path):
    with closing(Store(tmp_path / "wayside.db")) as store, asyncio.Runner() as runner:
        yield Site(tmp_path, store, runner.run)


def test_the_four_longest_outlast_a_visitor_and_a_restart_but_not_the_day(site):
    site.begin()
    assert site.rule(2, 5, 1, 5, 3) == [None, "today", None, None, None]
    assert site.places == "5* 5* 3* 2*"
    site.begin()
    assert site.rule(3, 4) == [None, "own"]
    assert site.places == "5 5 4* 3"
    site.restart()
    site.begin(story="lake")
    assert site.places == ""
    site.begin()
    assert (site.places, site.leaderboard.places()[0].unit) == ("5 5 4 3", "day")
    site.day += timedelta(1)
    assert site.places == ""
    site.rule(1)
    site.restart()
    site.begin()
    assert site.places == "1"


def test_a_reign_counts_once_through_undo_and_resuming(site):
    site.begin()
    site.rule(3)
    site.take(Undo())
    assert site.places == ""
    before_the_end = site.visit.save()
    site.take(Choose(0))
    assert site.places == "3*"
    site.restart()
    site.begin(site.visit.save())
    assert site.places == "3*"

    # The power failed after the length was written, and before the visit was.
    site.restart()
    site.begin(before_the_end)
    site.take(Choose(0))
    assert site.places == "3*"
    site.take(Undo(), Undo())
    site.rule(2)
    assert site.places == "4*"


def test_a_tester_sees_the_day_but_does_not_count_in_it(site):
    site.begin()
    site.rule(2)
    site.begin(counts=False)
    assert site.rule(1, 6) == [None, "own"]
    assert site.places == "2"


@pytest.mark.parametrize(
    "change", [{"format": 2}, {"settled": ["many"]}, {"settled": [-1]}, {"own": None}]
)
def test_a_record_that_cannot_be_read_starts_afresh(site, change):
    site.begin()
    site.rule(2)
    site.restart()
    ((key,),) = site.store.rows("SELECT story FROM visits")
    site.store.save_visit(key, site.store.load_visit(key) | change)
    site.begin()
    site.rule(1)
    assert site.places == "1*"


async def started(job):
    return asyncio.create_task(job)


def test_what_is_unwritten_when_the_kiosk_stops_is_written_then(site):
    running = site.run(started(site.leaderboard.run()))
    site.begin()
    site.rule(2)
    assert site.store.rows("SELECT story FROM visits") == []
    running.cancel()
    site.run(asyncio.wait([running]))
    site.boot()
    site.begin()
    assert site.places == "2"


def test_a_reading_that_a_token_brings_back_takes_no_reign_from_the_visitor_before(site):
    site.begin()
    site.take(Choose(1))
    kept = site.visit.save()
    site.begin()
    site.rule(3)
    site.leaderboard.expect_another_visitor()
    site.begin(kept)
    assert site.places == "3"
