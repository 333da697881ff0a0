"""Which stories are installed, and what is kept of a visitor."""

import asyncio
import json
from contextlib import closing

import pytest

from kiosk.package.story import load_story
from kiosk.site.stories.library import Edition, Library, stories_at
from kiosk.site.visitor import Preferences, VisitorState
from kiosk.storage.store import Store

USUAL = Preferences("en")


def edition(folder, **manifest):
    folder.mkdir()
    (folder / "story.rea").write_text("Once.")
    (folder / "manifest.json").write_text(json.dumps({"rea": "1.0", "title": "T", **manifest}))
    return Edition(load_story(folder), folder)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (
            ["b.reast", "a/manifest.json", "c/c.rea", "notes.txt", "art/x.png"],
            ["a", "b.reast", "c"],
        ),
        (["._b.reast", ".trash/x.rea", "b.reast"], ["b.reast"]),
        (["one.rea", "two.rea", "old.reast"], [""]),
        (["story/one.rea", "deck/gems/ruby.rea"], [""]),
        (["manifest.json", "parts/one.rea"], [""]),
        ([], [""]),
    ],
)
def test_a_folder_is_a_shelf_only_if_it_is_not_a_story(tmp_path, files, found):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert stories_at(tmp_path) == [tmp_path / name for name in found]


def test_translations_share_a_place_on_the_shelf(tmp_path):
    mill = edition(tmp_path / "a", id="mill")
    german = edition(tmp_path / "b", id="mill", language="de-AT")
    unnamed = [edition(tmp_path / "c"), edition(tmp_path / "d", language="de")]
    library = Library([mill, german, *unnamed])
    assert library.shelf("de") == [german, *unnamed]
    assert library.shelf("ja") == [mill, *unnamed]
    assert library.translation(german, "en") is mill


def test_a_visitor_is_remembered_until_they_leave(tmp_path):
    german = edition(tmp_path / "b", id="mill", language="de")
    library = Library([edition(tmp_path / "a", id="mill"), german])
    large = Preferences("de", 2, high_contrast=True, calm=True, read_aloud=True, volume=0.2)
    with closing(Store(tmp_path / "wayside.db")) as store:
        first = VisitorState(store, library, USUAL)
        first.prefer(large)
        asyncio.run(first.begin(german))
        store.save_visit("mill", {"state": 1})
        again = VisitorState(store, library, USUAL)
        assert (again.edition, again.preferences) == (german, large)
        asyncio.run(again.leave())
        for visitor in (again, VisitorState(store, library, USUAL)):
            assert (visitor.edition, visitor.preferences) == (None, USUAL)


def test_spoilt_preferences_are_the_usual_ones(tmp_path):
    with closing(Store(tmp_path / "wayside.db")) as store:
        store.save_visit("", {"edition": None, "preferences": {"language": "de", "text_scale": 0}})
        assert VisitorState(store, Library([]), USUAL).preferences == USUAL
