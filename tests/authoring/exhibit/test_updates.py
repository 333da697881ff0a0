import json
import re
from pathlib import Path

import pytest
from PIL import Image

from kiosk.authoring.exhibit.importing import ImportOptions, import_file
from kiosk.authoring.exhibit.installed import prepare_exhibit
from kiosk.package.contents import Contents
from kiosk.package.layout import things_among
from tests.rigs.live_library import Unit
from tests.rigs.photos import photo

HEADINGS = "Code", "Title", "Text", "Photo"


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_running_it_again_keeps_ids_codes_options_and_the_authors_files(curator):
    curator.file("hat.jpg", photo())
    rows = ("7", "Miner’s lamp", "Brass"), ("", "Fan", "Slate"), ("", "Hat", "Silk", "hat.jpg")
    curator.makes(source := curator.sheet(HEADINGS, *rows), "--title", "Life", "--theme", "light")
    before, story_id = curator.files(), curator.exhibit.id
    curator.makes(source)
    assert curator.files() == before

    manual = (Path(__file__).parents[3] / "docs/authors.md").read_text("utf-8")
    (curator.story / "story/cat.rea").write_text(
        re.search("(?s)```rea(.*?)```", manual)[1], "utf-8"
    )
    edit(curator.story / "manifest.json", "Welcome!", "Come in!")
    rows = ("", "Spoon", "Wood"), ("", "Slate fan", "Slate"), ("7", "Davy lamp", "Tin")
    assert '"Hat" is gone' in curator.makes(curator.sheet(HEADINGS, *rows))
    assert curator.codes == {"spoon": "OBJECT-103", "fan": "OBJECT-101", "miners_lamp": "7"}
    manifest = json.loads((curator.story / "manifest.json").read_bytes())
    assert (manifest["id"], manifest["title"], manifest["intro"][:8]) == (
        story_id,
        "Life",
        "Come in!",
    )
    assert (curator.exhibit.theme, [*curator.story.rglob("*.jpg")]) == ("light", [])
    (visitor := curator.visit()).scan("7")
    visitor.scan("CAT-200")
    assert "You have seen my lamp" in visitor.words


def test_edits_are_kept_and_never_overwritten_unasked(curator):
    headings = "Code", "Title", "Text", "Teitl"
    curator.makes(curator.sheet(headings, ("1", "Lamp", "Brass", "Llusern")))
    edit(curator.story / "exhibit.json", "Brass", "Bronze")
    curator.makes(curator.sheet(headings, ("1", "Lantern", "Brass", "Llusern")))
    assert curator.exhibit.objects[0].text == {"en": "Bronze"}
    curator.makes(curator.sheet(headings[::-1], ("Llusern", "Brass", "Lantern", "1")))
    assert curator.exhibit.languages == ["en", "cy"]
    source = curator.sheet(headings, ("1", "Lantern", "Tin", "Llusern"))
    assert curator.fails(source)[0] == '"Lantern": the edit to its text (en) is replaced.'
    curator.makes(source, "--overwrite")
    for name, old in {"story/0000-exhibit.rea": "Tin", "translations/cy.po": "Llusern"}.items():
        edit(curator.story / name, old, "Mine")
        assert curator.fails(source)[0].startswith(f"{name} was edited")
        curator.makes(source, "--overwrite")
    curator.makes(curator.sheet(headings[:3], ("1", "Lantern", "Tin")))
    assert [*curator.story.rglob("*.po")] == []


def test_another_storys_folder_is_left_alone(curator):
    curator.story.mkdir()
    (curator.story / "notes.txt").write_text("Mine")
    assert "left alone" in curator.fails(curator.sheet(["Title"], ["Lamp"]))[0]


def test_a_spreadsheet_on_a_stick_updates_the_exhibit_that_it_came_from(curator, tmp_path):
    curator.file("lamp.jpg", photo())
    rows = [("", "Lamp", "Brass", "lamp.jpg"), ("", "Fan", "Slate")]
    curator.makes(curator.sheet(HEADINGS, *rows))
    kiosk = Unit(tmp_path / "kiosk")
    kiosk.does("install", curator.story)

    def install(*rows):
        with kiosk.started() as library:
            source = curator.sheet(HEADINGS, *rows, name="Final v2.csv")
            library.installs.switch(prepare_exhibit(library.installs, source).update)

    install(("", "Hat", "Silk"), ("", "Lamp", "Tin", "lamp.jpg"), rows[1])
    assert (kiosk.shows, kiosk.woken_by("101"), kiosk.woken_by("103")) == (
        ["Valley"],
        "Tin",
        "Silk",
    )
    install(("", "Whale", "Large"))
    assert kiosk.shows == ["Final v2"]


