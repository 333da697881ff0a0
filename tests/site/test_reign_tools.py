"""What staff are told about a story that is played in reigns."""

import asyncio
from contextlib import closing

import pytest

from hardware.bus import Bus
from kiosk.engine.bindings import Binding
from kiosk.engine.commands import Choose, Input
from kiosk.package.story import load_story
from kiosk.reports.words import describe
from kiosk.site.bindings.rules import BindingError, cards_of, check_target
from kiosk.site.journal import Journal
from kiosk.site.journal import store as ledger
from kiosk.storage.store import Store
from kiosk.text import NameIndex
from kiosk.visit.visit import Visit
from tests.rigs.visits import handle

STORY = """
{define meter calm low="storm"}
{define deck sea repeatable=true}
{define card wave deck="sea" begin}
  * [Sink]
    {set story.meter.calm = 0}
  * [Float]
{end card}
{define card storm begin}
  * [Oh]
  * [Oh]
{end card}
{define card gull name="The gull", trigger=scan begin}
  * [Shoo]
  * [Feed]
{end card}
[#again]
{reign deck="sea"}
-> again
"""


@pytest.fixture
def story(tmp_path):
    (path := tmp_path / "sea.rea").write_text(STORY)
    return load_story(path)


@pytest.mark.parametrize(
    ("commands", "stop"),
    [
        ([Choose(1)], "The middle of reign 1"),
        ([Choose(0), Choose(0)], "The end of reign 1"),
        ([Choose(0), Choose(0), Choose(1)], "The middle of reign 2"),
        ([Input("scan", "x")], "The gull"),
    ],
)
def test_people_stop_in_a_reign_and_not_at_whichever_card_was_up(tmp_path, story, commands, stop):
    with closing(Store(tmp_path / "wayside.db")) as store:
        journal = Journal(store)
        journal.begin(visit := Visit(story, None, Bus(), observers=[journal.observe]))
        for command in commands:
            handle(visit, command)
        journal.end()
        asyncio.run(journal.flush())
        book = ledger.read(store)
    (entry,) = (each for each in book.entries if each.measure == "stopped")
    assert describe(entry.measure, entry.subject, book.rosters[entry.story])[0] == stop


def test_an_ending_cannot_be_bound(story):
    cards = cards_of(story)
    assert list(cards) == ["gull"]
    with pytest.raises(BindingError, match="“storm” ends a reign, so it cannot be bound"):
        check_target(story, cards, NameIndex(cards), Binding("scan", "x", "storm"))
