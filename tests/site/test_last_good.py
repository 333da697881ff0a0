import shutil
import zipfile

import pytest

from kiosk.engine import Reading
from kiosk.site.installs import DefaultStories
from kiosk.site.stories import copying
from kiosk.site.stories.last_good import LastGoodStory, keep_settings, settings_or_last_good


def text_of(opened):
    return opened[1].package.parts[0].text.strip()


@pytest.fixture
def keeper(tmp_path):
    return LastGoodStory(tmp_path / "data")


@pytest.fixture
def mill(tmp_path):
    (tmp_path / "mill/assets").mkdir(parents=True)
    (tmp_path / "mill/story.rea").write_text("First.")
    (tmp_path / "mill/manifest.json").write_text('{"license": "assets/wheel.txt"}')
    (tmp_path / "mill/assets/wheel.txt").write_text("creak")
    return tmp_path / "mill"


def test_a_folder_that_has_gone_opens_from_its_copy_as_the_same_story(keeper, mill, caplog):
    _, original = keeper.open(mill)
    keeper.keep(mill)
    shutil.rmtree(mill)
    _, story = keeper.open(mill)
    assert story.package.id == original.package.id
    assert story.package.asset("assets/wheel.txt") == b"creak"
    assert "last good story is in use" in caplog.text


def test_an_archive_cut_short_opens_from_its_copy(keeper, tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "mill.reast", "w") as writing:
        writing.writestr("story.rea", "First.")
    keeper.keep(archive)
    archive.write_bytes(archive.read_bytes()[:40])
    assert text_of(keeper.open(archive)) == "First."


def test_it_is_copied_again_only_when_it_changes(keeper, mill, tmp_path):
    def copies():
        return {path: path.stat().st_ino for path in (tmp_path / "data").rglob("*.rea")}

    keeper.keep(mill)
    first = copies()
    keeper.keep(mill)
    assert copies() == first
    (mill / "story.rea").write_text("The second.")
    keeper.keep(mill)
    assert [path.read_text() for path in copies()] == ["The second."]


@pytest.mark.parametrize("trouble", ["spoilt meanwhile", "full disk"])
def test_a_copy_that_fails_leaves_the_last_one(keeper, mill, monkeypatch, caplog, trouble):
    keeper.keep(mill)
    if trouble == "full disk":
        (mill / "story.rea").write_text("The second.")
        monkeypatch.setattr(copying, "SPARE_BYTES", 10**18)
    else:
        (mill / "manifest.json").write_text("{")
    keeper.keep(mill)
    assert "No copy of the story can be kept" in caplog.text
    assert text_of(keeper.open(mill / "gone")) == "First."


def test_a_story_that_has_left_the_shelf_leaves_no_copy(tmp_path):
    def copies_after(**stories):
        for name, text in stories.items():
            if text:
                (tmp_path / f"{name}.rea").write_text(text)
        own = DefaultStories([tmp_path / f"{name}.rea" for name in stories], tmp_path / "data")
        assert own.editions
        own.keep_copies()
        return sorted(path.stem for path in (tmp_path / "data").rglob("*.rea") if path.is_file())

    assert copies_after(mill="Creak.", pond="Splash.") == ["mill", "pond"]
    assert copies_after(mill="Creak.", missing=None) == ["mill", "pond"]
    assert copies_after(mill="Creak.", weir="Roar.") == ["mill", "weir"]


def test_a_story_that_crashes_the_engine_counts_as_bad(keeper, mill, monkeypatch, caplog):
    monkeypatch.setattr(Reading, "start", lambda *_, **__: 1 / 0)
    assert keeper.open(mill) is None
    assert "no last good story" in caplog.text


def test_bad_settings_give_way_to_the_last_good_ones_or_the_defaults(tmp_path, caplog):
    def boot(text):
        (tmp_path / "site.toml").write_text(text)
        keep_settings(tmp_path / "site.toml", tmp_path / "data")
        return settings_or_last_good(tmp_path / "site.toml", tmp_path / "data").story

    assert boot("stroy = 1") is None
    assert boot('story = "mill"') == boot("stroy = 1") == tmp_path / "mill"
    assert "Did you mean story?" in caplog.messages[0]
    assert caplog.messages[1::2] == [
        "The default settings are in use",
        "The last good settings are in use",
    ]
    assert boot("") == tmp_path / "mill"


def test_only_the_examples_are_offered_without_ever_having_been_tried(mill, tmp_path):
    own = DefaultStories([mill]).editions + DefaultStories([mill], tmp_path / "data").editions
    assert all(each.story._program for each in own)
    examples = DefaultStories([]).editions
    assert not any(each.story._program for each in examples)
    assert examples[0].story.program.cards


def test_a_damaged_copy_is_not_shown(keeper, mill):
    keeper.keep(mill)
    next(keeper.folder.rglob("story.rea")).write_text("Fir")
    assert keeper.open(mill / "gone") is None
