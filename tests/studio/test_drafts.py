"""Drafts, with no browser: saving, undoing, importing and publishing."""

import json
from contextlib import closing
from functools import partial

import pytest
from openpyxl import load_workbook

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError
from kiosk.authoring.exhibit.generate import SCRIPT
from kiosk.site.installs import DefaultStories, Installs
from kiosk.storage.store import DATABASE, Store
from kiosk.studio import downloads, trials
from kiosk.studio.draft import StoryDraft
from kiosk.studio.edits import EditConflictError, ValueAddress, add_object, remove_object, tidy
from kiosk.studio.sources import guess_columns, import_source
from kiosk.studio.workspace import Workspace
from tests.rigs import photos
from tests.rigs.command import wayside


@pytest.fixture
def workspace(tmp_path):
    (data := tmp_path / "data").mkdir()
    with closing(Store(data / DATABASE)) as store:
        workspace = Workspace(Installs(store, data, DefaultStories([])))
        workspace.open()
        yield workspace


@pytest.fixture
def draft(workspace):
    draft = workspace.drafts[workspace.start("The valley", ["en", "cy"])]
    draft.edit("Add", "a", partial(add_object, title="Lamp"))
    return draft


def put(draft, keys, new, tab="a"):
    address = ValueAddress("lamp", keys)
    write = partial(address.write, old=address.read(draft.exhibit), new=new)
    draft.edit("Edit", tab, write, repr(address))


def lamp(draft):
    return draft.exhibit.objects[0]


def add_photo(draft, folder):
    (path := folder / "lamp.jpg").write_bytes(photos.photo())
    put(draft, ("photo",), draft.add_media(path, "photo")[0])
    return draft.folder / lamp(draft).photo


def test_a_run_of_typing_is_undone_at_once_even_after_a_restart(draft):
    for text in "It", "It burnt", "It burnt oil.":
        put(draft, ("text", "en"), text)
    draft.build()
    draft = StoryDraft(draft.folder)
    assert draft.is_only_by(draft.undos.top(), "a")
    assert not draft.is_only_by(draft.undos.top(), "b")
    draft.take_back(draft.undos.top())
    assert lamp(draft).text == {}
    draft.take_back(draft.redos.top(), redo=True)
    draft.build()
    assert "It burnt oil." in draft.text_of(SCRIPT)


def test_a_stale_tab_changes_nothing(draft):
    seen, top = lamp(draft), draft.undos.top()
    put(draft, ("title", "en"), "Davy lamp", tab="b")
    with pytest.raises(EditConflictError):
        draft.edit(
            "", "a", partial(ValueAddress("lamp", ("title", "en")).write, old="Lamp", new="X")
        )
    with pytest.raises(ExhibitError, match="another tab"):
        draft.edit("", "a", partial(remove_object, seen=seen))
    with pytest.raises(ExhibitError, match="Another tab"):
        draft.take_back(top)
    draft.write_rea("story/own.rea", None, "One", "b")
    with pytest.raises(EditConflictError):
        draft.write_rea("story/own.rea", None, "Two", "a")
    assert (lamp(draft).title, draft.text_of("story/own.rea")) == ({"en": "Davy lamp"}, "One")


def test_undo_brings_back_a_photograph_that_the_story_had_dropped(draft, tmp_path):
    photo = add_photo(draft, tmp_path)
    assert not photos.is_located(photo.read_bytes())
    put(draft, ("photo",), "", tab="b")
    draft.build()
    draft.tidy()
    assert not photo.exists()
    draft.take_back(draft.undos.top())
    assert photo.exists()


@pytest.mark.parametrize(
    ("keys", "value", "why"),
    [
        (("title", "en"), "", "There must be one"),
        (("trigger",), None, "Nothing wakes it"),
        (("trigger",), {"kind": "tag", "value": ""}, "Its tag is empty"),
        (("answers", "en"), ["Alder", "Oak"], "needs a question"),
        (("place",), {"latitude": 91, "longitude": 0}, "latitude is not saved"),
    ],
)
def test_a_mistake_is_named(draft, keys, value, why):
    with pytest.raises(ExhibitError, match=why):  # noqa: PT012 (either step may refuse)
        put(draft, keys, value)
        draft.build()


