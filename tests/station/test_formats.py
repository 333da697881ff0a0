"""What a released Wayside stored must open whole for ever. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import pytest

from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Input, Undo
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.station.bindings import BindingBook
from kiosk.station.journal import ledger
from kiosk.station.pin import Pin
from kiosk.station.settings import load_settings
from kiosk.station.settings.changes import with_changes
from kiosk.station.store import Store
from tests.rigs.stock import TAG, Unit, story

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"


def from_file(_):
    return json.loads((FORMAT_1 / "save.json").read_text())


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
    assert (view.countdown.left, reading.records) == (80, [])
    assert paragraphs(reading.apply(Input("scan", "cork")).blocks) == ["It says hello."]
    assert paragraphs(reading.apply(Choose("Dig")).blocks)[0].startswith("shell 120 746")
    assert [reading.apply(Undo()).waiting for _ in range(3)] == ["choice", "choice", "hand"]


def holds_what_staff_set(unit, mill):
    with unit.store() as store:
        book = BindingBook(store)
        assert (book.listed(load_story(mill)), book.url_prefix) == ([TAG], "https://example.org/")
        assert Pin(store).attempt("271828")
        assert with_changes(load_settings(None), store).visit.i_am_here
        journal = ledger.read(store)
        assert [each.number for each in journal.entries if each.measure == "visits"] == [4, 3]


def test_a_format_2_database_keeps_what_staff_set_and_installed(tmp_path):
    unit = Unit(tmp_path)
    mill = story(unit.data / "stories/f0a121472fe6", 1)
    shutil.copy(FORMAT_2 / "wayside.db", unit.data)
    assert unit.shows == ["Mill 1"]
    holds_what_staff_set(unit, mill)


def test_a_format_1_backup_restores(tmp_path):
    unit = Unit(tmp_path)
    unit.does("restore", FORMAT_2 / "format-1.wayside")
    assert unit.shows == ["Mill 1"]
    holds_what_staff_set(unit, story(tmp_path, 1))
