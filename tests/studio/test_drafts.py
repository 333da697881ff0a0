"""Drafts, with no browser: saving, undoing, importing and publishing."""

import json
import zipfile
from contextlib import closing
from functools import partial
from itertools import groupby

import pytest
from openpyxl import load_workbook

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError
from kiosk.authoring.exhibit.generate import SCRIPT
from kiosk.authoring.exhibit.importing import ImportOptions
from kiosk.site.installs import DefaultStories, Installs
from kiosk.storage.store import DATABASE, Store
from kiosk.studio import downloads, trials
from kiosk.studio.draft import StoryDraft
from kiosk.studio.edits import (
    EditConflictError,
    ValueAddress,
    add_object,
    clean_code,
    clean_text,
    move_object,
    remove_object,
)
from kiosk.studio.importing import guess_columns, import_source
from kiosk.studio.publishing import check_draft, is_draft_of, own_stories, publish, standing_of
from kiosk.studio.workspace import Workspace
from tests.rigs import photos
from tests.rigs.command import wayside
from tests.rigs.power import cuts

REPLACE, ADD = ImportOptions(), ImportOptions(only_adds=True)


@pytest.fixture
def workspace(tmp_path):
    (data := tmp_path / "data").mkdir()
    with closing(Store(data / DATABASE)) as store:
        workspace = Workspace(Installs(store, data, DefaultStories([])))
        with workspace.opened():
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
    put(draft, ("photo",), draft.add_media(path, "photo"))
    return draft.folder / lamp(draft).photo


def test_a_run_of_typing_is_undone_at_once_even_after_a_restart(draft):
    for text in "It", "It burnt", "It burnt oil.":
        put(draft, ("text", "en"), text)
    draft.build()
    draft = StoryDraft(draft.folder)
    assert draft.is_only_by(draft.undos.top(), "a")
    assert not draft.is_only_by(draft.undos.top(), "b")
    draft.undo(draft.undos.top())
    assert lamp(draft).text == {}
    draft.undo(draft.redos.top(), redo=True)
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
        draft.undo(top)
    draft.write_rea("story/own.rea", None, "One", "b")
    with pytest.raises(EditConflictError):
        draft.write_rea("story/own.rea", None, "Two", "a")
    assert (lamp(draft).title, draft.text_of("story/own.rea")) == ({"en": "Davy lamp"}, "One")


def test_undo_brings_back_a_photograph_that_the_story_had_dropped(draft, tmp_path):
    photo = add_photo(draft, tmp_path)
    assert not photos.is_located(photo.read_bytes())
    put(draft, ("photo",), "", tab="b")
    draft.build()
    draft.remove_leftovers()
    assert not photo.exists()
    draft.undo(draft.undos.top())
    assert photo.exists()


@pytest.mark.parametrize(
    ("keys", "value", "why"),
    [
        (("title", "en"), "", "cannot be empty"),
        (("trigger",), None, "Nothing wakes it"),
        (("trigger",), {"kind": "tag", "value": ""}, "Its tag is empty"),
        (("answers", "en"), ["Alder", "Oak"], "needs a question"),
        (("alt", "cy"), "word " * 201, "description is longer"),
        (("place",), {"latitude": 91, "longitude": 0}, "less than or equal to 90"),
    ],
)
def test_a_mistake_is_named(draft, keys, value, why):
    with pytest.raises(ExhibitError, match=why):  # noqa: PT012 (either step may refuse)
        put(draft, keys, value)
        draft.build()


def test_pasted_control_characters_are_dropped():
    assert clean_text(" One\x00\ttwo\r\n\r\nthree\x0b") == "One two\n\nthree"
    assert clean_code("\u200fAB\u200b\xa012 ") == "AB 12"


def test_no_code_or_id_is_given_twice(draft):
    draft.edit("Add", "a", partial(add_object, title="Kettle"))
    draft.undo(draft.undos.top())
    assert draft.is_only_by(draft.undos.top(), "a")
    draft.edit("Remove", "a", partial(remove_object, seen=lamp(draft)))
    draft.edit("Add", "a", partial(add_object, title="Lamp"))
    assert (lamp(draft).id, lamp(draft).trigger.value) == ("lamp_2", "OBJECT-103")