def test_pasted_control_characters_are_dropped():
    assert tidy(" One\x00\ttwo\r\n\r\nthree\x0b") == "One two\n\nthree"


def test_the_sheet_stays_text_and_comes_back_unchanged(draft, workspace, tmp_path):
    add_photo(draft, tmp_path)
    put(draft, ("text", "en"), "=1+1")
    put(draft, ("title", "cy"), "Llusern")
    put(draft, ("trigger",), {"kind": "tag", "value": "007"})
    put(draft, ("place",), {"latitude": 53.1234567, "longitude": -4.11})
    before, sheet = draft.exhibit, workspace.new_scratch() / "valley.xlsx"
    downloads.write_sheet(draft, None, sheet)
    cells = [cell for row in load_workbook(sheet).active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert "title (cy)" in [guess.meaning for guess in guess_columns(draft, sheet)]
    import_source(draft, sheet, [], [], "a")
    assert draft.exhibit == before


def test_a_trails_sheet_comes_back_with_its_outlines_and_paths(draft, workspace):
    ring = [[-4.11, 53.12], [-4.109, 53.12], [-4.109, 53.121], [-4.11, 53.12]]
    features = [
        {
            "type": "Feature",
            "properties": {"name": kind},
            "geometry": {"type": kind, "coordinates": at},
        }
        for kind, at in (("Polygon", [ring]), ("LineString", ring[:3]))
    ]
    places, sheet = workspace.new_scratch() / "a.geojson", workspace.new_scratch() / "a.xlsx"
    places.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    assert [guess.meaning for guess in guess_columns(draft, places)] == ["title (en)"]
    import_source(draft, places, [], [], "a")
    before = draft.exhibit
    assert before.paths
    assert before.objects[0].place.polygons
    downloads.write_sheet(draft, None, sheet)
    import_source(draft, sheet, [], [], "a")
    assert draft.exhibit == before


def test_a_trial_at_a_desk_says_why_its_window_cannot_open(draft, workspace, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(trials, "_OPENING_SECONDS", 120)
    with pytest.raises(ExhibitError, match=r"(?i)display|screen|window"):
        trials.WindowTrial(workspace).show(draft)


def test_an_import_overwrites_only_what_was_shown_and_can_be_undone(draft, workspace):
    (sheet := workspace.new_scratch() / "a.csv").write_text("Title,Text,Room\nLamp,Oil,Mill\n")
    put(draft, ("text", "en"), "Paraffin")
    with pytest.raises(EditsAtRiskError) as first:
        import_source(draft, sheet, [], [], "a")
    put(draft, ("room", "en"), "Quarry", tab="b")
    with pytest.raises(EditsAtRiskError, match="room") as second:
        import_source(draft, sheet, [], first.value.lines, "a")
    import_source(draft, sheet, [], second.value.lines, "a")
    assert lamp(draft).text == {"en": "Oil"}
    draft.take_back(draft.undos.top())
    assert lamp(draft).text == {"en": "Paraffin"}


def test_a_draft_that_the_kiosk_has_overtaken_says_so(draft, workspace):
    workspace.publish(draft, workspace.prepare(draft)[0])
    assert "another version" not in str(workspace.prepare(draft)[1])
    copy = workspace.drafts[workspace.copy(workspace.installs.shown()[0])]
    put(copy, ("text", "en"), "Oil")
    update, notes = workspace.prepare(copy)
    assert "another version" not in str(notes)
    workspace.publish(copy, update)
    assert "another version" in str(workspace.prepare(draft)[1])


def test_labels_and_reports_are_made(draft, workspace, tmp_path):
    downloads.write_labels(draft, workspace.installs.store, tmp_path / "a.pdf")
    downloads.write_report(draft, workspace.installs.store, tmp_path / "a.html")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert b"<html" in (tmp_path / "a.html").read_bytes()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "letter.txt").touch()
    result = wayside("studio", tmp_path, "--no-browser")
    assert "holds no story" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["letter.txt"]
