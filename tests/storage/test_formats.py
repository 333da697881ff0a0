"""What a released Wayside stored must open whole for ever. Never regenerate these files."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from kiosk.engine import Reading, saves
from kiosk.engine.commands import Act, Choose, GoOn, Input, Undo
from kiosk.engine.group.model import Seat
from kiosk.engine.saves.groups import load_group
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.site import backup
from kiosk.site.bindings import BindingStore
from kiosk.site.journal import store as ledger
from kiosk.site.pin import Pin
from kiosk.site.settings import load_settings
from kiosk.site.settings.changes import with_changes
from kiosk.storage.store import MIGRATIONS, Store
from kiosk.worlds.actions import ChooseBoon, Discard
from tests.rigs.group_readers import Company
from tests.rigs.live_library import TAG, Unit, story

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"
FORMAT_3 = Path(__file__).parent / "format-3"


def saved(name):
    return json.loads((FORMAT_1 / f"{name}.json").read_text())


def from_file(_):
    return saved("save")


def from_database(folder):
    return Store(Path(shutil.copy(FORMAT_1 / "wayside.db", folder))).load_visit("tide")


@pytest.mark.parametrize("read", [from_file, from_database])
def test_format_1_resumes_inside_a_woken_card(read, tmp_path):
    reading = Reading.restore(load_story(FORMAT_1 / "tide.rea").program, read(tmp_path))
    view = reading.view
    assert (paragraphs(view.page), view.bag) == (
        ["The tide is out. Run", "Uncork it."],
        ("net", "crab"),
    )
    assert (view.countdown.left, reading.diagnostics) == (80, [])
    assert paragraphs(reading.apply(Input("scan", "cork")).blocks) == ["It says hello."]
    assert paragraphs(reading.apply(Choose("Dig")).blocks)[0].startswith("shell 120 746")
    assert [reading.apply(Undo()).waiting for _ in range(3)] == ["choice", "choice", "hand"]


def test_format_1_resumes_in_a_second_reign():
    reading = Reading.restore(load_story(FORMAT_1 / "reign.rea").program, saved("reign"))
    view, (first,) = reading.view, reading.chronicle().longest
    assert (view.reign.number, view.reign.length, view.achieved) == (2, 2, ("lit",))
    assert [meter.value for meter in view.meters] == [30, 50]
    assert (first.length, first.death.card) == (3, "dark")
    assert paragraphs(reading.apply(Choose("Go to bed")).blocks) == ["Night falls. Ships: 606."]


def test_format_1_resumes_in_a_game_with_a_boon_on_offer():
    reading = Reading.restore(load_story(FORMAT_1 / "game").program, saved("game"))
    table = reading.view.game.table
    assert [card.serial for card in table.hand] == [12, 14, 4, 6, 7]
    assert (table.hand[0].progress, len(table.discards)) == (1, 1)
    assert reading.apply(Act(ChooseBoon(0))).game.table.hand[-1].name == "Heave"
    reading.apply(Act(Discard(12)))
    assert paragraphs(reading.apply(GoOn()).blocks) == ["Won: true, with 10 HP."]


def test_format_1_resumes_in_a_groups_vote_and_tells_what_it_owed():
    save, company = saved("group"), Company((FORMAT_1 / "group.rea").read_text())
    (ada,) = company.join("ada")
    company.group = load_group(save["state"]["party"]["group"])
    ada.reading = Reading.restore(company.program, save, seat=Seat("ada", company.group))
    assert [reader.role for reader in ada.group.readers] == ["cook", "mate"]
    assert ada.choose("North").text[-1] == "The cook sails North with 2 fish."


def test_a_new_format_comes_with_its_fixture():
    here = Path(__file__).parent
    for newest, name in (
        (saves.FORMAT, "format-{}/save.json"),
        (len(MIGRATIONS), "format-{}/wayside.db"),
        (backup.FORMAT, "format-*/format-{}.wayside"),
    ):
        for version in range(1, newest + 1):
            assert any(here.glob(name.format(version)))


def holds_what_staff_set(unit, mill):
    with unit.store() as store:
        book = BindingStore(store)
        assert (book.listed(load_story(mill)), book.url_prefix) == ([TAG], "https://example.org/")
        assert Pin(store).attempt("271828")
        assert with_changes(load_settings(None), store).visit.i_am_here
        journal = ledger.read(store)
        assert [each.number for each in journal.entries if each.measure == "visits"] == [4, 3]


@pytest.mark.parametrize("folder", [FORMAT_2, FORMAT_3])
def test_a_database_keeps_what_staff_set_and_installed(tmp_path, folder):
    unit = Unit(tmp_path)
    mill = story(unit.data / "stories/f0a121472fe6", 1)
    shutil.copy(folder / "wayside.db", unit.data)
    assert unit.shows == ["Mill 1"]
    holds_what_staff_set(unit, mill)


def test_format_3_keeps_its_visit(tmp_path):
    store = Store(Path(shutil.copy(FORMAT_3 / "wayside.db", tmp_path)))
    assert (store.load_visit("tide"), store.trouble) == (saved("save"), None)


def test_a_database_is_not_migrated_under_an_older_kiosk(tmp_path):
    path = Path(shutil.copy(FORMAT_2 / "wayside.db", tmp_path))
    with closing(sqlite3.connect(path)) as older:
        older.executescript("PRAGMA journal_mode = WAL; DELETE FROM visits")
        assert not Store(path).lasts
        assert Store(path, only_reads=True).setting("pin")
        assert older.execute("PRAGMA user_version").fetchone() == (2,)


def test_a_format_1_backup_restores(tmp_path):
    unit = Unit(tmp_path)
    unit.does("restore", FORMAT_2 / "format-1.wayside")
    assert unit.shows == ["Mill 1"]
    holds_what_staff_set(unit, story(tmp_path, 1))
