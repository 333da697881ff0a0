"""What a released Wayside stored must open whole for ever. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import pytest

from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Input, Undo
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.station.store import Store

FORMAT_1 = Path(__file__).parent / "format-1"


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