def test_the_spreadsheet_stays_text_and_comes_back_unchanged(draft, workspace, tmp_path):
    add_photo(draft, tmp_path)
    put(draft, ("text", "en"), "=1+1")
    put(draft, ("title", "cy"), "Llusern")
    put(draft, ("trigger",), {"kind": "tag", "value": "007"})
    put(draft, ("place",), {"latitude": 53.1234567, "longitude": -4.11})
    before, sheet = draft.exhibit, workspace.new_scratch() / "valley.xlsx"
    downloads.write_spreadsheet(draft, None, sheet)
    cells = [cell for row in load_workbook(sheet).active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert "title (cy)" in [guess.meaning for guess in guess_columns(draft, sheet)]
    import_source(draft, sheet, REPLACE, [], "a")
    assert draft.exhibit == before


def test_the_spreadsheet_has_a_title_whose_language_was_taken_away(draft, workspace):
    draft.edit(
        "", "a", partial(ValueAddress("", ("languages",)).write, old=["en", "cy"], new=["cy"])
    )
    downloads.write_spreadsheet(draft, None, sheet := workspace.new_scratch() / "valley.xlsx")
    import_source(draft, sheet, ADD, [], "a")
    assert (draft.exhibit.languages, lamp(draft).title["cy"]) == (["cy"], "Lamp")


def test_a_trails_spreadsheet_comes_back_with_its_outlines_and_paths(draft, workspace):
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
    import_source(draft, places, REPLACE, [], "a")
    before = draft.exhibit
    assert before.paths
    assert before.objects[0].place.polygons
    downloads.write_spreadsheet(draft, None, sheet)
    import_source(draft, sheet, REPLACE, [], "a")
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
        import_source(draft, sheet, REPLACE, [], "a")
    put(draft, ("room", "en"), "Quarry", tab="b")
    with pytest.raises(EditsAtRiskError, match="room") as second:
        import_source(draft, sheet, REPLACE, first.value.lines, "a")
    import_source(draft, sheet, REPLACE, second.value.lines, "a")
    assert lamp(draft).text == {"en": "Oil"}
    draft.undo(draft.undos.top())
    assert lamp(draft).text == {"en": "Paraffin"}


def imported(draft, workspace, text, options, accepted=()):
    (sheet := workspace.new_scratch() / "a.csv").write_text(text)
    import_source(draft, sheet, options, accepted, "a")
    return {each.id: each for each in draft.exhibit.objects}


def test_the_story_as_a_file_holds_nothing_that_staff_took_out(draft, workspace, tmp_path):
    rows = "Title,Text,Room\nLamp,A secret donor,A secret store\nSecret loan,,\n"
    loan = imported(draft, workspace, rows, REPLACE)["secret_loan"]
    draft.edit("Remove", "a", partial(remove_object, seen=loan))
    put(draft, ("text", "en"), "A friend")
    put(draft, ("room", "en"), "")
    downloads.write_archive(draft, None, tmp_path / "a.reast")
    with zipfile.ZipFile(tmp_path / "a.reast") as archive:
        assert not [n for n in archive.namelist() if b"secret" in archive.read(n).lower()]
        archive.extractall(tmp_path / "copy")
    assert imported(draft, workspace, rows, REPLACE)["lamp"].text == {"en": "A friend"}
    with pytest.raises(EditsAtRiskError, match=r"(?s)text.*room"):
        imported(StoryDraft(tmp_path / "copy"), workspace, rows, REPLACE)


def test_a_file_that_adds_takes_nothing_away(draft, workspace):
    first = "Code,Title,Text,Title (cy)\n1,Mill,Slate,Melin\n2,Weir,Slate,Cored\n"
    before = imported(draft, workspace, first, ADD)
    imported(draft, workspace, "Code,Title,Text\n3,Weir,Slate\n4,Kiln,Slate\n", ADD)
    after = imported(draft, workspace, "Title,Latitude,Longitude\nMill,53,-4\nFord,54,-4\n", ADD)
    assert after.keys() == {*before, "weir_2", "kiln", "ford"}
    assert after["weir"] == before["weir"]
    assert after["mill"].place.latitude == 53
    assert after["mill"].model_copy(update={"place": None}) == before["mill"]
    assert draft.exhibit.languages == ["en", "cy"]
    assert list(imported(draft, workspace, first, REPLACE)) == list(before)


def test_an_import_shows_that_it_would_overwrite_the_order(draft, workspace):
    imported(draft, workspace, "Title\nMill\nWeir\nKiln\n", REPLACE)
    draft.edit("Move", "a", partial(move_object, object_id="kiln", to=0))
    with pytest.raises(EditsAtRiskError, match="another order"):
        imported(draft, workspace, "Title\nWeir\nMill\nKiln\n", REPLACE)


def test_a_plain_heading_is_in_the_language_of_an_exhibit_with_no_english(workspace):
    draft = workspace.drafts[workspace.start("Y cwm", ["cy"])]
    assert imported(draft, workspace, "Title\nMelin\n", ADD)["melin"].title == {"cy": "Melin"}
    assert draft.exhibit.languages == ["cy"]


def test_a_kill_at_any_step_loses_no_saved_work(draft, tmp_path):
    def work():
        put(draft, ("text", "en"), "Paraffin", tab="b")
        add_photo(draft, tmp_path)
        draft.build()
        draft.undo(draft.undos.top())

    put(draft, ("text", "en"), "Oil")
    seen = []
    for folder in cuts(draft.folder, work):
        (left := StoryDraft(folder)).remove_leftovers()
        assert left.undos.top()
        assert not lamp(left).photo or (folder / lamp(left).photo).is_file()
        seen.append((lamp(left).text["en"], bool(lamp(left).photo)))
    states = [state for state, _ in groupby(seen)]
    assert states == [("Oil", False), ("Paraffin", False), ("Paraffin", True), ("Paraffin", False)]


def test_a_draft_knows_whether_visitors_see_it(draft, workspace):
    installs = workspace.installs

    def standing():
        return standing_of(draft, own_stories(installs))

    assert "not been published" in standing()
    checked = check_draft(installs, draft)
    put(draft, ("room", "en"), "Mill")
    publish(installs, checked)
    assert "do not see yet" in standing()
    publish(installs, checked := check_draft(installs, draft))
    assert "has changed since" not in str(checked.notes)
    assert "just as it is" in standing()

    copy = workspace.drafts[workspace.copy(edition := installs.shown()[0])]
    assert is_draft_of(copy, edition)
    put(copy, ("text", "en"), "Oil")
    publish(installs, checked := check_draft(installs, copy))
    assert "has changed since" not in str(checked.notes)
    assert "another version" in standing()
    assert "has changed since" in str(check_draft(installs, draft).notes)


def test_a_draft_of_an_installed_exhibit_has_its_views(draft, workspace, tmp_path):
    (path := tmp_path / "view.jpg").write_bytes(photos.photo())
    put(draft, ("views",), [view := draft.add_media(path, "photo")])
    publish(workspace.installs, check_draft(workspace.installs, draft))
    copy = workspace.drafts[workspace.copy(workspace.installs.shown()[0])]
    assert (copy.folder / view).read_bytes() == (draft.folder / view).read_bytes()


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