def test_views_make_things_that_wake_cards_and_go_with_their_cells(curator):
    for number, colour in enumerate(("red", "green", "blue")):
        Image.new("RGB", (60, 40), colour).save(curator.desk / f"{number}.jpg")

    def things():
        found = things_among(file.path for file in Contents(curator.story).files)
        return {name: len(paths) for name, paths in found.items()}

    headings, lamp = ("Code", "Title", "Text", "Views"), ("7", "Lamp", "Brass", "2.jpg")
    curator.makes(curator.sheet(headings, lamp, ("", "Fan", "Slate", "0.jpg; 1.jpg")))
    assert things() == {"fan": 2, "lamp": 1}
    assert curator.exhibit.objects[1].trigger is None
    visitor = curator.visit()
    for thing, words in ("fan", "Slate"), ("lamp", "Brass"):
        visitor.sense("vision", thing)
        assert words in visitor.words

    curator.makes(curator.sheet(headings, lamp[:3], ("", "Fan", "Slate", "1.jpg")))
    assert things() == {"fan": 1}
    assert "no file" in curator.fails(curator.sheet(headings, ("", "Fan", "Slate", "9.jpg")))[0]


def test_objects_of_one_title_keep_their_codes_when_the_rows_are_sorted(curator):
    def rooms():
        return {each.room["en"]: each.trigger.value for each in curator.exhibit.objects}

    headings = "Title", "Room", "Credit"
    curator.makes(curator.sheet(headings, ("Jug", "Quarry"), ("Jug", "Dairy")))
    before = rooms()
    curator.makes(curator.sheet(headings, ("Jug", "Dairy", "Lent"), ("Jug", "Quarry", "Given")))
    assert rooms() == before


def test_an_object_that_comes_back_has_its_id_and_code_and_no_other_gets_them(curator):
    headings, hat = ("Code", "Title"), ("", "Hat")
    curator.makes(curator.sheet(headings, ("A1", "Jug"), ("", "Fan"), hat))
    before = curator.codes
    curator.makes(curator.sheet(headings, hat))
    curator.makes(curator.sheet(headings, hat, ("B2", "Jug")))
    curator.makes(curator.sheet(headings, hat, ("B2", "Jug"), ("", "Fan"), ("A1", "Old jug")))
    assert curator.codes == before | {"jug_2": "B2"}


def rows_of(text):
    return [row.split(",") for row in f"Code,Title,Text,Photo/{text}".split("/")]


@pytest.mark.parametrize(
    ("before", "after", "ids", "note"),
    [
        ("1,Lamp/2,Spoon", "1,Cannon/2,Lamp/3,Spoon", "cannon lamp spoon", "print its label"),
        ("1,Lamp/2,Spoon", "1,Spoon", "spoon", '"Lamp" is gone'),
        ("1,Jug,Red/2,Jug,Blue", "1,Fan/2,Jug,Red/3,Jug,Blue", "fan jug jug_2", "print its label"),
        ("1,Jug/2,Jug", "1,Vase/2,Jug,Blue", "jug jug_2", 'the object that was "Jug"'),
        ("A,Spoon,To come,a.jpg", "B,Cannon,To come,a.jpg", "cannon", '"Spoon" is gone'),
        (",Spoon,To come", ",Cannon,To come", "cannon", '"Spoon" is gone'),
        (",Spoon,,a.jpg", ",Cannon,,a.jpg", "cannon", '"Spoon" is gone'),
        (",Jug,To come/,Fan,To come", ",Big jug,To come", "big_jug", '"Jug" is gone'),
        (",Spoon,Oak,a.jpg", ",Ladle,Oak,a.jpg", "spoon", 'the object that was "Spoon"'),
        (f",Spoon,{'Oak. ' * 30}", f",Ladle,{'Oak. ' * 30}", "spoon", "keeps its bindings"),
    ],
)
def test_a_card_stays_with_its_object(curator, before, after, ids, note):
    curator.file("a.jpg", photo())
    curator.makes(curator.sheet(*rows_of(before)))
    assert note in curator.makes(curator.sheet(*rows_of(after)))
    assert list(curator.codes) == ids.split()


def test_a_file_that_only_adds_may_be_renumbered_too(curator):
    curator.makes(curator.sheet(*rows_of("1,Lamp/2,Spoon")))
    source = curator.sheet(*rows_of("1,Cannon/2,Lamp/3,Spoon"))
    import_file(curator.story, source, ImportOptions(only_adds=True))
    assert curator.codes == {"cannon": "1", "lamp": "2", "spoon": "3"}


def test_a_number_that_is_used_again_does_not_bring_back_its_object(curator):
    for rows in "1,Lamp/2,Spoon", "1,Lamp", "1,Lamp/2,Cannon":
        curator.makes(curator.sheet(*rows_of(rows)))
    assert curator.codes == {"lamp": "1", "cannon": "2"}


def test_an_edited_theme_takes_the_options_and_keeps_the_edits(curator):
    curator.makes(source := curator.sheet(["Title"], ["Lamp"]))
    path, own = curator.story / "theme.json", {"intrusionHue": "#336699", "mine": 1}
    path.write_text(json.dumps(own | {"scheme": "light"}))
    curator.makes(source, "--logo", curator.file("logo.png", photo("PNG")))
    own["logo"] = curator.exhibit.logo
    assert json.loads(path.read_bytes()) == own | {"scheme": "light"}
    for scheme in "dark", "light":
        curator.makes(source, "--theme", scheme)
        assert json.loads(path.read_bytes()) == own | {"scheme": scheme}
